// Softmax of rows in half and bfloat16, a warp to a row, two values at a time.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <math_constants.h>

#include <cstdio>
#include <cstdlib>

namespace cg = cooperative_groups;

#define CHECK(call)                                                    \
  do {                                                                 \
    if (cudaError_t e = (call)) {                                      \
      fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorName(e)); \
      exit(1);                                                         \
    }                                                                  \
  } while (0)

constexpr int kRows = 12, kColumns = 150;

__device__ float2 widen(half2 v) { return __half22float2(v); }
__device__ float2 widen(nv_bfloat162 v) { return __bfloat1622float2(v); }
__device__ void narrow(half2& to, float2 v) { to = __float22half2_rn(v); }
__device__ void narrow(nv_bfloat162& to, float2 v) { to = __floats2bfloat162_rn(v.x, v.y); }

template <class Pair>
__global__ void softmax(Pair* data) {
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  Pair* row = data + (blockIdx.x * warp.meta_group_size() + warp.meta_group_rank()) * kColumns / 2;
  float top = -CUDART_INF_F, sum = 0;
  for (int i = warp.thread_rank(); i < kColumns / 2; i += warp.size())
    top = fmaxf(top, __hmax(row[i].x, row[i].y));
  top = cg::reduce(warp, top, cg::greater<float>());
  for (int i = warp.thread_rank(); i < kColumns / 2; i += warp.size()) {
    auto [x, y] = widen(row[i]);
    sum += __expf(x - top) + __expf(y - top);
  }
  const float scale = __frcp_rn(cg::reduce(warp, sum, cg::plus<float>()));
  for (int i = warp.thread_rank(); i < kColumns / 2; i += warp.size()) {
    auto [x, y] = widen(row[i]);
    narrow(row[i], {__expf(x - top) * scale, __expf(y - top) * scale});
  }
}

template <class T, class Pair>
int errors(float tolerance) {
  static T in[kRows][kColumns], out[kRows][kColumns];
  for (auto& row : in)
    for (T& value : row) value = static_cast<T>(rand() % 400 / 100.f);
  Pair* device;
  CHECK(cudaMalloc(&device, sizeof in));
  CHECK(cudaMemcpy(device, in, sizeof in, cudaMemcpyHostToDevice));
  softmax<<<kRows / 4, 128>>>(device);
  CHECK(cudaMemcpy(out, device, sizeof in, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(device));
  int wrong = 0;
  for (int r = 0; r < kRows; r++) {
    float sum = 0;
    for (float value : in[r]) sum += expf(value);
    for (int c = 0; c < kColumns; c++)
      wrong += !(fabsf(float(out[r][c]) * sum / expf(in[r][c]) - 1) < tolerance);
  }
  return wrong;
}

int main() {
  int wrong = errors<half, half2>(1e-3f) + errors<nv_bfloat16, nv_bfloat162>(8e-3f);
  puts(wrong ? "FAILED" : "PASSED");
  return wrong != 0;
}
