#include "gpu_api/cuda_call.hpp"

#include "backends/gpu/tuning.hpp"
#include "platform/gpu_host.hpp"

namespace pitchwise::gpu_api {
namespace {

plan::BatchPlan planned_from(const plan::RegionList& entries) {
  return plan::plan_batch(entries.size(), [&](std::size_t index) { return entries[index]; });
}

}  // namespace

CudaCall::CudaCall(gpu::StreamHandle stream)
    : gpu_options_(gpu::with_settings({})),
      card_(gpu::Card::in(gpu::context_of(stream))),
      in_context_(gpu::is_implicit(stream) ? std::nullopt
                                           : std::make_optional<gpu::InContext>(card_.context)),
      target_{card_, stream, gpu::capture_of(stream)},
      lease_(card_.staging_pool, stream, target_.graph),
      lookup_(card_),
      operands_(lookup_) {}

void CudaCall::copy(const plan::RegionRef& region, Forward forward) {
  if (region.width == 0) return;
  // Callers count on when the driver reads pageable memory, and on when it waits for it.
  if (lookup_.has_arrays() || !operands_[plan::Side::source] ||
      !operands_[plan::Side::destination]) {
    return forward();
  }
  submit(plan::plan_batch(1, [&](std::size_t) { return region; }), lookup_.memory_map(), &forward);
}

bool CudaCall::try_copy_spans(const plan::SpanArrays& spans, Forward forward) {
  check_batch(spans.count);
  const std::optional<plan::BatchPlan> planned = plan::try_plan_spans(spans);
  if (!planned) return false;
  std::optional<gpu::Route> route;
  try {
    route = bind_spans(spans, planned->stats);
  } catch (const Error&) {
    return false;
  }
  gpu::MemoryMap memory_map = lookup_.memory_map();
  memory_map.route_of_all = route;
  submit(*planned, memory_map, can_forward(*planned, spans.count) ? &forward : nullptr);
  return true;
}

// Most batches go from one allocation to another, and then the first entry settles all.
std::optional<gpu::Route> CudaCall::bind_spans(const plan::SpanArrays& spans,
                                               const plan::BatchStats& stats) {
  using enum plan::Side;
  std::optional<gpu::Route> first;
  bool are_alike = true;
  for (std::size_t index = 0; index < spans.count; ++index) {
    const plan::RegionRef span{spans.srcs[index], spans.dsts[index], spans.sizes[index], {}};
    if (span.width == 0 || operands_.hold(span.bounds(source), span.bounds(destination))) continue;
    operands_.bind(span);
    const gpu::Route route{lookup_.space_of(operands_[source]),
                           lookup_.space_of(operands_[destination])};
    if (!first) first = route;
    are_alike &= route == *first;
    if (operands_.hold(stats.sources, stats.destinations)) break;
  }
  return are_alike ? first : std::nullopt;
}

void CudaCall::check_batch(std::size_t count) const {
  if (gpu::is_legacy(target_.stream)) {
    base::fail(ErrorCode::invalid_value, "a batch cannot go on the legacy stream");
  }
  if (count == 0) base::fail(ErrorCode::invalid_value, "the batch has no entries");
}

// The driver's batch calls cannot be captured, and would not have the entries that were joined.
bool CudaCall::can_forward(const plan::BatchPlan& planned, std::size_t count) const {
  return target_.graph == nullptr && !planned.writes_a_source && planned.regions.size() == count;
}

bool CudaCall::leaves_to_driver(std::size_t early_bytes) const {
  return gpu_options_.engine == gpu::GpuOptions::Engine::driver ||
         (gpu_options_.engine == gpu::GpuOptions::Engine::automatic &&
          gpu_options_.prefers_overlap) ||
         early_bytes > gpu::tuning::most_staged_bytes;
}

void CudaCall::set_aside(const Lowered& entry, Rest& rest) const {
  if (entry.region.empty()) return;
  if (entry.with_array == nullptr) {
    return rest.linear.add(entry.region, entry.reads_now());
  }
  if (entry.reads_now() && target_.graph != nullptr) {
    runtime::refuse(runtime::Status::capture_unsupported,
                    "a copy with an array cannot be captured if it must read during the call");
  }
  const cuda::CUDA_MEMCPY3D_BATCH_OP& op = *entry.with_array;
  rest.with_arrays.add(op, rules::element_size_of(op, operands_));
}

void CudaCall::read_early_sources(Rest& rest) {
  const std::size_t size = rest.linear.staging_bytes();
  const plan::Address staging = lease_.take(gpu::MemorySpace::pinned, size);
  rest.memory_map.add({staging, staging + size, gpu::MemorySpace::pinned});
  plan::BatchPlan reads;
  rest.linear.stage(staging, [&](const plan::RegionRef& read) { reads.add(read); });
  gpu::copy_and_wait(reads, {}, rest.memory_map, gpu_options_, {card_, card_.side_stream},
                     platform::gpu_host_routines());
}

void CudaCall::submit(Rest& rest) {
  if (rest.linear.staging_bytes() > 0) read_early_sources(rest);
  const plan::BatchPlan planned = planned_from(rest.linear.regions());
  if (!rest.with_arrays.empty()) rest.with_arrays.submit(target_, true);
  submit(planned, rest.memory_map, nullptr);
}

void CudaCall::submit(const plan::BatchPlan& planned, const gpu::MemoryMap& memory_map,
                      const Forward* forward) {
  if (planned.writes_a_source) {
    return gpu::submit_through_temporary(planned, {}, memory_map, gpu_options_, target_);
  }
  const gpu::Job job(planned, {}, memory_map, gpu_options_);
  // So the driver also gets the caller's hints.
  if (forward != nullptr && !job.uses_kernel()) return (*forward)();
  job.submit(target_, lease_);
}

}  // namespace pitchwise::gpu_api
