/* Reductions and scans over a tile or a coalesced group. */
#pragma once

#include <cooperative_groups.h>

#ifdef PITCHWISE_HAS_DEVICE_CODE
namespace cooperative_groups {

#define PITCHWISE_OPERATOR(name, result)                                   \
  template <class _Tp>                                                     \
  struct name {                                                            \
    PITCHWISE_MEMBER _Tp operator()(_Tp a, _Tp b) const { return result; } \
  };
PITCHWISE_OPERATOR(plus, a + b)
PITCHWISE_OPERATOR(less, b < a ? b : a)
PITCHWISE_OPERATOR(greater, a < b ? b : a)
PITCHWISE_OPERATOR(bit_and, a& b)
PITCHWISE_OPERATOR(bit_or, a | b)
PITCHWISE_OPERATOR(bit_xor, a ^ b)
#undef PITCHWISE_OPERATOR

template <class Group, class _Tp, class Operator = plus<_Tp>>
PITCHWISE_DEVICE _Tp inclusive_scan(const Group& group, _Tp value, Operator combine = {}) {
  for (unsigned delta = 1; delta < group.size(); delta *= 2) {
    const _Tp before = group.shfl_up(value, delta);
    if (delta <= group.thread_rank()) value = combine(before, value);
  }
  return value;
}

template <class Group, class _Tp, class Operator = plus<_Tp>>
PITCHWISE_DEVICE _Tp exclusive_scan(const Group& group, _Tp value, Operator combine = {}) {
  const _Tp before = group.shfl_up(inclusive_scan(group, value, combine), 1);
  return group.thread_rank() == 0 ? _Tp{} : before;
}

template <class Group, class _Tp, class Operator>
PITCHWISE_DEVICE _Tp reduce(const Group& group, _Tp value, Operator combine) {
  return group.shfl(inclusive_scan(group, value, combine), __popc(group.lanes()) - 1);
}

}  // namespace cooperative_groups
#endif
