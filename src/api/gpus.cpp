#include "api/gpus.hpp"

#include <map>

#include "api/devices.hpp"
#include "api/handles.hpp"
#include "api/plan_state.hpp"
#include "backends/gpu/explain.hpp"
#include "cpu/engine.hpp"

namespace pitchwise {
namespace api {
namespace {

struct Gpu {
  explicit Gpu(gpu::Card& card)
      : backend(card, cpu_routines()), device(backend, card.ordinal, backend.memory().size) {}

  gpu::Backend backend;
  runtime::Device device;
  std::shared_ptr<runtime::Context> context = std::make_shared<runtime::Context>(device);
};

}  // namespace

const std::shared_ptr<runtime::Context>& gpu_in(gpu::ContextHandle handle) {
  static auto* const gpus = new std::map<const gpu::Card*, Gpu>;
  gpu::with_settings({});  // checks them
  gpu::Card& card = gpu::Card::in(handle);
  return gpus->try_emplace(&card, card).first->second.context;
}

gpu::Backend* gpu_of(const runtime::Context& context) {
  runtime::Backend& backend = context.device.backend();
  return backend.on_gpu() ? &static_cast<gpu::Backend&>(backend) : nullptr;
}

gpu::Host cpu_routines() { return {copy_on_host, cpu::fill}; }

}  // namespace api

namespace {

gpu::Place place_of(std::optional<Memory> memory) {
  if (!memory) return gpu::Place::pageable;
  switch (api::checked<Memory>(*memory, Memory::registered, "the memory")) {
    case Memory::device:
      return gpu::Place::device;
    case Memory::array:
      return gpu::Place::elsewhere;
    case Memory::managed:
      return gpu::Place::managed;
    default:
      return gpu::Place::pinned;
  }
}

}  // namespace

struct detail::PlanAccess {
  static const plan::BatchPlan& batch_of(const Plan& plan) { return plan.state_->batch; }
};

std::string explain_on_gpu(const Plan& plan, std::optional<Memory> from, std::optional<Memory> to,
                           const StreamOptions& options) {
  return base::for_operation("explain_on_gpu", [&] {
    return gpu::explain(detail::PlanAccess::batch_of(plan), {place_of(from), place_of(to)},
                        gpu::with_settings(api::steering_of(options)));
  });
}

}  // namespace pitchwise
