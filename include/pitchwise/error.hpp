#pragma once

#include <cstddef>
#include <optional>
#include <pitchwise/export.hpp>
#include <stdexcept>
#include <string>

namespace pitchwise {

/// Why a call was refused. Later releases may add codes.
enum class ErrorCode {
  invalid_value,      ///< a null pointer, an unknown enum value, unequal shapes, ...
  invalid_pitch,      ///< rows or slices do not fit their pitch
  invalid_direction,  ///< an unknown hipMemcpyKind
  overflow,           ///< sizes or offsets that no address space holds
  overlap,            ///< a destination byte would be written twice
  not_supported,      ///< a valid request that Pitchwise cannot carry out
  out_of_memory,      ///< no room for an allocation, or for an overlapping copy's temporary
  out_of_bounds,      ///< an operand leaves its allocation, or lies in one that was freed
  invalid_state,      ///< not possible now: during a capture, in a host function, after fork()
  invalid_module,     ///< PTX that is malformed or unsupported, or machine code
  kernel_fault,       ///< a kernel has trapped, used a wild pointer or deadlocked
  driver_failure,     ///< a GPU's driver is missing, or has returned an error
};

/// What a refused call throws; it has written nothing.
/// what() names the operation, the field and the numbers; its wording may change.
class PITCHWISE_API Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message, std::optional<std::size_t> entry = {});

  [[nodiscard]] ErrorCode code() const noexcept { return code_; }
  /// The index of the entry at fault, if the call took a batch.
  [[nodiscard]] std::optional<std::size_t> entry() const noexcept { return entry_; }

 private:
  ErrorCode code_;
  std::optional<std::size_t> entry_;
};

}  // namespace pitchwise
