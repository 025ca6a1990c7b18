#pragma once

#include <pitchwise/descriptors.hpp>

#include "runtime/batch.hpp"

namespace pitchwise::api {

/// The folded region of a vendor's descriptor. Throws Error if it is invalid or not host memory.
plan::Region lower(detail::Layout layout, const void* descriptor);

/// An array of descriptors whose operands may be on a device. Throws Error, naming the entry.
runtime::BatchBuilder lower_on_device(detail::Layout layout, const void* descriptors,
                                      std::size_t count, runtime::AllocationLookup& lookup);

}  // namespace pitchwise::api
