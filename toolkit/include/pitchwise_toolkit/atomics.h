/* atomicAdd and its family, for the device, with _block and with _system. */
#pragma once

#define PITCHWISE_ATOMIC(name, instruction, T, t)    \
  PITCHWISE_DEVICE T name(T* address, T value) {     \
    T old;                                           \
    asm volatile("atom" instruction " %0, [%1], %2;" \
                 : "=" t(old)                        \
                 : "l"(address), t(value)            \
                 : "memory");                        \
    return old;                                      \
  }
#define PITCHWISE_COMPARE_AND_SWAP(name, instruction, T, t)  \
  PITCHWISE_DEVICE T name(T* address, T expected, T value) { \
    T old;                                                   \
    asm volatile("atom" instruction " %0, [%1], %2, %3;"     \
                 : "=" t(old)                                \
                 : "l"(address), t(expected), t(value)       \
                 : "memory");                                \
    return old;                                              \
  }
#define PITCHWISE_INTEGER_ATOMICS(suffix, scope, T, t, sign, bits)   \
  PITCHWISE_ATOMIC(atomicMin##suffix, scope ".min." sign bits, T, t) \
  PITCHWISE_ATOMIC(atomicMax##suffix, scope ".max." sign bits, T, t) \
  PITCHWISE_ATOMIC(atomicAnd##suffix, scope ".and.b" bits, T, t)     \
  PITCHWISE_ATOMIC(atomicOr##suffix, scope ".or.b" bits, T, t)       \
  PITCHWISE_ATOMIC(atomicXor##suffix, scope ".xor.b" bits, T, t)
#define PITCHWISE_WORD_ATOMICS(suffix, scope, T, t, sign, bits)    \
  PITCHWISE_INTEGER_ATOMICS(suffix, scope, T, t, sign, bits)       \
  PITCHWISE_ATOMIC(atomicAdd##suffix, scope ".add.u" bits, T, t)   \
  PITCHWISE_ATOMIC(atomicExch##suffix, scope ".exch.b" bits, T, t) \
  PITCHWISE_COMPARE_AND_SWAP(atomicCAS##suffix, scope ".cas.b" bits, T, t)
#define PITCHWISE_ATOMICS(suffix, scope)                                           \
  PITCHWISE_WORD_ATOMICS(suffix, scope, int, "r", "s", "32")                       \
  PITCHWISE_WORD_ATOMICS(suffix, scope, unsigned, "r", "u", "32")                  \
  PITCHWISE_WORD_ATOMICS(suffix, scope, unsigned long long, "l", "u", "64")        \
  PITCHWISE_INTEGER_ATOMICS(suffix, scope, long long, "l", "s", "64")              \
  PITCHWISE_ATOMIC(atomicAdd##suffix, scope ".add.f32", float, "f")                \
  PITCHWISE_ATOMIC(atomicExch##suffix, scope ".exch.b32", float, "f")              \
  PITCHWISE_ATOMIC(atomicInc##suffix, scope ".inc.u32", unsigned, "r")             \
  PITCHWISE_ATOMIC(atomicDec##suffix, scope ".dec.u32", unsigned, "r")             \
  PITCHWISE_DEVICE int atomicSub##suffix(int* address, int value) {                \
    return atomicAdd##suffix(address, (int)(0u - value));                          \
  }                                                                                \
  PITCHWISE_DEVICE unsigned atomicSub##suffix(unsigned* address, unsigned value) { \
    return atomicAdd##suffix(address, 0u - value);                                 \
  }

PITCHWISE_ATOMICS(, "")
PITCHWISE_ATOMICS(_block, ".cta")
PITCHWISE_ATOMICS(_system, ".sys")
/* Programs for older devices bring their own. */
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
PITCHWISE_ATOMIC(atomicAdd, ".add.f64", double, "d")
PITCHWISE_ATOMIC(atomicAdd_block, ".cta.add.f64", double, "d")
PITCHWISE_ATOMIC(atomicAdd_system, ".sys.add.f64", double, "d")
#endif
PITCHWISE_COMPARE_AND_SWAP(atomicCAS, ".cas.b16", unsigned short, "h")

#undef PITCHWISE_ATOMICS
#undef PITCHWISE_WORD_ATOMICS
#undef PITCHWISE_INTEGER_ATOMICS
#undef PITCHWISE_COMPARE_AND_SWAP
#undef PITCHWISE_ATOMIC
