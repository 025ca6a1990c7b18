#include "plan/pitched.hpp"

namespace pitchwise::plan {

void refuse_pitch(const char* limit_name, std::size_t limit, const char* offset_name,
                  std::size_t offset, const char* size_name, std::size_t size) {
  if (offset == 0) {
    base::fail(ErrorCode::invalid_pitch, "{} ({}) is less than {} ({})", limit_name, limit,
               size_name, size);
  }
  base::fail(ErrorCode::invalid_pitch, "{} ({}) is less than {} + {} ({} + {})", limit_name, limit,
             offset_name, size_name, offset, size);
}

void refuse_overflow(const PitchedEnd& end, const Extent& extent, const FieldNames& names) {
  base::fail(ErrorCode::overflow,
             "{} x {} x {} bytes from ({}, {}, {}) at {:#x}, with {} {} and {} {}, overflow the "
             "address space",
             extent.width, extent.height, extent.depth, end.x, end.y, end.z, end.base, names.pitch,
             end.pitch, names.slice_height, end.slice_height);
}

}  // namespace pitchwise::plan
