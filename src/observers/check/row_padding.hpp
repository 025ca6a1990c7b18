// The bytes between the end of a row and the start of the next, in memory that a vendor's call has
// allocated by rows.
#pragma once

#include "observers/check/allocation_shadow.hpp"

namespace pitchwise::check {

/// If an address of the allocation lies in padding: as "row padding (row 1, column 1680; rows have
/// 1664 bytes, and the pitch is 2048)". Otherwise empty.
std::string describe_padding(const AllocationShadow& shadow, Address address);

/// Whether a copy seems to take the rows for packed: it reads one run across padding that nothing
/// has written, and ends within a row or has just the size of all rows without padding.
bool ignores_pitch(AllocationShadow& shadow, const Box& source);

}  // namespace pitchwise::check
