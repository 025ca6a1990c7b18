// A plug-in that counts bytes, four at a time, in bins private to each block.
__device__ unsigned bins[256];

__global__ void count(const uchar4* words, size_t n) {
  __shared__ unsigned local[256];
  local[threadIdx.x] = 0;
  __syncthreads();
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {
    uchar4 word = words[i];
    atomicAdd(&local[word.x], 1);
    atomicAdd(&local[word.y], 1);
    atomicAdd_block(&local[word.z], 1);
    atomicAdd_block(&local[word.w], 1);
  }
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], local[threadIdx.x]);
}

extern "C" __attribute__((visibility("default"))) int histogram(const void* bytes, size_t size,
                                                                unsigned* out) {
  uchar4* words;
  void* address;
  if (cudaMalloc(&words, size)) return 1;
  cudaGetSymbolAddress(&address, bins);
  cudaMemset(address, 0, sizeof bins);
  cudaMemcpy(words, bytes, size, cudaMemcpyHostToDevice);
  count<<<6, 256>>>(words, size / 4);
  cudaMemcpyFromSymbol(out, bins, sizeof bins);
  cudaFree(words);
  return cudaGetLastError();
}
