// The runtime and the driver in one program, on the primary context.
#include <cuda.h>

#include "expect.cuh"

__global__ void number(int* values) { values[threadIdx.x] = threadIdx.x; }

int main() {
  OK(cudaFree(nullptr));

  // The driver needs no cuInit now, and giving the context back does not end it.
  CUcontext current = nullptr, primary = nullptr;
  OK(cuCtxGetCurrent(&current));
  OK(cuDevicePrimaryCtxRetain(&primary, 0));
  EXPECT(current == primary);
  OK(cuDevicePrimaryCtxRelease(0));
  OK(cuCtxSynchronize());
  OK(cudaDeviceReset());
  OK(cudaSetDevice(0));
  OK(cuCtxSynchronize());

  int* device = nullptr;
  OK(cudaMalloc(&device, 16 * sizeof(int)));
  cudaStream_t producer, consumer;
  OK(cudaStreamCreate(&producer));
  OK(cudaStreamCreate(&consumer));
  CUdeviceptr flag = 0;
  OK(cuMemAlloc(&flag, 4));
  OK(cuMemsetD32(flag, 0, 1));
  int* column = nullptr;
  OK(cudaMallocHost(&column, 4 * sizeof(int)));

  CUstreamBatchMemOpParams wait = {};
  wait.waitValue.operation = CU_STREAM_MEM_OP_WAIT_VALUE_32;
  wait.waitValue.address = flag;
  wait.waitValue.value = 1;
  wait.waitValue.flags = CU_STREAM_WAIT_VALUE_EQ;
  OK(cuStreamBatchMemOp(consumer, 1, &wait, 0));
  CUDA_MEMCPY2D copy = {};
  copy.srcMemoryType = CU_MEMORYTYPE_DEVICE;
  copy.srcDevice = reinterpret_cast<CUdeviceptr>(device);
  copy.srcXInBytes = copy.dstPitch = copy.WidthInBytes = copy.Height = 4;
  copy.srcPitch = 16;
  copy.dstMemoryType = CU_MEMORYTYPE_HOST;
  copy.dstHost = column;
  OK(cuMemcpy2DAsync(&copy, consumer));

  void* address = nullptr;
  OK(cudaGetDriverEntryPointByVersion("cuStreamWriteValue32", &address, 12000, cudaEnableDefault));
  number<<<1, 16, 0, producer>>>(device);
  OK(reinterpret_cast<decltype(&cuStreamWriteValue32)>(address)(producer, flag, 1, 0));
  finish();
  EXPECT(column[0] == 1 && column[3] == 13);

  OK(cudaFreeHost(column));
  OK(cuMemFree(flag));
  OK(cudaFree(device));
}
