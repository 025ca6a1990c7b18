// Describes and draws the bytes of a finding, as rows and columns of their allocation.
#pragma once

#include <string>
#include <vector>

#include "observers/check/box.hpp"

namespace pitchwise::check {

/// Offsets count from `origin`. Without one, as for pageable memory, they count from the lower box.
std::string describe_bytes(const Box& box, std::optional<Address> origin);
/// The bytes that two overlapping boxes share.
std::string describe_shared(const Box& a, const Box& b, std::optional<Address> origin);

/// Lines that draw the first box as 'a', the second as 'b' and what they share as '#'. Empty if
/// both are contiguous.
std::vector<std::string> draw(const Box& a, const Box& b, std::optional<Address> origin);

}  // namespace pitchwise::check
