#pragma once

#include <source_location>
#include <stdexcept>
#include <string>

namespace bench {

/// For CUDA's and OpenCL's codes, and for comparisons that give 0 when equal.
inline void check(int code, std::source_location where = std::source_location::current()) {
  if (code == 0) return;
  throw std::runtime_error("got " + std::to_string(code) + " in " + where.function_name() +
                           ", line " + std::to_string(where.line()));
}

}  // namespace bench
