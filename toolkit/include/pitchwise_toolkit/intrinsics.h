/* The intrinsics that clang's headers leave to the toolkit. */
#pragma once

namespace pitchwise_toolkit {

template <class _Tp>
struct Same {
  typedef _Tp type;
};

}  // namespace pitchwise_toolkit

#define PITCHWISE_DOT(name, instruction, _Tp)                         \
  PITCHWISE_DEVICE _Tp name(_Tp a, _Tp b, _Tp sum) {                  \
    asm(instruction " %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b)); \
    return sum;                                                       \
  }
PITCHWISE_DOT(__dp4a, "dp4a.s32.s32", int)
PITCHWISE_DOT(__dp4a, "dp4a.u32.u32", unsigned)
PITCHWISE_DOT(__dp2a_lo, "dp2a.lo.s32.s32", int)
PITCHWISE_DOT(__dp2a_lo, "dp2a.lo.u32.u32", unsigned)
PITCHWISE_DOT(__dp2a_hi, "dp2a.hi.s32.s32", int)
PITCHWISE_DOT(__dp2a_hi, "dp2a.hi.u32.u32", unsigned)
#undef PITCHWISE_DOT

/* Hints about caches change nothing, but a load that goes past L1 may be used to poll. */
#define PITCHWISE_LOAD(name, barrier)             \
  template <class _Tp>                            \
  PITCHWISE_DEVICE _Tp name(const _Tp* address) { \
    barrier;                                      \
    return *address;                              \
  }
#define PITCHWISE_STORE(name)                                                                   \
  template <class _Tp>                                                                          \
  PITCHWISE_DEVICE void name(_Tp* address, typename pitchwise_toolkit::Same<_Tp>::type value) { \
    *address = value;                                                                           \
  }
PITCHWISE_LOAD(__ldca, )
PITCHWISE_LOAD(__ldcs, )
PITCHWISE_LOAD(__ldlu, )
PITCHWISE_LOAD(__ldcg, __nvvm_membar_cta())
PITCHWISE_LOAD(__ldcv, __nvvm_membar_cta())
PITCHWISE_STORE(__stwb)
PITCHWISE_STORE(__stcg)
PITCHWISE_STORE(__stcs)
PITCHWISE_STORE(__stwt)
#undef PITCHWISE_STORE
#undef PITCHWISE_LOAD

PITCHWISE_DEVICE void __nanosleep(unsigned nanoseconds) {
  asm volatile("nanosleep.u32 %0;" ::"r"(nanoseconds));
}
