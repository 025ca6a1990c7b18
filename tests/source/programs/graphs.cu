// Streams, events, host functions, graphs, and the ways to launch.
#include <cstring>

#include "expect.cuh"

template <class T>
__global__ void add(T* values, T amount) {
  values[threadIdx.x] += amount;
}

__global__ void reverse(int* values) {
  extern __shared__ int staged[];
  staged[threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}

void CUDART_CB double_first(void* values) { *static_cast<int*>(values) *= 2; }

void captured(int* values, cudaStream_t stream) {
  cudaStream_t side;
  cudaEvent_t event;
  OK(cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking));
  OK(cudaEventCreate(&event, cudaEventDisableTiming));
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  OK(cudaEventRecord(event, stream));
  OK(cudaStreamWaitEvent(side, event));
  add<<<1, 2, 0, stream>>>(values, 1);
  add<<<1, 2, 0, side>>>(values + 2, 10);
  OK(cudaEventRecord(event, side));
  OK(cudaStreamWaitEvent(stream, event));
  OK(cudaLaunchHostFunc(stream, double_first, values));
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  OK(cudaStreamEndCapture(stream, &graph));
  OK(cudaGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
  for (int i = 0; i < 2; ++i) OK(cudaGraphLaunch(executable, stream));
  finish();
  EXPECT(values[0] == 6 && values[1] == 2 && values[3] == 20);
  OK(cudaGraphExecDestroy(executable));
  OK(cudaGraphDestroy(graph));
  OK(cudaEventDestroy(event));
  OK(cudaStreamDestroy(side));
}

void built(int* values, cudaStream_t stream) {
  cudaGraph_t graph;
  cudaGraphNode_t fill, kernel;
  OK(cudaGraphCreate(&graph, 0));
  const cudaMemsetParams sevens = {values, 0, 7, 4, 4, 1};
  OK(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &sevens));
  int amount = 3;
  void* arguments[] = {&values, &amount};
  cudaKernelNodeParams launch = {(void*)add<int>, dim3(1), dim3(2), 0, arguments, nullptr};
  OK(cudaGraphAddKernelNode(&kernel, graph, &fill, 1, &launch));
  cudaKernelNodeParams shown;
  OK(cudaGraphKernelNodeGetParams(kernel, &shown));
  EXPECT(shown.func == launch.func && shown.blockDim.x == 2);

  cudaGraphExec_t executable;
  OK(cudaGraphInstantiate(&executable, graph));
  amount = 4;
  OK(cudaGraphExecKernelNodeSetParams(executable, kernel, &launch));
  OK(cudaGraphLaunch(executable, stream));
  finish();
  EXPECT(values[1] == 11 && values[2] == 7);
  OK(cudaGraphExecDestroy(executable));
  OK(cudaGraphDestroy(graph));
}

void configured(int* values) {
  OK(cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000));
  cudaFuncAttributes attributes;
  OK(cudaFuncGetAttributes(&attributes, reverse));
  EXPECT(attributes.maxDynamicSharedSizeBytes == 60000 && attributes.maxThreadsPerBlock == 1024);
  int grid = 0, block = 0;
  OK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, reverse, 0, 256));
  EXPECT(grid > 0 && block == 256);

  cudaLaunchConfig_t config = {dim3(1), dim3(4), 60000};
  OK(cudaLaunchKernelEx(&config, reverse, values));
  finish();
  EXPECT(values[0] == 7 && values[3] == 11);
}

int main() {
  cudaDeviceProp device;
  OK(cudaGetDeviceProperties(&device, 0));
  EXPECT(device.major == 8 && device.warpSize == 32 && device.memoryPoolsSupported == 1);
  EXPECT(device.sharedMemPerBlockOptin > 60000 && std::strlen(device.name) > 0);

  int* values = managed<int>(4);
  cudaStream_t stream;
  OK(cudaStreamCreate(&stream));
  captured(values, stream);
  built(values, stream);
  configured(values);
  OK(cudaStreamDestroy(stream));
  OK(cudaFree(values));
}
