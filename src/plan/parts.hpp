// Cutting a region into smaller ones.
#pragma once

#include "base/function_ref.hpp"
#include "plan/region.hpp"

namespace pitchwise::plan {

using PartVisitor = base::FunctionRef<const RegionRef&>;

/// Visits two folded regions: the first `bytes` of each row, and the rest.
void cut_rows(const RegionRef& region, std::size_t bytes, PartVisitor visit);

/// The same for the two halves of an axis.
void cut_axis(const RegionRef& region, std::size_t axis, PartVisitor visit);

/// Visits parts of at most `most_bytes`, or of one element if that is larger. Rows are cut between
/// elements, and where possible at a multiple of 16 of them.
void for_parts(const RegionRef& region, std::size_t most_bytes, std::size_t element_size,
               PartVisitor visit);

}  // namespace pitchwise::plan
