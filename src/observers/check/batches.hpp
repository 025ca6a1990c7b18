// BatchCopy that get in their own way.
#pragma once

#include "observers/check/atlas.hpp"
#include "observers/check/reports.hpp"

namespace pitchwise::check {

/// Reports a single copy whose ends share a byte.
void check_ends(const Lane& lane, const Operation& copy, const Actors& actors, Reports& reports);

/// Reports the first entry of a batch that depends on itself or on an earlier one.
void check_entries(const plan::RegionList& entries, CallSite site, Time time, const Atlas& atlas,
                   Actors& actors, Reports& reports);

}  // namespace pitchwise::check
