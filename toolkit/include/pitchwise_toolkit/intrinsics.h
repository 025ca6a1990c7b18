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

/* Hints about caches change nothing, but accesses that go past L1 may be used for flags. */
namespace pitchwise_toolkit {

template <unsigned _Bytes>
struct PastL1;
#define PITCHWISE_PAST_L1(bytes, type, Register, t)                                 \
  template <>                                                                       \
  struct PastL1<bytes> {                                                            \
    static constexpr unsigned size = bytes;                                         \
    PITCHWISE_DEVICE void load(void* to, const void* from) {                        \
      Register word;                                                                \
      asm volatile("ld.cg" type " %0, [%1];" : "=" t(word) : "l"(from) : "memory"); \
      __builtin_memcpy(to, &word, bytes);                                           \
    }                                                                               \
    PITCHWISE_DEVICE void store(void* to, const void* from) {                       \
      Register word = 0;                                                            \
      __builtin_memcpy(&word, from, bytes);                                         \
      asm volatile("st.cg" type " [%0], %1;" ::"l"(to), t(word) : "memory");        \
    }                                                                               \
  };
PITCHWISE_PAST_L1(1, ".u8", unsigned short, "h")
PITCHWISE_PAST_L1(2, ".u16", unsigned short, "h")
PITCHWISE_PAST_L1(4, ".u32", unsigned, "r")
PITCHWISE_PAST_L1(8, ".u64", unsigned long long, "l")
#undef PITCHWISE_PAST_L1
template <unsigned _Bytes>
struct PastL1 : PastL1<8> {};

}  // namespace pitchwise_toolkit

template <class _Tp>
PITCHWISE_DEVICE _Tp __ldcg(const _Tp* address) {
  typedef pitchwise_toolkit::PastL1<alignof(_Tp)> Word;
  __nvvm_membar_cta(); /* so that a loop lets other threads run */
  _Tp value;
  for (unsigned at = 0; at < sizeof(_Tp); at += Word::size)
    Word::load((char*)&value + at, (const char*)address + at);
  return value;
}
template <class _Tp>
PITCHWISE_DEVICE void __stcg(_Tp* address, typename pitchwise_toolkit::Same<_Tp>::type value) {
  typedef pitchwise_toolkit::PastL1<alignof(_Tp)> Word;
  for (unsigned at = 0; at < sizeof(_Tp); at += Word::size)
    Word::store((char*)address + at, (const char*)&value + at);
}

#define PITCHWISE_LOAD(name, value)               \
  template <class _Tp>                            \
  PITCHWISE_DEVICE _Tp name(const _Tp* address) { \
    return value;                                 \
  }
#define PITCHWISE_STORE(name, statement)                                                        \
  template <class _Tp>                                                                          \
  PITCHWISE_DEVICE void name(_Tp* address, typename pitchwise_toolkit::Same<_Tp>::type value) { \
    statement;                                                                                  \
  }
PITCHWISE_LOAD(__ldca, *address)
PITCHWISE_LOAD(__ldcs, *address)
PITCHWISE_LOAD(__ldlu, *address)
PITCHWISE_LOAD(__ldcv, __ldcg(address))
PITCHWISE_STORE(__stwb, *address = value)
PITCHWISE_STORE(__stcs, *address = value)
PITCHWISE_STORE(__stwt, __stcg(address, value))
#undef PITCHWISE_STORE
#undef PITCHWISE_LOAD

PITCHWISE_DEVICE void __nanosleep(unsigned nanoseconds) {
  asm volatile("nanosleep.u32 %0;" ::"r"(nanoseconds));
}
