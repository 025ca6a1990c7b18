#pragma once

#include "kernels/forms/form.hpp"

namespace pitchwise::testing {

inline constexpr unsigned case_count = 2048;

/// Pairs of edge values, then seeded random ones, then runs in which neighbouring threads agree.
const std::vector<Case>& cases_for(const std::vector<Type>& operands);

}  // namespace pitchwise::testing
