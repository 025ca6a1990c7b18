// What this layer throws.
#pragma once

#include <cstdint>

#include "base/error.hpp"

namespace pitchwise::ptx {

enum class Cause : std::uint8_t {
  // When a module is loaded.
  invalid_ptx,   ///< malformed, unsupported or past a limit
  newer_ptx,     ///< a .version that is not known yet
  machine_code,  ///< a cubin, a fat binary or a code object
  no_compiler,   ///< LLVM cannot be loaded
  // While a kernel runs.
  illegal_address,
  illegal_instruction,  ///< an operand that the ISA forbids, such as barrier 16
  invalid_call,         ///< through a pointer to no function
  invalid_texture,      ///< a handle of no live texture or surface object
  outside_surface,
  invalid_free,
  stack_overflow,
  failed_assertion,
  trap,
  deadlock,
};

class Failure : public Error {
 public:
  Failure(Cause cause, const std::string& message)
      : Error(code_of(cause), message), cause_(cause) {}

  [[nodiscard]] Cause cause() const { return cause_; }

 private:
  static ErrorCode code_of(Cause cause) {
    if (cause == Cause::no_compiler) return ErrorCode::not_supported;
    return cause < Cause::no_compiler ? ErrorCode::invalid_module : ErrorCode::kernel_fault;
  }

  Cause cause_;
};

}  // namespace pitchwise::ptx
