#include "gpu/driver.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <cstdlib>

namespace bench::gpu {

DriverError::DriverError(const char* function, int result)
    : runtime_error(fmt::format("{} returned error {}", function, result)) {}

void* address_in_driver(const char* function) {
  const char* chosen = std::getenv("PITCHWISE_CUDA_DRIVER");
  static void* const library =
      dlopen(chosen != nullptr && *chosen != '\0' ? chosen : "libcuda.so.1", RTLD_NOW);
  void* address = library != nullptr ? dlsym(library, function) : nullptr;
  if (address == nullptr) throw std::runtime_error(fmt::format("the driver lacks {}", function));
  return address;
}

Gpu::Gpu(std::string_view name) : device(pitchwise::Device::open(name)) {
  void* context = nullptr;
  Function<CUstream_st*, void**>{"cuStreamGetCtx"}(handle, &context);
  Function<void*>{"cuCtxSetCurrent"}(context);
}

}  // namespace bench::gpu
