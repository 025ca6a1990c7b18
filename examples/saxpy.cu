// y = 2x + y, with the upload on a stream of its own. Try: pitchwise check saxpy.cu
#include <cstdio>

__global__ void saxpy(int n, float a, const float* x, float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

int main() {
  const int n = 1000;
  float *host, *x, *y;
  cudaMallocHost(&host, n * sizeof(float));
  cudaMalloc(&x, n * sizeof(float));
  cudaMalloc(&y, n * sizeof(float));
  for (int i = 0; i < n; ++i) host[i] = i;
  cudaMemcpy(y, host, n * sizeof(float), cudaMemcpyHostToDevice);

  cudaStream_t upload, compute;
  cudaStreamCreate(&upload);
  cudaStreamCreate(&compute);
  cudaMemcpyAsync(x, host, n * sizeof(float), cudaMemcpyHostToDevice, upload);
  cudaStreamSynchronize(upload);
  saxpy<<<(n + 255) / 256, 256, 0, compute>>>(n, 2, x, y);

  cudaMemcpy(host, y, n * sizeof(float), cudaMemcpyDeviceToHost);
  std::printf("y[999] = %g\n", host[999]);
  cudaStreamDestroy(upload);
  cudaStreamDestroy(compute);
  cudaFree(x);
  cudaFree(y);
  cudaFreeHost(host);
}
