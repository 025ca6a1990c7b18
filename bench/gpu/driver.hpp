// A GPU as the benchmark uses it: through Pitchwise, and through the driver that Pitchwise loaded.
#pragma once

#include <pitchwise/pitchwise.hpp>
#include <stdexcept>

struct CUstream_st;

namespace bench::gpu {

namespace cuda = pitchwise::vendor::cuda;

/// A call of the driver has failed.
struct DriverError : std::runtime_error {
  DriverError(const char* function, int result);
};

/// Throws if the driver lacks it.
void* address_in_driver(const char* function);

template <class... Parameters>
struct Function {
  /// Throws DriverError.
#ifdef __clang__
  [[clang::no_sanitize("function")]]  // the driver has its own names for these types
#endif
  void
  operator()(Parameters... arguments) const {
    const int result = reinterpret_cast<int (*)(Parameters...)>(address)(arguments...);
    if (result != 0) throw DriverError(name, result);
  }

  const char* name;
  void* address = address_in_driver(name);
};

struct Gpu {
  /// Leaves the GPU's context current on this thread.
  explicit Gpu(std::string_view name);

  pitchwise::Device device;
  /// All implementations work on this.
  pitchwise::Stream stream = device.stream();
  CUstream_st* handle = static_cast<CUstream_st*>(stream.native_handle());

  Function<cuda::CUdeviceptr, cuda::CUdeviceptr, std::size_t, CUstream_st*> copy{"cuMemcpyAsync"};
  Function<const cuda::CUDA_MEMCPY2D*, CUstream_st*> copy_2d{"cuMemcpy2DAsync_v2"};
  Function<const cuda::CUDA_MEMCPY3D*, CUstream_st*> copy_3d{"cuMemcpy3DAsync_v2"};
  // CUDA 12.8's forms, which later drivers keep.
  Function<const cuda::CUdeviceptr*, const cuda::CUdeviceptr*, const std::size_t*, std::size_t,
           const cuda::CUmemcpyAttributes*, const std::size_t*, std::size_t, std::size_t*,
           CUstream_st*>
      copy_batch{"cuMemcpyBatchAsync"};
  Function<std::size_t, const cuda::CUDA_MEMCPY3D_BATCH_OP*, std::size_t*, unsigned long long,
           CUstream_st*>
      copy_3d_batch{"cuMemcpy3DBatchAsync"};
};

inline cuda::CUdeviceptr number_of(const void* pointer) {
  return reinterpret_cast<cuda::CUdeviceptr>(pointer);
}

}  // namespace bench::gpu
