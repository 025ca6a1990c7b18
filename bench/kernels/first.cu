// The kernel of first.cl: a 5 x 5 filter with clamped edges, about 200 lines once it is PTX.
extern "C" __global__ void filter(const float* in, const float* weights, float* out, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
#pragma unroll
  for (int tap = 0; tap < 25; ++tap) {
    const int row = y + tap / 5 < n ? y + tap / 5 : n - 1;
    const int column = x + tap % 5 < n ? x + tap % 5 : n - 1;
    sum += weights[tap] * in[row * n + column];
  }
  out[y * n + x] = sum;
}
