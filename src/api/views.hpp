// Checking views and lowering them to regions.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <pitchwise/copy.hpp>
#include <string>

#include "plan/region.hpp"

namespace pitchwise::api {

/// The folded region of a copy. Throws Error if the copy is invalid.
plan::Region lower(const Copy& ends);

/// The same for a fill; the source mirrors the destination.
plan::Region lower_fill(const View& to, const void* value, std::size_t size);

/// All of a view that is not empty, as a source alone. Throws Error if its address is invalid.
plan::Region lower_source(const View& from);

/// From a view's first byte to past its last; equal for an empty view.
plan::Bounds bounds_of(const View& view);

/// As "(1080, 1920)".
template <class T>
[[gnu::cold]] std::string show(const PerAxis<T>& values) {
  return fmt::format("({})", fmt::join(values, ", "));
}

}  // namespace pitchwise::api
