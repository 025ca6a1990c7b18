/* Copies that a group makes together. Each thread has done its share when the call returns. */
#pragma once

#include <cooperative_groups.h>

#ifdef PITCHWISE_HAS_DEVICE_CODE
namespace cooperative_groups {

template <class Group, class _Tp, class Size>
PITCHWISE_DEVICE void memcpy_async(const Group& group, _Tp* dst, const _Tp* src,
                                   const Size& bytes) {
  for (size_t at = group.thread_rank(); at < (size_t)bytes; at += group.size()) {
    ((char*)dst)[at] = ((const char*)src)[at];
  }
}

/* These sizes count elements. */
template <class Group, class _Tp>
PITCHWISE_DEVICE void memcpy_async(const Group& group, _Tp* dst, size_t dst_count, const _Tp* src,
                                   size_t src_count) {
  memcpy_async(group, dst, src, min(dst_count, src_count) * sizeof(_Tp));
}

template <class Group>
PITCHWISE_DEVICE void wait(const Group& group) {
  group.sync();
}

template <unsigned Pending, class Group>
PITCHWISE_DEVICE void wait_prior(const Group& group) {
  group.sync();
}

}  // namespace cooperative_groups
#endif
