#pragma once

#include <pitchwise/descriptors.hpp>

#include "plan/region.hpp"

namespace pitchwise::api {

/// The folded region of a vendor's descriptor. Throws Error if it is invalid or not host memory.
plan::Region lower(detail::Layout layout, const void* descriptor);

}  // namespace pitchwise::api
