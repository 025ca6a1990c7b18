#include "abi/hip/support.hpp"

#include <bit>

#include "abi/common/streams.hpp"

namespace pitchwise::abi::hip {

void drop_registration() {}

std::uint16_t float_to_half(float value) {
  return std::bit_cast<std::uint16_t>(static_cast<_Float16>(value));
}

float half_to_float(std::uint16_t bits) {
  return static_cast<float>(std::bit_cast<_Float16>(bits));
}

int stream_device_id(std::uintptr_t stream) {
  static constexpr Entry entry{"hipGetStreamDeviceId", hip7_dialect, EntryKind::normal, false,
                               false};
  int device = -1;
  run_entry(entry, [&](Status&) { get_stream_device(stream, &device); });
  return device;
}

}  // namespace pitchwise::abi::hip
