// What HIP's language has that CUDA's lacks.
#include <hip/hip_complex.h>
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

#include <atomic>
#include <complex>
#include <memory>
#include <type_traits>

#include "expect.cuh"

#if defined(__CUDACC__) || defined(__CUDA_ARCH__) || !defined(__HIP_PLATFORM_AMD__)
#error "this is HIP"
#endif

__managed__ float least = 100;
__managed__ unsigned long visits;
__constant__ float4 origin;

__host__ __device__ int side() {
#ifdef __HIP_DEVICE_COMPILE__
  return 1;
#else
  return 0;
#endif
}

template <class T, int Width>
__global__ void warps(T step) {
  HIP_DYNAMIC_SHARED(double, sums)
  const int lane = __lane_id();
  assert(warpSize == Width && side() == 1 && lane == hipThreadIdx_x % Width);
  T sum = step * lane;
  for (int delta = Width / 2; delta > 0; delta /= 2) sum += __shfl_down(sum, delta);
  if (lane == 0) sums[threadIdx.x / Width] = sum;
  cooperative_groups::this_thread_block().sync();
  assert(sums[0] == 496 * step && sums[1] == sums[0]);

  static_assert(std::is_same<decltype(__ballot(1)), unsigned long long>::value, "masks are wide");
  assert(__ballot(lane % 2) == 0xaaaaaaaa && __any(lane == 7) && !__all(lane != 7));
  if (lane < 4) assert(__activemask() == 15 && __shfl(lane, 3) == 3);
  __syncwarp();
  assert(__shfl_xor_sync(~0ull, lane, 1) == (lane ^ 1));
  assert(__half2float(__shfl_xor(__int2half_rn(lane), 2)) == (lane ^ 2));

  const float4 moved = 2 * origin + float4(lane) - make_float4(0, 0, 0, 1);
  assert(moved == float4(2 + lane, 4 + lane, 6 + lane, 7 + lane));
  atomicMin(&least, moved.y);
  atomicAdd(&visits, 1);
}

// AMD's limit is 64 KiB.
__global__ void pass_on(int* flags) {
  __shared__ int cells[15000];
  cells[threadIdx.x * 14999] = 7;
  __syncthreads();
  if (threadIdx.x == 0)
    __hip_atomic_store(flags, cells[14999], __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_AGENT);
  while (__atomic_load_n(flags, __ATOMIC_ACQUIRE) != 7) {
  }
  const hipComplex square = hipCmulf({0, 2}, {0, 2});
  assert(hipCreal(hipComplexFloatToDouble(hipCdivf(square, {0, 4}))) == 0 && hipCabsf(square) == 4);
}

int main() {
  int* flags = nullptr;
  OK(hipMalloc(&flags, sizeof(int)));
  OK(hipMemset(flags, 0, sizeof(int)));
  pass_on<<<1, 2, 5000>>>(flags);
  OK(hipFree(flags));

  const float4 value{1, 2, 3, 4};
  OK(hipMemcpyToSymbol(HIP_SYMBOL(origin), &value, sizeof(value)));
  hipLaunchKernelGGL(HIP_KERNEL_NAME(warps<double, 32>), dim3(2), dim3(64), 16, 0, 0.5);
  warps<int, 32><<<1, 64, 16>>>(3);
  OK(hipGetLastError());
  OK(hipDeviceSynchronize());
  EXPECT(side() == 0 && least == 4 && visits == 192);
}
