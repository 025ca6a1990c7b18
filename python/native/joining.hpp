// Many arrays, side by side in one.
#pragma once

#include "errors.hpp"

namespace binding {

/// As NumPy's functions of these names, with `out`. An `axis` of None flattens the arrays.
void stack(nb::handle arrays, std::ptrdiff_t axis, nb::handle out, nb::handle stream);
void concatenate(nb::handle arrays, nb::handle axis, nb::handle out, nb::handle stream);

}  // namespace binding
