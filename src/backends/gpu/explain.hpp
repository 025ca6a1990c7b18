#pragma once

#include <string>

#include "backends/gpu/choice.hpp"

namespace pitchwise::gpu {

/// For people: what would move each region of a plan whose entries all take one route, and why.
std::string explain(const plan::BatchPlan& plan, Route route, GpuOptions gpu_options);

}  // namespace pitchwise::gpu
