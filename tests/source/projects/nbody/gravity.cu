#include "gravity.cuh"

__constant__ float softening = 1;

__device__ float3 pull(float4 on, float4 from) {
  float3 d = make_float3(from.x - on.x, from.y - on.y, from.z - on.z);
  float inverse = rsqrtf(d.x * d.x + d.y * d.y + d.z * d.z + softening);
  return d * (from.w * inverse * inverse * inverse);
}
