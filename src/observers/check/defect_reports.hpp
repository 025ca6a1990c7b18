// Words the findings about one launch's own threads: their races, barriers, and shared and local
// memory.
#pragma once

#include "observers/check/operation.hpp"

namespace pitchwise::check {

/// `shadow` is the allocation of a race in global memory, and may be null.
Finding finding_of(const base::Defect& defect, const QueueOrder& queue, const Operation& launch,
                   const AllocationShadow* shadow);
Kind kind_of(const base::Defect& defect);

/// As "st.global.f32 at fill.cu:12".
std::string instruction_at(const base::AccessSite& site);

}  // namespace pitchwise::check
