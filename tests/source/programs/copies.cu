// Pitched, 3D, array, batched and symbol copies.
#include <cuda_runtime.h>

#include <numeric>
#include <vector>

#include "expect.cuh"

__constant__ int weights[3];
__device__ int total = 5;

__global__ void weigh(cudaPitchedPtr volume, dim3 size) {
  char* slice = static_cast<char*>(volume.ptr) + blockIdx.x * volume.pitch * size.y;
  int* row = reinterpret_cast<int*>(slice + threadIdx.y * volume.pitch);
  row[threadIdx.x] *= weights[blockIdx.x];
  atomicAdd(&total, 1);
}

void volume() {
  const dim3 size(5, 4, 3);
  std::vector<int> in(60), out(60);
  std::iota(in.begin(), in.end(), 0);
  const int factors[] = {2, 3, 4};
  OK(cudaMemcpyToSymbol(weights, factors, sizeof(factors)));

  cudaMemcpy3DParms copy = {};
  copy.extent = make_cudaExtent(size.x * sizeof(int), size.y, size.z);
  OK(cudaMalloc3D(&copy.dstPtr, copy.extent));
  copy.srcPtr = make_cudaPitchedPtr(in.data(), copy.extent.width, size.x, size.y);
  copy.kind = cudaMemcpyHostToDevice;
  OK(cudaMemcpy3D(&copy));
  weigh<<<size.z, dim3(size.x, size.y)>>>(copy.dstPtr, size);
  OK(cudaMemcpy2D(out.data(), 20, copy.dstPtr.ptr, copy.dstPtr.pitch, 20, 12,
                  cudaMemcpyDeviceToHost));
  for (int i = 0; i < 60; ++i) EXPECT(out[i] == i * factors[i / 20]);

  int counted = 0;
  size_t bytes = 0;
  OK(cudaMemcpyFromSymbol(&counted, total, sizeof(int)));
  OK(cudaGetSymbolSize(&bytes, weights));
  EXPECT(counted == 65 && bytes == 12);
  OK(cudaMemcpyFromSymbol(&counted, weights, sizeof(int), 8));
  EXPECT(counted == 4);
  OK(cudaFree(copy.dstPtr.ptr));
}

void array() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<uchar4>();
  EXPECT(format.x == 8 && format.w == 8 && format.f == cudaChannelFormatKindUnsigned);
  EXPECT(cudaCreateChannelDesc<float>().y == 0);
  cudaArray_t image = nullptr;
  OK(cudaMallocArray(&image, &format, 2, 2));
  const int in[] = {1, 2, 3, 4};
  int column[2] = {};
  OK(cudaMemcpy2DToArray(image, 0, 0, in, 8, 8, 2, cudaMemcpyHostToDevice));
  OK(cudaMemcpy2DFromArray(column, 4, image, 4, 0, 4, 2, cudaMemcpyDeviceToHost));
  EXPECT(column[0] == 2 && column[1] == 4);
  OK(cudaFreeArray(image));
}

void batch() {
  cudaStream_t stream;
  OK(cudaStreamCreate(&stream));
  int* pinned = nullptr;
  int* pooled = nullptr;
  OK(cudaMallocHost(&pinned, 8 * sizeof(int)));
  OK(cudaMallocAsync(&pooled, 4 * sizeof(int), stream));
  std::iota(pinned, pinned + 8, 0);

  cudaMemcpy3DBatchOp every_other = {};
  every_other.src.type = every_other.dst.type = cudaMemcpyOperandTypePointer;
  every_other.src.op.ptr.ptr = pinned;
  every_other.src.op.ptr.rowLength = 8;
  every_other.dst.op.ptr.ptr = pooled;
  every_other.extent = make_cudaExtent(4, 4, 1);
  every_other.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
#if CUDART_VERSION < 13000
  size_t failed = 0;
  OK(cudaMemcpy3DBatchAsync(1, &every_other, &failed, 0, stream));
#endif
  OK(cudaMemcpyAsync(pinned, pooled, 4 * sizeof(int), cudaMemcpyDefault, stream));
  OK(cudaFreeAsync(pooled, stream));
  OK(cudaStreamSynchronize(stream));
  EXPECT(pinned[1] == 2 && pinned[3] == 6);

  cudaPointerAttributes attributes;
  OK(cudaPointerGetAttributes(&attributes, pinned));
  EXPECT(attributes.type == cudaMemoryTypeHost && attributes.hostPointer == pinned);
  OK(cudaPointerGetAttributes(&attributes, &stream));
  EXPECT(attributes.type == cudaMemoryTypeUnregistered);
  OK(cudaFreeHost(pinned));
  OK(cudaStreamDestroy(stream));
}

int main() {
  volume();
  array();
  batch();

  // A reset gives variables their first values again.
  OK(cudaDeviceReset());
  int counted = 0;
  OK(cudaMemcpyFromSymbol(&counted, total, sizeof(int)));
  EXPECT(counted == 5);
}
