// Layer normalisation of rows in half and bfloat16, a block to a row.
#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>

#define HIP_CHECK(call)                                                 \
  do {                                                                  \
    hipError_t e = (call);                                              \
    if (e != hipSuccess) {                                              \
      fprintf(stderr, "line %d: %s\n", __LINE__, hipGetErrorString(e)); \
      exit(1);                                                          \
    }                                                                   \
  } while (0)

constexpr int kRows = 6, kWidth = 128;

__device__ float block_mean(float value) {
  HIP_DYNAMIC_SHARED(float, partial)
  for (int d = warpSize / 2; d > 0; d /= 2) value += __shfl_xor(value, d);
  __syncthreads();
  if (__lane_id() == 0) partial[threadIdx.x / warpSize] = value;
  __syncthreads();
  float sum = 0;
  for (int w = 0; w < kWidth / warpSize; w++) sum += partial[w];
  return sum / kWidth;
}

template <typename T>
__global__ void layer_norm(T* rows, T gain, T bias) {
  T& cell = rows[blockIdx.x * kWidth + threadIdx.x];
  const float x = static_cast<float>(cell), centred = x - block_mean(x);
  cell = T(centred * __frsqrt_rn(block_mean(centred * centred) + 1e-5f)) * gain + bias;
}

template <typename T>
int errors(float tolerance) {
  static T in[kRows][kWidth], out[kRows][kWidth];
  for (auto& row : in)
    for (T& value : row) value = T(rand() % 200 / 16.f);
  T* device;
  HIP_CHECK(hipMalloc(&device, sizeof in));
  HIP_CHECK(hipMemcpy(device, in, sizeof in, hipMemcpyDefault));
  hipLaunchKernelGGL((layer_norm<T>), kRows, kWidth, 4 * sizeof(float), hipStreamDefault, device,
                     T(2.f), T(0.5f));
  HIP_CHECK(hipMemcpy(out, device, sizeof in, hipMemcpyDefault));
  HIP_CHECK(hipFree(device));
  int wrong = 0;
  for (int r = 0; r < kRows; r++) {
    double mean = 0, square = 0;
    for (T value : in[r]) {
      mean += float(value) / kWidth;
      square += std::pow(float(value), 2) / kWidth;
    }
    for (int c = 0; c < kWidth; c++) {
      double expected = (float(in[r][c]) - mean) / std::sqrt(square - mean * mean) * 2 + 0.5;
      wrong += std::abs(float(out[r][c]) - expected) > tolerance;
    }
  }
  return wrong;
}

int main() {
  int wrong = errors<__half>(5e-3f) + errors<__hip_bfloat16>(4e-2f);
  puts(wrong ? "FAILED" : "PASSED");
  return wrong != 0;
}
