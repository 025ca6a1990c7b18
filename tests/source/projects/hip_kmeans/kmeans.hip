// k-means in managed memory.
#include <hip/hip_runtime.h>

#include <cfloat>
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

constexpr int kPoints = 1024, kClusters = 4, kRounds = 4;
__managed__ float2 centres[kClusters];
__device__ float3 sums[kClusters];

__host__ __device__ int nearest(float2 p, const float2* candidates) {
  int best = 0;
  float least = FLT_MAX;
  for (int c = 0; c < kClusters; c++) {
    float2 d = p - candidates[c];
    d *= d;
    if (d.x + d.y < least) least = d.x + d.y, best = c;
  }
  return best;
}

__global__ __launch_bounds__(256) void assign(const float2* points) {
  float2 p = points[blockIdx.x * blockDim.x + threadIdx.x];
  float3& sum = sums[nearest(p, centres)];
  atomicAdd(&sum.x, p.x);
  unsafeAtomicAdd(&sum.y, p.y);
  atomicAdd(&sum.z, 1.0f);
}

__global__ void recentre() {
  float3& sum = sums[threadIdx.x];
  centres[threadIdx.x] = float2(sum.x, sum.y) / sum.z;
  sum = float3(0.0f);
}

int main() {
  float2 *points, expected[kClusters];
  HIP_CHECK(hipMallocManaged(&points, kPoints * sizeof(float2)));
  for (int i = 0; i < kPoints; i++)
    points[i] = make_float2(i % 2 * 90 + rand() % 20, i / 2 % 2 * 90 + rand() % 20);
  for (int c = 0; c < kClusters; c++) centres[c] = expected[c] = points[c];
  HIP_CHECK(hipMemAdvise(points, kPoints * sizeof(float2), hipMemAdviseSetReadMostly, 0));
  HIP_CHECK(hipMemPrefetchAsync(points, kPoints * sizeof(float2), 0));
  for (int round = 0; round < kRounds; round++) {
    assign<<<kPoints / 256, 256>>>(points);
    recentre<<<1, kClusters>>>();
  }
  HIP_CHECK(hipDeviceSynchronize());

  for (int round = 0; round < kRounds; round++) {
    float2 total[kClusters] = {};
    float members[kClusters] = {};
    for (int i = 0; i < kPoints; i++) {
      int c = nearest(points[i], expected);
      total[c] += points[i];
      members[c]++;
    }
    for (int c = 0; c < kClusters; c++) expected[c] = total[c] / members[c];
  }
  int wrong = 0;
  for (int c = 0; c < kClusters; c++) wrong += centres[c] != expected[c];
  HIP_CHECK(hipFree(points));
  puts(wrong ? "FAILED" : "PASSED");
  return wrong != 0;
}
