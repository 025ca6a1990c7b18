// A program whose time goes into compiling its kernels.
#include <thrust/device_vector.h>
#include <thrust/sort.h>

#include <algorithm>
#include <vector>

int main() {
  std::vector<int> host(10000);
  for (size_t i = 0; i < host.size(); ++i) host[i] = i * 7919 % 1000;
  thrust::device_vector<int> values(host.begin(), host.end());
  thrust::sort(values.begin(), values.end());
  std::vector<int> sorted(host.size());
  thrust::copy(values.begin(), values.end(), sorted.begin());
  std::sort(host.begin(), host.end());
  return sorted != host;
}
