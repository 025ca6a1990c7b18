// Single instructions, spelled so that clang needs no toolkit and nvcc takes them too. Being
// volatile, loads stay ahead of the stores that follow them in the source.
#pragma once

#include "table.hpp"

#define INLINE __device__ inline __attribute__((always_inline))

namespace pitchwise::gpu {

struct Vector {
  U32 word[4];
};

template <U32 Bytes>
struct Unit {
  U32 bits;
};
template <>
struct Unit<8> {
  U64 bits;
};

#define ACCESSORS(bytes, type, constraint)                                              \
  INLINE void load(Unit<bytes>& unit, U64 at) {                                         \
    asm volatile("ld.global." type " %0, [%1];" : "=" constraint(unit.bits) : "l"(at)); \
  }                                                                                     \
  INLINE void store(U64 at, Unit<bytes> unit) {                                         \
    asm volatile("st.global." type " [%0], %1;" : : "l"(at), constraint(unit.bits));    \
  }
ACCESSORS(1, "u8", "r")
ACCESSORS(2, "u16", "r")
ACCESSORS(4, "u32", "r")
ACCESSORS(8, "u64", "l")
#undef ACCESSORS

INLINE void load(Vector& v, U64 at) {
  asm volatile("ld.global.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(v.word[0]), "=r"(v.word[1]), "=r"(v.word[2]), "=r"(v.word[3])
               : "l"(at));
}

INLINE void store(U64 at, const Vector& v) {
  asm volatile("st.global.v4.u32 [%0], {%1, %2, %3, %4};"
               :
               : "l"(at), "r"(v.word[0]), "r"(v.word[1]), "r"(v.word[2]), "r"(v.word[3]));
}

/// For memory that nothing writes while the kernel runs.
INLINE U64 load_constant(U64 at) {
  U64 word;
  asm volatile("ld.global.nc.u64 %0, [%1];" : "=l"(word) : "l"(at));
  return word;
}

/// The low half of (high, low) >> bits, for fewer than 32 bits.
INLINE U32 funnel(U32 low, U32 high, U32 bits) {
  U32 result;
  asm("shf.r.wrap.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(low), "r"(high), "r"(bits));
  return result;
}

INLINE U32 divide(U32 number, const Divisor& by) {
  U32 sum;
  asm("mad.hi.u32 %0, %1, %2, %1;" : "=r"(sum) : "r"(number), "r"(by.magic));
  return sum >> by.shift;
}

INLINE U32 bit_width(U32 value) {
  U32 zeros;
  asm("clz.b32 %0, %1;" : "=r"(zeros) : "r"(value));
  return 32 - zeros;
}

/// The compiler cannot move this out of a loop, and so does not prepare every kind of task when a
/// block may run only one.
INLINE U32 thread_index() {
  U32 index;
  asm volatile("mov.u32 %0, %%tid.x;" : "=r"(index));
  return index;
}

INLINE U32 least(U32 a, U32 b) { return a < b ? a : b; }

/// The 16 bytes that start `skew` bytes into `low` and go on in `high`. Registers cannot be
/// indexed, so whole words move by selection.
INLINE Vector realign(const Vector& low, const Vector& high, U32 skew) {
  U32 word[8] = {low.word[0],  low.word[1],  low.word[2],  low.word[3],
                 high.word[0], high.word[1], high.word[2], high.word[3]};
#pragma unroll
  for (U32 i = 0; i < 6; ++i) {
    const U32 stays = word[i];
    const U32 moves = word[i + 2];
    word[i] = (skew & 8) != 0 ? moves : stays;
  }
#pragma unroll
  for (U32 i = 0; i < 5; ++i) {
    const U32 stays = word[i];
    const U32 moves = word[i + 1];
    word[i] = (skew & 4) != 0 ? moves : stays;
  }
  Vector result;
#pragma unroll
  for (U32 i = 0; i < 4; ++i) result.word[i] = funnel(word[i], word[i + 1], 8 * (skew & 3));
  return result;
}

}  // namespace pitchwise::gpu
