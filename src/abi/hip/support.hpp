// What AMD's library exports beside its API: calls that hipcc emits, and that return no status.
#pragma once

#include <cstdint>

namespace pitchwise::abi::hip {

/// hipcc's programs register their machine code before main(), which has no way to fail. It is
/// dropped; launching it is what gets refused.
void* register_machine_code();
void drop_registration();

/// Conversions of the compiler's run-time library.
std::uint16_t float_to_half(float value);
float half_to_float(std::uint16_t bits);

/// -1 for a stream that is not live.
int stream_device_id(std::uintptr_t stream);

/// hiprtc has no code for "not supported".
inline constexpr int compiler_internal_error = 11;
const char* compiler_error_text(int code);

}  // namespace pitchwise::abi::hip
