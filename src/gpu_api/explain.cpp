// explain_on_gpu(), which needs no driver.
#include "backends/gpu/explain.hpp"

#include "api/handles.hpp"
#include "api/plan_state.hpp"

namespace pitchwise {

namespace {

gpu::MemorySpace space_of(std::optional<Memory> memory) {
  if (!memory) return gpu::MemorySpace::pageable;
  switch (api::checked<Memory>(*memory, Memory::registered, "the memory")) {
    case Memory::device:
      return gpu::MemorySpace::device;
    case Memory::array:
      return gpu::MemorySpace::elsewhere;
    case Memory::managed:
      return gpu::MemorySpace::managed;
    default:
      return gpu::MemorySpace::pinned;
  }
}

}  // namespace

struct detail::PlanAccess {
  static const plan::BatchPlan& batch_of(const Plan& plan) { return plan.state_->batch; }
};

std::string explain_on_gpu(const Plan& plan, std::optional<Memory> from, std::optional<Memory> to,
                           const StreamOptions& options) {
  return base::for_operation("explain_on_gpu", [&] {
    return gpu::explain(detail::PlanAccess::batch_of(plan), {space_of(from), space_of(to)},
                        gpu::with_settings(api::gpu_options_of(options)));
  });
}

}  // namespace pitchwise
