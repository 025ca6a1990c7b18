// Pitch arithmetic for all vendor descriptors, with its checks.
#pragma once

#include "base/error.hpp"
#include "plan/region.hpp"

namespace pitchwise::plan {

/// The size of a pitched copy: bytes in a row, rows in a slice, and slices. None is zero.
struct Extent {
  std::size_t width;
  std::size_t height;
  std::size_t depth;
};

/// What a descriptor calls the numbers of one end, for messages.
struct FieldNames {
  const char* pitch;
  const char* slice_height;
  const char* x;
  const char* y;
  const char* width;
  const char* height;
};

/// One end of a pitched copy. It starts at base + (z * slice_height + y) * pitch + x.
struct PitchedEnd {
  Address base;
  std::size_t x;
  std::size_t y;
  std::size_t z;
  std::size_t pitch;
  std::size_t slice_height;
};

/// Whether x + width must fit the pitch, and y + height the slice. If not, x and y only move the
/// start.
enum class Offsets : std::uint8_t { within_pitch, free };

/// One end after its checks, with the offsets added to its start.
struct Placed {
  Address start;
  std::ptrdiff_t pitch;
  std::ptrdiff_t slice_pitch;
};

[[noreturn]] void refuse_pitch(const char* limit_name, std::size_t limit, const char* offset_name,
                               std::size_t offset, const char* size_name, std::size_t size);
[[noreturn]] void refuse_overflow(const PitchedEnd& end, const Extent& extent,
                                  const FieldNames& names);

/// Throws Error if rows or slices do not fit their pitch, or the end leaves the address space.
inline Placed place(const PitchedEnd& end, const Extent& extent, Offsets offsets,
                    const FieldNames& names) {
  using base::Checked;
  // Checked first, since a default pitch that was derived from these sums may have wrapped.
  if (!(Checked(end.x) + extent.width).fits() || !(Checked(end.y) + extent.height).fits()) {
    refuse_overflow(end, extent, names);
  }
  const std::size_t x = offsets == Offsets::within_pitch ? end.x : 0;
  const std::size_t y = offsets == Offsets::within_pitch ? end.y : 0;
  if (end.pitch < x + extent.width) {
    refuse_pitch(names.pitch, end.pitch, names.x, x, names.width, extent.width);
  }
  if (end.slice_height < y + extent.height) {
    refuse_pitch(names.slice_height, end.slice_height, names.y, y, names.height, extent.height);
  }
  const Checked last_slice = Checked(end.z) + (extent.depth - 1);
  const Checked last_row = last_slice * end.slice_height + end.y + (extent.height - 1);
  if (!fits_after(end.base, last_row * end.pitch + end.x + extent.width)) {
    refuse_overflow(end, extent, names);
  }
  // A pitch that is never stepped over may wrap here; lower() leaves its axis out.
  return {.start = end.base + (((end.z * end.slice_height) + end.y) * end.pitch) + end.x,
          .pitch = static_cast<std::ptrdiff_t>(end.pitch),
          .slice_pitch = static_cast<std::ptrdiff_t>(end.pitch * end.slice_height)};
}

/// The folded region between two ends. Its destination satisfies nests().
inline Region lower(const Placed& src, const Placed& dst, const Extent& extent) {
  Region region(src.start, dst.start, extent.width);
  if (extent.height > 1) region.push({extent.height, src.pitch, dst.pitch});
  if (extent.depth > 1) region.push({extent.depth, src.slice_pitch, dst.slice_pitch});
  if (region.rank() > 0) region.fold();
  return region;
}

}  // namespace pitchwise::plan
