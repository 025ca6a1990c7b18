#pragma once

constexpr int N = 200;

struct Csr {
  int start[N + 1], column[3 * N];
  double value[3 * N];
  __host__ __device__ double row_times(int row, const double* x) const;
};

extern __device__ double total;
__global__ void dot(const double* a, const double* b);
