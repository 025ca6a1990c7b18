// Tensor cores and textures, each beside the same work without them. Prints a table of
// docs/performance.md.
#include <cuda_fp16.h>
#include <mma.h>

#include <cmath>

#include "harness/rounds.hpp"

namespace {

constexpr int side = 1024;
constexpr int cells = side * side;

void require(bool is_true, const char* what) {
  if (is_true) return;
  std::fprintf(stderr, "%s failed\n", what);
  std::exit(1);
}

template <class T>
T* managed() {
  T* memory = nullptr;
  require(cudaMallocManaged(&memory, cells * sizeof(T)) == cudaSuccess, "an allocation");
  return memory;
}

__global__ void tiled_product(const float* a, const float* b, float* out) {
  __shared__ float left[16][16], right[16][16];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
  float sum = 0;
  for (int start = 0; start < side; start += 16) {
    left[y][x] = a[row * side + start + x];
    right[y][x] = b[(start + y) * side + column];
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  out[row * side + column] = sum;
}

// Each warp makes 16 x 16 of the result. B is stored by columns.
__global__ void tensor_product(const __half* a, const __half* b, float* out) {
  using namespace nvcuda::wmma;
  const int row = (blockIdx.y * 2 + threadIdx.y) * 16,
            column = (blockIdx.x * 4 + threadIdx.x / 32) * 16;
  fragment<matrix_a, 16, 16, 16, __half, row_major> left;
  fragment<matrix_b, 16, 16, 16, __half, col_major> right;
  fragment<accumulator, 16, 16, 16, float> sum;
  fill_fragment(sum, 0);
#pragma unroll 1
  for (int start = 0; start < side; start += 16) {
    load_matrix_sync(left, a + row * side + start, side);
    load_matrix_sync(right, b + column * side + start, side);
    mma_sync(sum, left, right, sum);
  }
  store_matrix_sync(out + row * side + column, sum, side, mem_row_major);
}

// Where a pixel of a turned and enlarged picture comes from.
__device__ float2 source_of(int x, int y) {
  return make_float2(0.75f * x + 0.125f * y, 0.75f * y - 0.125f * x + 100);
}

__global__ void plain_warp(const float* in, float* out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  const float2 at = source_of(x, y);
  const float left = floorf(at.x - 0.5f), top = floorf(at.y - 0.5f);
  const float across = at.x - 0.5f - left, down = at.y - 0.5f - top;
  const auto texel = [&](int i, int j) {
    return in[min(max((int)top + j, 0), side - 1) * side + min(max((int)left + i, 0), side - 1)];
  };
  out[y * side + x] = (1 - down) * ((1 - across) * texel(0, 0) + across * texel(1, 0)) +
                      down * ((1 - across) * texel(0, 1) + across * texel(1, 1));
}

__global__ void texture_warp(cudaTextureObject_t in, float* out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  const float2 at = source_of(x, y);
  out[y * side + x] = tex2D<float>(in, at.x, at.y);
}

// All values are small integers or eighths, so both must give the same bits.
template <class Special, class Plain>
void compare(const char* name, Special special, Plain plain) {
  float* results[] = {managed<float>(), managed<float>()};
  const auto waiting = [&](auto launch, float* out) {
    return [=] {
      launch(out);
      require(cudaDeviceSynchronize() == cudaSuccess, name);
    };
  };
  const bench::Rounds rounds =
      bench::time_calls({waiting(special, results[0]), waiting(plain, results[1])}, 11);
  require(std::equal(results[0], results[0] + cells, results[1]) && results[0][cells / 2 + 99] != 0,
          name);
  std::printf("| %s | %.1f | %.1f | %.2f |\n", name, rounds.median_seconds(0) * 1e3,
              rounds.median_seconds(1) * 1e3, rounds.ratio(1, 0));
}

}  // namespace

int main() {
  float *a = managed<float>(), *b = managed<float>();
  __half *half_a = managed<__half>(), *half_b = managed<__half>();
  std::minstd_rand random(1);
  for (int i = 0; i < cells; ++i) {
    half_a[i] = a[i] = 1 + random() % 15;
    half_b[i % side * side + i / side] = b[i] = 1 + random() % 15;
  }
  cudaResourceDesc resource = {cudaResourceTypePitch2D};
  resource.res.pitch2D = {a, cudaCreateChannelDesc<float>(), side, side, side * sizeof(float)};
  cudaTextureDesc mode = {};
  mode.filterMode = cudaFilterModeLinear;
  cudaTextureObject_t texture = 0;
  require(cudaCreateTextureObject(&texture, &resource, &mode, nullptr) == cudaSuccess,
          "the texture");

  std::printf(
      "| Work, 1024² | With the unit, ms | Without, ms | Times as long |\n|---|--:|--:|--:|\n");
  compare(
      "half-precision product by `wmma`, beside a tiled one of floats",
      [&](float* out) {
        tensor_product<<<dim3(side / 64, side / 32), dim3(128, 2)>>>(half_a, half_b, out);
      },
      [&](float* out) { tiled_product<<<dim3(side / 16, side / 16), dim3(16, 16)>>>(a, b, out); });
  const dim3 grid(side / 32, side / 8), block(32, 8);
  compare(
      "bilinear texture reads, beside the same arithmetic on plain memory",
      [&](float* out) { texture_warp<<<grid, block>>>(texture, out); },
      [&](float* out) { plain_warp<<<grid, block>>>(a, out); });
}
