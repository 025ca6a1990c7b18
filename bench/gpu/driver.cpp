#include "gpu/driver.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "harness/shared_library.hpp"

namespace bench::gpu {

DriverError::DriverError(const char* function, int result)
    : runtime_error(fmt::format("{} returned error {}", function, result)) {}

void* address_in_driver(const char* function) {
  const char* chosen = std::getenv("PITCHWISE_CUDA_DRIVER");
  static const SharedLibrary driver(chosen != nullptr && *chosen != '\0' ? chosen : "libcuda.so.1");
  return driver.function(function);
}

Gpu::Gpu(std::string_view name) : device(pitchwise::Device::open(name)) {
  void* context = nullptr;
  Function<CUstream_st*, void**>{"cuStreamGetCtx"}(handle, &context);
  Function<void*>{"cuCtxSetCurrent"}(context);
}

}  // namespace bench::gpu
