// Kernels whose warps go their own ways. They have the parameters of speed.cu's.
#define KERNEL extern "C" __global__ void
#define INLINE static __device__ __attribute__((always_inline))

INLINE float sum_of_warp(float value) {
  for (int gap = 16; gap > 0; gap /= 2) value += __nvvm_shfl_sync_bfly_f32(~0U, value, gap, 31);
  return value;
}

KERNEL block_sum(const float* in, const float*, float* out, int) {
  __shared__ float cells[256];
  const int i = threadIdx.x;
  cells[i] = in[blockIdx.x * blockDim.x + i];
  __syncthreads();
  for (int gap = blockDim.x / 2; gap >= 32; gap /= 2) {
    if (i < gap) cells[i] += cells[i + gap];
    __syncthreads();
  }
  if (i >= 32) return;
  const float sum = sum_of_warp(cells[i]);
  if (i == 0) out[blockIdx.x] = sum;
}

INLINE float scan_of_warp(float value) {
  for (int gap = 1; gap < 32; gap *= 2) {
    const float before = __nvvm_shfl_sync_up_f32(~0U, value, gap, 0);
    if (threadIdx.x % 32 >= gap) value += before;
  }
  return value;
}

// Each block waits for the total up to the one before, and takes it away for the next launch.
// `totals` holds each plus 1, and starts as zeros.
KERNEL look_back_scan(const float* in, volatile float* totals, float* out, int) {
  __shared__ float of_warps[8], before_block;
  const int i = blockIdx.x * blockDim.x + threadIdx.x, warp = threadIdx.x / 32;
  const float own = scan_of_warp(in[i]);
  if (threadIdx.x % 32 == 31) of_warps[warp] = own;
  __syncthreads();
  if (warp == 0) {
    const float sum = scan_of_warp(threadIdx.x < 8 ? of_warps[threadIdx.x] : 0);
    if (threadIdx.x < 8) of_warps[threadIdx.x] = sum;
    if (threadIdx.x == 7) {
      float before = 1;
      if (blockIdx.x > 0) {
        while ((before = totals[blockIdx.x - 1]) == 0) {
        }
        totals[blockIdx.x - 1] = 0;
      }
      totals[blockIdx.x] = before + sum;
      before_block = before - 1;
    }
  }
  __syncthreads();
  out[i] = before_block + (warp > 0 ? of_warps[warp - 1] : 0) + own;
}

// A warp for each row of 256.
KERNEL softmax(const float* in, const float*, float* out, int rows) {
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (row >= rows) return;
  const float* own = in + row * 256;
  float most = 0;
  for (int k = 0; k < 8; ++k) most = __builtin_fmaxf(most, own[32 * k + lane]);
  for (int gap = 16; gap > 0; gap /= 2)
    most = __builtin_fmaxf(most, __nvvm_shfl_sync_bfly_f32(~0U, most, gap, 31));
  float powers[8], sum = 0;
  for (int k = 0; k < 8; ++k)
    sum += powers[k] = __nvvm_ex2_approx_f((own[32 * k + lane] - most) * 1.442695f);
  sum = sum_of_warp(sum);
  for (int k = 0; k < 8; ++k) out[row * 256 + 32 * k + lane] = powers[k] / sum;
}
