/* The intrinsics that clang's headers leave to the toolkit. */
#pragma once

namespace pitchwise_toolkit {

template <class T>
PITCHWISE_DEVICE unsigned long long bits_of(T value) {
  static_assert(sizeof(T) <= 8, "a value to match has at most 8 bytes");
  unsigned long long bits = 0;
  __builtin_memcpy(&bits, &value, sizeof(T));
  return bits;
}

template <class T>
struct Same {
  typedef T type;
};

}  // namespace pitchwise_toolkit

template <class T>
PITCHWISE_DEVICE unsigned __match_any_sync(unsigned mask, T value) {
  asm volatile("match.any.sync.b64 %0, %1, %0;"
               : "+r"(mask)
               : "l"(pitchwise_toolkit::bits_of(value)));
  return mask;
}

template <class T>
PITCHWISE_DEVICE unsigned __match_all_sync(unsigned mask, T value, int* all_match) {
  *all_match = __match_any_sync(mask, value) == mask;
  return *all_match ? mask : 0;
}

#define PITCHWISE_REDUCE(operation, type, T)                                              \
  PITCHWISE_DEVICE T __reduce_##operation##_sync(unsigned mask, T value) {                \
    asm volatile("redux.sync." #operation type " %0, %0, %1;" : "+r"(value) : "r"(mask)); \
    return value;                                                                         \
  }
PITCHWISE_REDUCE(add, ".s32", int)
PITCHWISE_REDUCE(add, ".u32", unsigned)
PITCHWISE_REDUCE(min, ".s32", int)
PITCHWISE_REDUCE(min, ".u32", unsigned)
PITCHWISE_REDUCE(max, ".s32", int)
PITCHWISE_REDUCE(max, ".u32", unsigned)
PITCHWISE_REDUCE(and, ".b32", unsigned)
PITCHWISE_REDUCE(or, ".b32", unsigned)
PITCHWISE_REDUCE(xor, ".b32", unsigned)
#undef PITCHWISE_REDUCE

#define PITCHWISE_DOT(name, instruction, T)                           \
  PITCHWISE_DEVICE T name(T a, T b, T sum) {                          \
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
#define PITCHWISE_LOAD(name, barrier)         \
  template <class T>                          \
  PITCHWISE_DEVICE T name(const T* address) { \
    barrier;                                  \
    return *address;                          \
  }
#define PITCHWISE_STORE(name)                                                               \
  template <class T>                                                                        \
  PITCHWISE_DEVICE void name(T* address, typename pitchwise_toolkit::Same<T>::type value) { \
    *address = value;                                                                       \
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
