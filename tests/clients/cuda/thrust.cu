// Thrust and CUB: sorts, scans, reductions, selections, merges and a histogram.
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/merge.h>
#include <thrust/partition.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>
#include <thrust/unique.h>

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

// Too wide to share a word with its tile's status, so a scan passes it on behind a fence.
struct Wide {
  __host__ __device__ Wide operator+(const Wide& other) const {
    return {low + other.low, high + other.high};
  }

  long long low, high;
};

struct Descending {
  __host__ __device__ bool operator()(int a, int b) const { return a > b; }
};

// Each of 1,000 keys is there 30 times.
void with_keys(const thrust::device_vector<int>& sorted) {
  thrust::device_vector<int> keys(sorted.size()), sums(sorted.size());
  const auto ends = thrust::reduce_by_key(sorted.begin(), sorted.end(), sorted.begin(),
                                          keys.begin(), sums.begin());
  EXPECT(ends.first - keys.begin() == 1000 && sums[999] == 30 * 999);
  thrust::inclusive_scan_by_key(sorted.begin(), sorted.end(), sorted.begin(), sums.begin());
  EXPECT(sums[59] == 30);
  keys.erase(thrust::unique_copy(sorted.begin(), sorted.end(), keys.begin()), keys.end());
  EXPECT(keys.size() == 1000);
  EXPECT(
      thrust::set_difference(sorted.begin(), sorted.end(), keys.begin(), keys.end(), sums.begin()) -
          sums.begin() ==
      29000);

  thrust::device_vector<int> both(31000);
  thrust::merge(sorted.begin(), sorted.end(), keys.begin(), keys.end(), both.begin());
  EXPECT(both[30] == 0 && both[31] == 1);
  EXPECT(thrust::stable_partition(both.begin(), both.end(), IsOdd()) - both.begin() == 15500);
  thrust::sort(both.begin(), both.end(), Descending());
  EXPECT(both[30] == 999 && both[31] == 998);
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

  with_keys(values);

  thrust::device_vector<Wide> wide(10001, Wide{1, 2});
  thrust::inclusive_scan(wide.begin(), wide.end(), wide.begin());
  EXPECT(static_cast<Wide>(wide.back()).high == 20002);

  thrust::inclusive_scan(values.begin(), values.end(), values.begin());
  std::partial_sum(host.begin(), host.end(), host.begin());
  EXPECT(on_host(values) == host);
}
