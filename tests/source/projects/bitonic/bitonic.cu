// Bitonic sort. Strides within a warp use shuffles.
__global__ static void merge_far(unsigned* keys, unsigned size, unsigned stride) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x, j = i ^ stride;
  if (j < i) return;
  unsigned low = min(keys[i], keys[j]), high = max(keys[i], keys[j]);
  keys[i] = i & size ? high : low;
  keys[j] = i & size ? low : high;
}

__global__ static void merge_near(unsigned* keys, unsigned size, unsigned stride) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x, key = keys[i];
  for (; stride; stride >>= 1) {
    unsigned other = __shfl_xor_sync(0xffffffff, key, stride);
    key = !(i & size) == !(i & stride) ? umin(key, other) : umax(key, other);
  }
  keys[i] = key;
}

extern "C" cudaError_t bitonic_sort(unsigned* keys, unsigned n) {
  for (unsigned size = 2; size <= n; size *= 2) {
    unsigned stride = size / 2;
    for (; stride >= 32; stride /= 2) merge_far<<<n / 128, 128>>>(keys, size, stride);
    merge_near<<<n / 128, 128>>>(keys, size, stride);
  }
  return cudaGetLastError();
}
