// Scales groups of 128 floats into fp8, four at a time, and back.
#include <cuda_fp8.h>

#include <cstdio>
#include <cstdlib>

#define CHECK(call)                                                    \
  do {                                                                 \
    if (cudaError_t e = (call)) {                                      \
      fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorName(e)); \
      exit(1);                                                         \
    }                                                                  \
  } while (0)

constexpr int kGroups = 16, kGroup = 128, kCount = kGroups * kGroup;
constexpr float kLargest = 448;

struct Tensors {
  alignas(16) float in[kCount], out[kCount];
  __nv_fp8x4_e4m3 packed[kCount / 4];
  float scale[kGroups];
};

__global__ void quantise(Tensors* t) {
  const int i = blockIdx.x * 32 + threadIdx.x;
  const float4 v = __ldcs(reinterpret_cast<const float4*>(t->in) + i);
  const float mine = fmaxf(fmaxf(fabsf(v.x), fabsf(v.y)), fmaxf(fabsf(v.z), fabsf(v.w)));
  // Floats that are not negative have the order of their bits.
  const float s = __uint_as_float(__reduce_max_sync(~0u, __float_as_uint(mine))) / kLargest;
  t->packed[i] = __nv_fp8x4_e4m3(make_float4(v.x / s, v.y / s, v.z / s, v.w / s));
  if (threadIdx.x == 0) t->scale[blockIdx.x] = s;
}

__global__ void restore(Tensors* t) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const auto pair = reinterpret_cast<const __nv_fp8x2_storage_t*>(t->packed)[i];
  const float2 v = __half22float2(__nv_cvt_fp8x2_to_halfraw2(pair, __NV_E4M3));
  t->out[2 * i] = v.x * t->scale[blockIdx.x];
  t->out[2 * i + 1] = v.y * t->scale[blockIdx.x];
}

int main() {
  Tensors* t;
  CHECK(cudaMallocManaged(&t, sizeof *t));
  for (int i = 0; i < kCount; i++) t->in[i] = (drand48() - 0.5) * (1 + i / kGroup);
  quantise<<<kGroups, 32>>>(t);
  restore<<<kGroups, kGroup / 2>>>(t);
  CHECK(cudaDeviceSynchronize());
  int wrong = 0;
  for (int i = 0; i < kCount; i++) {
    const float s = t->scale[i / kGroup];
    wrong += t->out[i] != float(__nv_fp8_e4m3(t->in[i] / s)) * s;
    wrong += !(fabsf(t->out[i] - t->in[i]) <= fabsf(t->in[i]) / 16 + s / 512);
  }
  CHECK(cudaFree(t));
  puts(wrong ? "FAILED" : "PASSED");
  return wrong != 0;
}
