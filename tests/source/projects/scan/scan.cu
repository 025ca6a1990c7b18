// A recursive inclusive scan for any type and operator.
#include <algorithm>
#include <iostream>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <vector>

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

template <class T>
auto allocate(std::size_t count) {
  T* p = nullptr;
  check(cudaMalloc(&p, count * sizeof(T)));
  return std::unique_ptr<T[], decltype(&cudaFree)>(p, cudaFree);
}

struct Larger {
  template <class T>
  __host__ __device__ T operator()(T a, T b) const {
    return std::max(a, b);
  }
};

template <class T, class Op>
__global__ void scan_blocks(T* data, T* totals, int n, Op op) {
  extern __shared__ __align__(16) unsigned char storage[];
  T* tile = reinterpret_cast<T*>(storage);
  const int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  T value = i < n ? data[i] : T{};
  for (unsigned d = 1; d < blockDim.x; d *= 2) {
    tile[t] = value;
    __syncthreads();
    if (threadIdx.x >= d) value = op(tile[t - d], value);
    __syncthreads();
  }
  if (i < n) data[i] = value;
  if (threadIdx.x == blockDim.x - 1) totals[blockIdx.x] = value;
}

template <class T, class Op>
__global__ void carry(T* data, const T* totals, int n, Op op) {
  if (int i = (blockIdx.x + 1) * blockDim.x + threadIdx.x; i < n)
    data[i] = op(totals[blockIdx.x], data[i]);
}

template <int Block = 64, class T, class Op>
void scan(T* data, int n, Op op) {
  const int blocks = (n + Block - 1) / Block;
  auto totals = allocate<T>(blocks);
  scan_blocks<<<blocks, Block, Block * sizeof(T)>>>(data, totals.get(), n, op);
  if (blocks > 1) {
    scan(totals.get(), blocks, op);
    carry<<<blocks - 1, Block>>>(data, totals.get(), n, op);
  }
  check(cudaDeviceSynchronize());
}

template <class T, class Op>
bool test(int n, Op op) {
  std::vector<T> values(n), result(n);
  std::generate(values.begin(), values.end(), [i = 0]() mutable { return T(++i * 7919 % 10007); });
  auto device = allocate<T>(n);
  check(cudaMemcpy(device.get(), values.data(), n * sizeof(T), cudaMemcpyHostToDevice));
  scan(device.get(), n, op);
  check(cudaMemcpy(result.data(), device.get(), n * sizeof(T), cudaMemcpyDeviceToHost));
  std::partial_sum(values.begin(), values.end(), values.begin(), op);
  return result == values;
}

int main() {
  const bool ok = test<long long>(5000, std::plus<>{}) && test<float>(777, Larger{});
  std::cout << (ok ? "PASSED" : "FAILED") << std::endl;
  return !ok;
}
