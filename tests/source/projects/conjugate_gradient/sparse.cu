#include "sparse.cuh"

__device__ double total;

__host__ __device__ double Csr::row_times(int row, const double* x) const {
  double sum = 0;
  for (int i = start[row]; i < start[row + 1]; i++) sum += value[i] * x[column[i]];
  return sum;
}

__global__ void dot(const double* a, const double* b) {
  atomicAdd(&total, a[threadIdx.x] * b[threadIdx.x]);
}
