// Thrust and CUB: sort, scan, reduce, select and histogram.
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <algorithm>
#include <cub/device/device_histogram.cuh>
#include <numeric>
#include <vector>

#include "../../source/programs/expect.cuh"

struct IsOdd {
  __host__ __device__ bool operator()(int value) const { return value % 2 != 0; }
};

std::vector<int> on_host(const thrust::device_vector<int>& values) {
  std::vector<int> copy(values.size());
  thrust::copy(values.begin(), values.end(), copy.begin());
  return copy;
}

int main() {
  std::vector<int> host(30000);
  for (size_t i = 0; i < host.size(); ++i) host[i] = i * 7919 % 1000;
  thrust::device_vector<int> values(host.begin(), host.end());
  EXPECT(thrust::reduce(values.begin(), values.end()) == 30 * 499500);

  thrust::device_vector<int> odd(values.size());
  odd.erase(thrust::copy_if(values.begin(), values.end(), odd.begin(), IsOdd()), odd.end());
  std::vector<int> wanted;
  std::copy_if(host.begin(), host.end(), std::back_inserter(wanted), IsOdd());
  EXPECT(on_host(odd) == wanted);

  thrust::device_vector<int> bins(10);
  thrust::device_vector<char> scratch;
  size_t bytes = 0;
  for (int pass = 0; pass < 2; ++pass) {
    scratch.resize(bytes);
    OK(cub::DeviceHistogram::HistogramEven(pass == 0 ? nullptr : scratch.data().get(), bytes,
                                           values.data().get(), bins.data().get(), 11, 0, 1000,
                                           30000));
  }
  EXPECT(on_host(bins) == std::vector<int>(10, 3000));

  thrust::sort(values.begin(), values.end());
  std::sort(host.begin(), host.end());
  EXPECT(on_host(values) == host);

  thrust::inclusive_scan(values.begin(), values.end(), values.begin());
  std::partial_sum(host.begin(), host.end(), host.begin());
  EXPECT(on_host(values) == host);
}
