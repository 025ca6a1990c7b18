#include "gpu/driver.hpp"

#include <fmt/format.h>

#include "base/shared_library.hpp"

namespace bench::gpu {

DriverError::DriverError(const char* function, int result)
    : runtime_error(fmt::format("{} returned error {}", function, result)) {}

void* address_in_driver(const char* function) {
  static const pitchwise::base::SharedLibrary driver("libcuda.so.1", RTLD_NOW,
                                                     "PITCHWISE_CUDA_DRIVER");
  return driver.require(function);
}

Gpu::Gpu(std::string_view name) : device(pitchwise::Device::open(name)) {
  void* context = nullptr;
  Function<CUstream_st*, void**>{"cuStreamGetCtx"}(handle, &context);
  Function<void*>{"cuCtxSetCurrent"}(context);
}

}  // namespace bench::gpu
