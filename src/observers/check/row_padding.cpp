#include "observers/check/row_padding.hpp"

#include <fmt/format.h>

namespace pitchwise::check {

std::string describe_padding(const AllocationShadow& shadow, Address address) {
  const auto [width, pitch] = shadow.rows;
  const std::size_t offset = address - shadow.bounds.low;
  if (width == pitch || offset % pitch < width) return {};
  return fmt::format("row padding (row {}, column {}; rows have {} bytes, and the pitch is {})",
                     offset / pitch, offset % pitch, width, pitch);
}

bool ignores_pitch(AllocationShadow& shadow, const Box& source) {
  const auto [width, pitch] = shadow.rows;
  if (width == pitch || !source.contiguous()) return false;
  const Address row = source.start - ((source.start - shadow.bounds.low) % pitch);
  if (source.end() <= row + pitch) return false;
  const std::size_t last_column = (source.end() - shadow.bounds.low) % pitch;
  const std::size_t packed_size = (shadow.bounds.high - shadow.bounds.low) / pitch * width;
  const bool ends_within_row = last_column != 0 && last_column != width;
  return (ends_within_row || source.width == packed_size) &&
         !shadow.any_written({row + width, pitch - width});
}

}  // namespace pitchwise::check
