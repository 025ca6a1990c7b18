/* Products of matrices by a whole warp, through clang's builtins for wmma. */
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#ifdef PITCHWISE_HAS_DEVICE_CODE
namespace nvcuda {
namespace wmma {

struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
}  // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
}  // namespace experimental

template <class Use, int M, int N, int K, class Element, class Layout = void>
class fragment;

/* `Count` elements, `Packed` of which share each cell of `x`. */
template <class Cell, int Count, int Packed = 1>
struct alignas(sizeof(Cell) * Count / Packed < 8 ? 4 : 8) __fragment_storage {
  typedef Cell element_type;
  typedef Cell storage_element_type;
  enum { num_elements = Count, num_storage_elements = Count / Packed };

  Cell x[Count / Packed];
};

template <class Cell, int Count, int Packed, class Value>
PITCHWISE_DEVICE void fill_fragment(__fragment_storage<Cell, Count, Packed>& all,
                                    const Value& value) {
  Cell cell = value;
  if constexpr (Packed > 1) {
    constexpr unsigned mask = (1U << 32 / Packed) - 1;
    cell = (cell & mask) * (~0U / mask);
  }
#pragma unroll
  for (Cell& each : all.x) each = cell;
}

PITCHWISE_DEVICE float __float_to_tf32(float value) {
  unsigned bits;
  asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(value));
  return __uint_as_float(bits);
}

template <class Layout>
struct __is_by_columns {
  enum { value = __is_same(Layout, col_major) };
};

// clang-format off
/* A fragment of A or B, and its load. The builtins take registers of the type Word. */
#define PITCHWISE_FACTOR(Use, m, n, k, Element, InMemory, Word, load, ...)                        \
  template <class Layout>                                                                         \
  class fragment<Use, m, n, k, Element, Layout> : public __fragment_storage<__VA_ARGS__> {};      \
  template <class Layout>                                                                         \
  PITCHWISE_DEVICE void load_matrix_sync(fragment<Use, m, n, k, Element, Layout>& to,             \
                                         const InMemory* from, unsigned stride) {                 \
    load((Word*)to.x, (const Word*)from, stride, __is_by_columns<Layout>::value);                 \
  }

#define PITCHWISE_SUMS(m, n, k, Element, Word, load, store)                                       \
  template <>                                                                                     \
  class fragment<accumulator, m, n, k, Element> : public __fragment_storage<Element, m * n / 32> {}; \
  PITCHWISE_DEVICE void load_matrix_sync(fragment<accumulator, m, n, k, Element>& to,             \
                                         const Element* from, unsigned stride, layout_t layout) { \
    layout == mem_row_major ? load((Word*)to.x, (const Word*)from, stride, 0)                     \
                            : load((Word*)to.x, (const Word*)from, stride, 1);                    \
  }                                                                                               \
  PITCHWISE_DEVICE void store_matrix_sync(Element* to,                                            \
                                          const fragment<accumulator, m, n, k, Element>& from,    \
                                          unsigned stride, layout_t layout) {                     \
    layout == mem_row_major ? store((Word*)to, (Word*)from.x, stride, 0)                          \
                            : store((Word*)to, (Word*)from.x, stride, 1);                         \
  }

/* Only integers saturate. */
#define PITCHWISE_PRODUCT(m, n, k, Factor, Word, D, DWord, C, CWord, multiply)                    \
  template <class OfA, class OfB>                                                                 \
  PITCHWISE_DEVICE void mma_sync(fragment<accumulator, m, n, k, D>& d,                            \
                                 const fragment<matrix_a, m, n, k, Factor, OfA>& a,               \
                                 const fragment<matrix_b, m, n, k, Factor, OfB>& b,               \
                                 const fragment<accumulator, m, n, k, C>& c,                      \
                                 bool saturates = false) {                                        \
    constexpr int layouts = 2 * __is_by_columns<OfA>::value + __is_by_columns<OfB>::value;        \
    saturates ? multiply((DWord*)d.x, (const Word*)a.x, (const Word*)b.x, (const CWord*)c.x,      \
                         layouts, __is_same(D, int))                                              \
              : multiply((DWord*)d.x, (const Word*)a.x, (const Word*)b.x, (const CWord*)c.x,      \
                         layouts, 0);                                                             \
  }

#define PITCHWISE_FACTORS(m, n, k, Element, InMemory, Word, Cell, packed, load_a, load_b)         \
  PITCHWISE_FACTOR(matrix_a, m, n, k, Element, InMemory, Word, load_a, Cell, m * k / 32, packed)  \
  PITCHWISE_FACTOR(matrix_b, m, n, k, Element, InMemory, Word, load_b, Cell, n * k / 32, packed)

