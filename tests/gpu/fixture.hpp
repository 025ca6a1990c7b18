// The GPU back end beside a caller who uses the same driver.
#pragma once

#define PITCHWISE_WITHOUT_CUDA_H
#include <pitchwise/cuda.h>

#include "driver/driver.hpp"
#include "support/gpu.hpp"

namespace pitchwise::testing {

namespace cuda = vendor::cuda;

inline cuda::CUdeviceptr number_of(const void* pointer) {
  return reinterpret_cast<cuda::CUdeviceptr>(pointer);
}

/// The context is not reset between tests, since the back end would compile its kernels again.
class OnGpu : public Driver {
 protected:
  void SetUp() override {
    if (const auto obstacle = prepare_gpu()) GTEST_SKIP() << *obstacle;
    Driver::SetUp();
  }
  void TearDown() override {
    if (!IsSkipped()) {
      EXPECT_OK(synchronize());
    }
  }

  /// In place once the call returns, whichever stream reads it.
  Pointer on_device(const Bytes& bytes) const {
    Pointer memory = device_copy_of(bytes);
    EXPECT_OK(synchronize());
    return memory;
  }
};

/// A 1D batch that moves block i of one pool to a slot of another, so that no two entries join.
struct Spans {
  Spans(const void* from, void* to, std::size_t count, std::size_t size) : sizes(count, size) {
    for (std::size_t index = 0; index < count; ++index) {
      srcs.push_back(number_of(from) + (index * size));
      dsts.push_back(number_of(to) + ((count - 1 - index) * size));
    }
  }

  int submit(Handle stream) const {
    const cuda::CUmemcpyAttributes attributes{order, {}, {}, flags};
    const std::size_t first = 0;
    return pitchwise_cuMemcpyBatchAsync(dsts.data(), srcs.data(), sizes.data(), sizes.size(),
                                        &attributes, &first, 1, static_cast<CUstream_st*>(stream));
  }

  /// What the destination then holds.
  [[nodiscard]] Bytes result_of(const Bytes& source) const {
    Bytes result;
    for (std::size_t index = sizes.size(); index-- > 0;) {
      result.insert(result.end(), &source[index * sizes[0]], &source[index * sizes[0]] + sizes[0]);
    }
    return result;
  }

  std::vector<cuda::CUdeviceptr> dsts;
  std::vector<cuda::CUdeviceptr> srcs;
  std::vector<std::size_t> sizes;
  cuda::CUmemcpySrcAccessOrder order = cuda::CU_MEMCPY_SRC_ACCESS_ORDER_STREAM;
  unsigned flags = 0;
};

}  // namespace pitchwise::testing
