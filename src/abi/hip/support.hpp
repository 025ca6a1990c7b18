// What AMD's library exports beside its API: calls that hipcc emits, and that return no status.
#pragma once

#include <cstdint>

namespace pitchwise::abi::hip {

/// For textures and surfaces, which a program registers before main() with no way to fail.
void drop_registration();

/// Conversions of the compiler's run-time library.
std::uint16_t float_to_half(float value);
float half_to_float(std::uint16_t bits);

/// -1 for a stream that is not live.
int stream_device_id(std::uintptr_t stream);

}  // namespace pitchwise::abi::hip