#define PITCHWISE_SHAPE(m, n, shape)                                                              \
  PITCHWISE_FACTOR(matrix_a, m, n, 16, __half, __half, int, __hmma_##shape##_ld_a, __half, 16)    \
  PITCHWISE_FACTOR(matrix_b, m, n, 16, __half, __half, int, __hmma_##shape##_ld_b, __half, 16)    \
  PITCHWISE_FACTORS(m, n, 16, __nv_bfloat16, __nv_bfloat16, int, __nv_bfloat16, 1,                \
                    __mma_bf16_##shape##_ld_a, __mma_bf16_##shape##_ld_b)                         \
  PITCHWISE_FACTORS(m, n, 16, signed char, signed char, int, signed char, 1,                      \
                    __imma_##shape##_ld_a_s8, __imma_##shape##_ld_b_s8)                           \
  PITCHWISE_FACTORS(m, n, 16, unsigned char, unsigned char, int, unsigned char, 1,                \
                    __imma_##shape##_ld_a_u8, __imma_##shape##_ld_b_u8)                           \
  PITCHWISE_SUMS(m, n, 16, __half, int, __hmma_##shape##_ld_c_f16, __hmma_##shape##_st_c_f16)     \
  PITCHWISE_SUMS(m, n, 16, float, float, __hmma_##shape##_ld_c_f32, __hmma_##shape##_st_c_f32)    \
  PITCHWISE_SUMS(m, n, 16, int, int, __imma_##shape##_ld_c, __imma_##shape##_st_c_i32)            \
  PITCHWISE_PRODUCT(m, n, 16, __half, int, __half, int, __half, int, __hmma_##shape##_mma_f16f16) \
  PITCHWISE_PRODUCT(m, n, 16, __half, int, __half, int, float, float, __hmma_##shape##_mma_f16f32) \
  PITCHWISE_PRODUCT(m, n, 16, __half, int, float, float, __half, int, __hmma_##shape##_mma_f32f16) \
  PITCHWISE_PRODUCT(m, n, 16, __half, int, float, float, float, float, __hmma_##shape##_mma_f32f32) \
  PITCHWISE_PRODUCT(m, n, 16, __nv_bfloat16, int, float, float, float, float, __mma_bf16_##shape##_mma_f32) \
  PITCHWISE_PRODUCT(m, n, 16, signed char, int, int, int, int, int, __imma_##shape##_mma_s8)      \
  PITCHWISE_PRODUCT(m, n, 16, unsigned char, int, int, int, int, int, __imma_##shape##_mma_u8)

PITCHWISE_SHAPE(16, 16, m16n16k16)
PITCHWISE_SHAPE(32, 8, m32n8k16)
PITCHWISE_SHAPE(8, 32, m8n32k16)

PITCHWISE_FACTORS(16, 16, 8, precision::tf32, float, int, float, 1, __mma_tf32_m16n16k8_ld_a, __mma_tf32_m16n16k8_ld_b)
PITCHWISE_SUMS(16, 16, 8, float, float, __mma_tf32_m16n16k8_ld_c, __mma_m16n16k8_st_c_f32)
PITCHWISE_PRODUCT(16, 16, 8, precision::tf32, int, float, float, float, float, __mma_tf32_m16n16k8_mma_f32)

PITCHWISE_FACTORS(8, 8, 4, double, double, double, double, 1, __dmma_m8n8k4_ld_a, __dmma_m8n8k4_ld_b)
PITCHWISE_SUMS(8, 8, 4, double, double, __dmma_m8n8k4_ld_c, __dmma_m8n8k4_st_c_f64)
PITCHWISE_PRODUCT(8, 8, 4, double, double, double, double, double, double, __dmma_m8n8k4_mma_f64)

PITCHWISE_FACTORS(8, 8, 32, experimental::precision::s4, void, int, int, 8, __imma_m8n8k32_ld_a_s4, __imma_m8n8k32_ld_b_s4)
PITCHWISE_FACTORS(8, 8, 32, experimental::precision::u4, void, int, unsigned, 8, __imma_m8n8k32_ld_a_u4, __imma_m8n8k32_ld_b_u4)
PITCHWISE_SUMS(8, 8, 32, int, int, __imma_m8n8k32_ld_c, __imma_m8n8k32_st_c_i32)
PITCHWISE_PRODUCT(8, 8, 32, experimental::precision::s4, int, int, int, int, int, __imma_m8n8k32_mma_s4)
PITCHWISE_PRODUCT(8, 8, 32, experimental::precision::u4, int, int, int, int, int, __imma_m8n8k32_mma_u4)

PITCHWISE_FACTORS(8, 8, 128, experimental::precision::b1, void, int, unsigned, 32, __bmma_m8n8k128_ld_a_b1, __bmma_m8n8k128_ld_b_b1)
PITCHWISE_SUMS(8, 8, 128, int, int, __bmma_m8n8k128_ld_c, __bmma_m8n8k128_st_c_i32)
// clang-format on

#undef PITCHWISE_SHAPE
#undef PITCHWISE_FACTORS
#undef PITCHWISE_PRODUCT
#undef PITCHWISE_SUMS
#undef PITCHWISE_FACTOR

PITCHWISE_DEVICE void bmma_sync(
    fragment<accumulator, 8, 8, 128, int>& d,
    const fragment<matrix_a, 8, 8, 128, experimental::precision::b1, row_major>& a,
    const fragment<matrix_b, 8, 8, 128, experimental::precision::b1, col_major>& b,
    const fragment<accumulator, 8, 8, 128, int>& c,
    experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
    experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
#if __CUDA_ARCH__ >= 800
  if (operation == experimental::bmmaBitOpAND)
    return __bmma_m8n8k128_mma_and_popc_b1(d.x, (const int*)a.x, (const int*)b.x, c.x, 1);
#endif
  if (operation != experimental::bmmaBitOpXOR) __trap();
  __bmma_m8n8k128_mma_xor_popc_b1(d.x, (const int*)a.x, (const int*)b.x, c.x, 1);
}

}  // namespace wmma
}  // namespace nvcuda
#endif
