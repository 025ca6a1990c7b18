#pragma once

#include <vector_functions.h>
#include <vector_types.h>

extern __constant__ float softening;

// A body's w is its mass.
__device__ float3 pull(float4 on, float4 from);

inline __host__ __device__ float3 operator*(float3 a, float s) {
  return make_float3(a.x * s, a.y * s, a.z * s);
}

inline __host__ __device__ void operator+=(float3& a, float3 b) {
  a = {a.x + b.x, a.y + b.y, a.z + b.z};
}
