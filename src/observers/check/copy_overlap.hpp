// Finds copies whose source and destination overlap, and batches with dependent entries.
#pragma once

#include "observers/check/reports.hpp"
#include "observers/check/shadow_memory.hpp"

namespace pitchwise::check {

/// Reports a single copy whose source and destination share a byte.
void check_copy_overlap(const QueueOrder& queue, const Operation& copy,
                        const AccessorTable& accessors, Reports& reports);

/// Reports the first entry of a batch that depends on itself or on an earlier one.
void check_batch_overlap(const plan::RegionList& entries, CallSite site, Time time,
                         const ShadowMemory& shadow_memory, AccessorTable& accessors,
                         Reports& reports);

}  // namespace pitchwise::check
