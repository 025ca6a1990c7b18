// mma.h: every shape, type and layout against plain loops. Also SIMD intrinsics, and alloca.
#include <mma.h>

#include <initializer_list>
#include <type_traits>

#include "expect.cuh"

using namespace nvcuda::wmma;
namespace bits = experimental::precision;

// In elements. Every matrix has room around it, which must stay as it is.
constexpr int stride = 256;

template <int M, int N, int K, class Factor, class InMemory, class C, class D, class OfA, class OfB>
__global__ void multiply(const InMemory* a, const InMemory* b, const C* c, D* d, layout_t layout) {
  fragment<matrix_a, M, N, K, Factor, OfA> left;
  fragment<matrix_b, M, N, K, Factor, OfB> right;
  fragment<accumulator, M, N, K, C> addend;
  fragment<accumulator, M, N, K, D> sum;
  load_matrix_sync(left, a, stride);
  load_matrix_sync(right, b, stride);
  load_matrix_sync(addend, c, stride, layout);
  if constexpr (std::is_same_v<Factor, bits::b1>) {
    bmma_sync(sum, left, right, addend);
  } else {
    mma_sync(sum, left, right, addend);
  }
  for (int i = 0; i < sum.num_elements; ++i) sum.x[i] = sum.x[i] + D(1);
  store_matrix_sync(d, sum, stride, layout == mem_row_major ? mem_col_major : mem_row_major);
}

int place(bool by_rows, int row, int column) {
  return by_rows ? row * stride + column : column * stride + row;
}

template <int M, int N, int K, class Factor, class InMemory, class C, class D = C,
          class OfA = row_major, class OfB = col_major>
void check(int least, int most, layout_t layout = mem_row_major) {
  constexpr int width = K <= 16 ? 0 : 128 / K;
  InMemory* factors[2] = {managed<InMemory>(32 * stride), managed<InMemory>(32 * stride)};
  C* c = managed<C>(32 * stride);
  D* d = managed<D>(32 * stride);
  const auto random = [&] { return least + std::rand() % (most - least + 1); };
  const auto put = [&](InMemory* matrix, int at) {
    const int value = random();
    if constexpr (width == 0) {
      matrix[at] = InMemory(float(value));
    } else {
      matrix[at * width / 32] |= (value & ((1U << width) - 1)) << (at * width % 32);
    }
    return value;
  };
  int a[M][K], b[K][N], wanted[M][N];
  for (int k = 0; k < K; ++k) {
    for (int m = 0; m < M; ++m)
      a[m][k] = put(factors[0], place(std::is_same_v<OfA, row_major>, m, k));
    for (int n = 0; n < N; ++n)
      b[k][n] = put(factors[1], place(std::is_same_v<OfB, row_major>, k, n));
  }
  for (int i = 0; i < M * N; ++i) {
    int& sum = wanted[i / N][i % N] = random();
    c[place(layout == mem_row_major, i / N, i % N)] = C(float(sum));
    for (int k = 0; k < K; ++k)
      sum += width == 1 ? a[i / N][k] ^ b[k][i % N] : a[i / N][k] * b[k][i % N];
  }
  multiply<M, N, K, Factor, InMemory, C, D, OfA, OfB>
      <<<1, 32>>>(factors[0], factors[1], c, d, layout);
  finish();
  for (int i = 0; i < 32 * 32; ++i) {
    const int row = i / 32, column = i % 32;
    EXPECT(float(d[place(layout != mem_row_major, row, column)]) ==
           (row < M && column < N ? wanted[row][column] + 1 : 0));
  }
  for (void* memory : {(void*)factors[0], (void*)factors[1], (void*)c, (void*)d})
    OK(cudaFree(memory));
}

template <int M, int N>
void check_shape() {
  check<M, N, 16, half, half, half, float>(-8, 8);
  check<M, N, 16, half, half, float, half, col_major, row_major>(-8, 8, mem_col_major);
  check<M, N, 16, nv_bfloat16, nv_bfloat16, float, float, row_major, row_major>(-99, 99);
  check<M, N, 16, signed char, signed char, int, int, col_major, col_major>(-128, 127);
  check<M, N, 16, unsigned char, unsigned char, int, int, row_major, row_major>(0, 255,
                                                                                mem_col_major);
}

// One lane fills the tile, and another reads the result, with no __syncwarp().
__global__ void through_shared(float* out) {
  __shared__ __align__(32) half tile[16 * 16];
  __shared__ __align__(32) float result[16 * 16];
  for (int i = 0; threadIdx.x == 31 && i < 16 * 16; ++i) tile[i] = half(float(i / 16));
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, row_major> b;
  fragment<accumulator, 16, 16, 16, float> sum;
  load_matrix_sync(a, tile, 16);
  fill_fragment(b, half(2.f));
  fill_fragment(sum, 1.f);
  mma_sync(sum, a, b, sum);
  store_matrix_sync(result, sum, 16, mem_row_major);
  if (threadIdx.x == 0) *out = result[255];
}

__global__ void others(unsigned* words) {
  words[0] = __vaddus4(words[0], 0x01020304);
  words[1] = __vsadu4(words[1], 0x05050505) + __vcmpgts2(words[1], 0x7fff0000);
  auto* own = static_cast<volatile unsigned*>(__builtin_alloca(4 * words[2]));
  for (unsigned i = 0; i < words[2]; ++i) own[i] = i;
  words[2] = own[words[2] / 2];
}

int main() {
  check_shape<16, 16>();
  check_shape<32, 8>();
  check_shape<8, 32>();
  check<16, 16, 8, precision::tf32, float, float>(-99, 99);
  check<16, 16, 8, precision::tf32, float, float, float, col_major, row_major>(-99, 99);
  check<8, 8, 4, double, double, double>(-99, 99);
  check<8, 8, 4, double, double, double, double, col_major, row_major>(-99, 99, mem_col_major);
  check<8, 8, 32, bits::s4, unsigned, int>(-8, 7);
  check<8, 8, 32, bits::u4, unsigned, int>(0, 15);
  check<8, 8, 128, bits::b1, unsigned, int>(0, 1);

  float* out = managed<float>(1);
  unsigned* words = managed<unsigned>(3);
  words[0] = 0xff10fd00, words[1] = 0x01020304, words[2] = 100;
  through_shared<<<1, 32>>>(out);
  others<<<1, 1>>>(words);
  finish();
  EXPECT(*out == 16 * 15 * 2 + 1);
  EXPECT(words[0] == 0xff12ff04 && words[1] == 10 + 0xffff && words[2] == 50);
  OK(cudaFree(out));
  OK(cudaFree(words));
}
