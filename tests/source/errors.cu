// Calls that fail, and the last error. The checker would rightly report them.
#include <cstring>
#include <thread>

#include "programs/expect.cuh"

extern __device__ int defined_nowhere(int);
__device__ int variable;

__global__ void fine() {}
__global__ void refused() { variable = defined_nowhere(variable); }
__global__ void wild(int* pointer) { *pointer = 1; }

int main() {
  fine<<<1, 2000>>>();
  std::thread([] { OK(cudaGetLastError()); }).join();
  OK(cudaDeviceSynchronize());
  EXPECT(cudaPeekAtLastError() == cudaErrorInvalidConfiguration);
  EXPECT(!std::strcmp(cudaGetErrorName(cudaGetLastError()), "cudaErrorInvalidConfiguration"));
  OK(cudaGetLastError());

  int two[2] = {};
  void* pointer = two;
  EXPECT(cudaMemcpyToSymbol(two, two, 4) == cudaErrorInvalidSymbol);
  EXPECT(cudaMemcpyToSymbol(variable, two, 8) == cudaErrorInvalidValue);
  EXPECT(cudaMemcpyToSymbol(variable, two, 4, 0, cudaMemcpyDeviceToHost) ==
         cudaErrorInvalidMemcpyDirection);
  EXPECT(cudaMalloc(&pointer, size_t{1} << 60) == cudaErrorMemoryAllocation);
  EXPECT(cudaSetDevice(1) == cudaErrorInvalidDevice);
  EXPECT(cudaLaunchKernel((void*)two, 1, 1, nullptr) == cudaErrorInvalidDeviceFunction);
  OK(cudaMalloc(&pointer, 0));
  EXPECT(pointer == nullptr);
  OK(cudaFree(nullptr));
  OK(cudaFreeHost(nullptr));

  refused<<<1, 1>>>();
  EXPECT(cudaGetLastError() == cudaErrorInvalidPtx);
  fine<<<1, 1>>>();
  finish();

  wild<<<1, 1>>>(nullptr);
  EXPECT(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
  EXPECT(cudaMalloc(&pointer, 4) == cudaErrorIllegalAddress);
}
