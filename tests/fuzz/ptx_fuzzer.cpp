// Any bytes give a program or a refusal: no crash, no hang, and no other exception.
#include <cstdint>
#include <cstdlib>

#include "ptx/program.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace pitchwise;
  try {
    const ptx::Program program({reinterpret_cast<const char*>(data), size});
    // The runtime copies arguments and allocates by these numbers.
    for (const base::KernelInfo& kernel : program.info().kernels) {
      if (kernel.parameter_bytes > base::max_parameter_bytes) std::abort();
      if (kernel.shared_bytes > base::max_shared_bytes) std::abort();
      for (const auto& [offset, bytes] : kernel.parameters) {
        if (offset > kernel.parameter_bytes || bytes > kernel.parameter_bytes - offset)
          std::abort();
      }
    }
    for (const base::VariableInfo& variable : program.info().variables) {
      if (variable.size == 0) std::abort();
    }
  } catch (const ptx::Failure& failure) {
    if (failure.code() != ErrorCode::invalid_module) std::abort();
  }
  return 0;
}
