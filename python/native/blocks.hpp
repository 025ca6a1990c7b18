// Copies of blocks that are picked by their numbers. _api.py describes them.
#pragma once

#include "errors.hpp"

namespace binding {

void copy_blocks(nb::handle dst, nb::handle src, nb::handle dst_index, nb::handle src_index,
                 std::ptrdiff_t axis, bool tables, bool skip_missing, nb::handle stream);

/// An `axis` of None numbers all elements of `array`.
void take(nb::handle array, nb::handle indices, nb::handle axis, nb::handle out, bool skip_missing,
          nb::handle stream);
void put(nb::handle array, nb::handle indices, nb::handle axis, nb::handle values,
         bool skip_missing, nb::handle stream);

}  // namespace binding
