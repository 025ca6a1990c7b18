// Kernels whose threads keep in step.
#include "intrinsics.cuh"

KERNEL saxpy(unsigned count, float a, const float* x, float* y) {
  const unsigned i = global_index();
  if (i < count) y[i] += a * x[i];
}

KERNEL stride_over(unsigned count, int* values) {
  for (unsigned i = global_index(); i < count; i += gridDim.x * blockDim.x) values[i] += i;
}

KERNEL label_cells(int* cells) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  const unsigned z = blockIdx.z * blockDim.z + threadIdx.z;
  cells[(z * gridDim.y * blockDim.y + y) * gridDim.x * blockDim.x + x] += z << 16 | y << 8 | x;
}

KERNEL transpose(unsigned rows, unsigned columns, const int* in, int* out) {
  __shared__ int tile[32][33];
  const unsigned top = blockIdx.y * 32, left = blockIdx.x * 32, x = threadIdx.x;
  for (unsigned y = threadIdx.y; y < 32; y += blockDim.y) {
    if (top + y < rows && left + x < columns) tile[y][x] = in[(top + y) * columns + left + x];
  }
  __syncthreads();
  for (unsigned y = threadIdx.y; y < 32; y += blockDim.y) {
    if (left + y < columns && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
  }
}

KERNEL multiply(unsigned size, const float* a, const float* b, float* product) {
  __shared__ float left[16][16], right[16][16];
  const unsigned x = threadIdx.x, y = threadIdx.y;
  const unsigned row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
  float sum = 0;
  for (unsigned start = 0; start < size; start += 16) {
    left[y][x] = row < size && start + x < size ? a[row * size + start + x] : 0;
    right[y][x] = column < size && start + y < size ? b[(start + y) * size + column] : 0;
    __syncthreads();
    for (unsigned k = 0; k < 16; ++k) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  if (row < size && column < size) product[row * size + column] = sum;
}

KERNEL histogram(unsigned count, const int* values, int* totals) {
  __shared__ int bins[64];
  if (threadIdx.x < 64) bins[threadIdx.x] = 0;
  __syncthreads();
  for (unsigned i = global_index(); i < count; i += gridDim.x * blockDim.x) {
    atomic_add(&bins[values[i] & 63], 1);
  }
  __syncthreads();
  if (threadIdx.x < 64) atomic_add(&totals[threadIdx.x], bins[threadIdx.x]);
}

extern __shared__ int dynamic[];

// The static variable must not share its place with the dynamic ones.
KERNEL reverse_blocks(int* values) {
  __shared__ char bonus[3];
  if (threadIdx.x == 0) bonus[0] = 1, bonus[1] = 2, bonus[2] = 3;
  dynamic[threadIdx.x] = values[global_index()];
  __syncthreads();
  values[global_index()] = dynamic[blockDim.x - 1 - threadIdx.x] + bonus[threadIdx.x % 3];
}

KERNEL bitonic_sort(int* values) {
  const unsigned i = threadIdx.x;
  dynamic[i] = values[global_index()];
  for (unsigned run = 2; run <= blockDim.x; run *= 2) {
    for (unsigned gap = run / 2; gap > 0; gap /= 2) {
      __syncthreads();
      const unsigned other = i ^ gap;
      if (other < i) continue;
      const int low = dynamic[i], high = dynamic[other];
      if ((low > high) == ((i & run) == 0)) dynamic[i] = high, dynamic[other] = low;
    }
  }
  __syncthreads();
  values[global_index()] = dynamic[i];
}

// The loop's end comes from a vote, so all threads agree on it though it depends on data.
KERNEL spread_minimum(int* values) {
  const unsigned i = threadIdx.x;
  int own = values[global_index()];
  bool changed;
  do {
    dynamic[i] = own;
    __syncthreads();
    const int next = dynamic[(i + 1) % blockDim.x];
    changed = next < own;
    if (changed) own = next;
  } while (__nvvm_bar0_or(changed));
  values[global_index()] = own;
}

using Halves = _Float16 __attribute__((ext_vector_type(2)));

KERNEL small_floats(const float* in, float* out) {
  const unsigned i = global_index();
  const Halves pair = {_Float16(in[i]), _Float16(in[i] + 1)};
  const Halves square = pair * pair + Halves{1, 2};
  const __bf16 coarse = __bf16(in[i] + 1024);
  out[3 * i] = square.x < square.y ? square.x : square.y;
  out[3 * i + 1] = pair.x / _Float16(4) - pair.y;
  out[3 * i + 2] = coarse * __bf16(2.0F);
}
