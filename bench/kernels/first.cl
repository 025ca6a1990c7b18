// The kernel of first.cu.
kernel void filter(global const float* in, global const float* weights, global float* out, int n) {
  const int x = get_global_id(0), y = get_global_id(1);
  float sum = 0;
#pragma unroll
  for (int tap = 0; tap < 25; ++tap) {
    const int row = y + tap / 5 < n ? y + tap / 5 : n - 1;
    const int column = x + tap % 5 < n ? x + tap % 5 : n - 1;
    sum += weights[tap] * in[row * n + column];
  }
  out[y * n + x] = sum;
}
