// The kernels of speed.cl, and a gather for bench/check. All take two inputs, an output and a size,
// so one runner serves them.
#define KERNEL extern "C" __global__ void

KERNEL empty(const float*, const float*, float*, int) {}

KERNEL saxpy(const float* x, const float* y, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 3 * x[i] + y[i];
}

KERNEL stencil(const float* in, const float*, float* out, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x < 1 || y < 1 || z < 1 || x >= n - 1 || y >= n - 1 || z >= n - 1) return;
  const int i = (z * n + y) * n + x;
  out[i] =
      in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n] - 6 * in[i];
}

KERNEL transpose(const float* in, const float*, float* out, int n) {
  __shared__ float tile[16][17];
  const int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * 16, top = blockIdx.y * 16;
  tile[y][x] = in[(top + y) * n + left + x];
  __syncthreads();
  out[(left + y) * n + top + x] = tile[x][y];
}

KERNEL product(const float* a, const float* b, float* out, int n) {
  __shared__ float left[16][16], right[16][16];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
  float sum = 0;
  for (int start = 0; start < n; start += 16) {
    left[y][x] = a[row * n + start + x];
    right[y][x] = b[(start + y) * n + column];
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  out[row * n + column] = sum;
}

KERNEL reduction(const float* in, const float*, float* out, int) {
  __shared__ float cells[256];
  const int i = threadIdx.x;
  cells[i] = in[blockIdx.x * blockDim.x + i];
  __syncthreads();
  for (int gap = blockDim.x / 2; gap > 0; gap /= 2) {
    if (i < gap) cells[i] += cells[i + gap];
    __syncthreads();
  }
  if (i == 0) out[blockIdx.x] = cells[0];
}

KERNEL gather(const float* table, const float* indices, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = table[static_cast<int>(indices[i])];
}

KERNEL histogram(const float* in, const float*, int* out, int n) {
  __shared__ int bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    __nvvm_atom_add_gen_i(&bins[(int)in[i]], 1);
  }
  __syncthreads();
  __nvvm_atom_add_gen_i(&out[threadIdx.x], bins[threadIdx.x]);
}

// What the toolkit's expf() and sinf() call.
extern "C" __device__ float __nv_expf(float);
extern "C" __device__ float __nv_sinf(float);

KERNEL waves(const float* a, const float* b, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = __nv_expf(a[i] / -8) * __nv_sinf(b[i]);
}

struct alignas(16) Body {
  float x, y, z, w;
};

KERNEL bodies(const Body* all, const float*, Body* out, int n) {
  __shared__ Body tile[128];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const Body own = all[i];
  Body sum = {};
  for (int start = 0; start < n; start += 128) {
    tile[threadIdx.x] = all[start + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < 128; ++j) {
      const float x = tile[j].x - own.x, y = tile[j].y - own.y, z = tile[j].z - own.z;
      const float inverse = __nvvm_rsqrt_approx_f(x * x + y * y + z * z + 1);  // rsqrtf()
      const float pull = tile[j].w * inverse * inverse * inverse;
      sum.x += x * pull;
      sum.y += y * pull;
      sum.z += z * pull;
    }
    __syncthreads();
  }
  out[i] = sum;
}
