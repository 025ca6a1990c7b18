// Lists of block numbers.
#pragma once

#include <vector>

#include "errors.hpp"

namespace binding {

/// Reads integers from an array of one axis on the host, or from any iterable. Raises unless each
/// is at least 0 and less than `blocks`.
std::vector<std::size_t> read_indices(nb::handle object, Name name, std::size_t blocks);

/// The positions of the indices, from that of the least to that of the greatest. Raises if two are
/// equal.
std::vector<std::size_t> ascending(const std::vector<std::size_t>& indices, Name name,
                                   std::size_t blocks);

}  // namespace binding
