// The functions of NVIDIA's device maths library that the host's C library has too. PTX calls them
// as external functions, such as __nv_expf.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pitchwise::ptx {

/// In LLVM's IR. It has no effect but its result.
struct MathFunction {
  std::string callee;
  const char* result;
  std::vector<const char*> parameters;
};

std::optional<MathFunction> math_function(std::string_view name);

}  // namespace pitchwise::ptx
