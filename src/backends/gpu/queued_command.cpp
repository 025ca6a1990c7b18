#include "backends/gpu/queued_command.hpp"

#include "backends/gpu/memory_ops.hpp"
#include "backends/gpu/program.hpp"
#include "backends/gpu/reservation.hpp"
#include "runtime/memory.hpp"
#include "runtime/waiting.hpp"

namespace pitchwise::gpu {
namespace {

using namespace runtime;

template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

MemorySpace space_of(const Card& card, const AllocationRef& allocation) {
  if (!allocation) return MemorySpace::pageable;
  if (is_revoked(allocation)) {
    base::fail(ErrorCode::invalid_state, "{} has been handed back", describe(*allocation));
  }
  // The start of a reservation may not be mapped.
  if (allocation->reservation)
    return static_cast<const Reservation&>(*allocation->reservation).space();
  if (allocation->mappings) return MemorySpace::device;  // a drop-in's
  const std::optional<Range> range = card.range_at(allocation->start);
  return range ? range->space : MemorySpace::pageable;
}

BatchCopy as_batch(const Copy& copy) {
  const auto only = [&](std::size_t) { return copy.region.ref(); };
  return {.batch = std::make_shared<plan::BatchPlan>(plan::plan_batch(1, only)),
          .shift = {},
          .allocations = {copy.src, copy.dst},
          .gpu_options = copy.gpu_options};
}

bool touches_pageable(const BatchCopy& copies, const MemoryMap& memory_map) {
  if (const auto route = memory_map.route_of(*copies.batch, copies.shift)) {
    return route->has(MemorySpace::pageable);
  }
  bool any = false;
  memory_map.for_each(*copies.batch, copies.shift, [&](const plan::RegionRef&, Route route) {
    any |= route.has(MemorySpace::pageable);
  });
  return any;
}

// Each half may hand the driver a copy for each row, unless all stays with the kernel.
std::size_t commands_through_temporary(const BatchCopy& copies, const MemoryMap& memory_map) {
  const std::optional<Route> route = memory_map.route_of(*copies.batch, copies.shift);
  const bool for_kernel = route && route->kernels_reach() && !route->has(MemorySpace::pinned) &&
                          copies.gpu_options.engine != GpuOptions::Engine::driver &&
                          !copies.gpu_options.prefers_overlap;
  return 2 * (overhead_commands + (for_kernel ? 1 : copies.batch->stats.rows));
}

}  // namespace

MemoryMap memory_map_of(const Card& card, std::span<const AllocationRef> allocations) {
  std::vector<Range> ranges;
  for (const AllocationRef& allocation : allocations) {
    const MemorySpace space = space_of(card, allocation);
    if (space != MemorySpace::pageable)
      ranges.push_back({allocation->start, allocation->end(), space});
  }
  std::ranges::sort(ranges, {}, &Range::low);
  MemoryMap memory_map;
  for (const Range& range : ranges) memory_map.add(range);
  return memory_map;
}

QueuedCommand::QueuedCommand(Command&& command, Card& card) : command_(std::move(command)) {
  if (const auto* copy = std::get_if<Copy>(&command_)) command_ = as_batch(*copy);
  std::visit(Overloaded{[&](BatchCopy& copies) { prepare(copies, card); },
                        [&](Fill& fill) {
                          locate(fill.dst, card);
                          commands_ = overhead_commands;
                        },
                        [&](WaitValue& wait) { locate(wait.word.allocation, card); },
                        [&](WriteValue& write) {
                          locate(write.word.allocation, card);
                          // Most links carry no atomic updates.
                          needs_host_ |= space_ == MemorySpace::pinned &&
                                         write.by != WriteValue::By::assigning;
                        },
                        [&](HostCall&) { needs_host_ = true; }, [](auto&) {}},
             command_);
}

void QueuedCommand::locate(const AllocationRef& allocation, const Card& card) {
  space_ = space_of(card, allocation);
  needs_host_ = space_ == MemorySpace::pageable;
  if (space_ == MemorySpace::elsewhere) {
    base::fail(ErrorCode::not_supported, "kernels of cuda:{} cannot reach {}; only copies can",
               card.ordinal, describe(*allocation));
  }
}

void QueuedCommand::prepare(BatchCopy& copies, Card& card) {
  const plan::BatchPlan& batch = *copies.batch;
  if (batch.regions.empty()) return void(command_ = Retain{});
  copies.gpu_options = with_settings(copies.gpu_options);
  memory_map_ = memory_map_of(card, copies.allocations);
  if (copies.blocks) {
    blocks_ = std::make_unique<BlockJob>(copies, memory_map_);
    commands_ = overhead_commands;
    return;
  }
  auto kept = copies.prepared ? std::dynamic_pointer_cast<PreparedJob>(*copies.prepared) : nullptr;
  const bool overlaps =
      !(kept && kept->keeps_apart(copies.shift)) && plan::writes_a_source(batch, copies.shift);
  if (!overlaps && kept &&
      kept->suits(card, batch, copies.shift, memory_map_, copies.gpu_options)) {
    prepared_ = std::move(kept);
    prepared_->note_apart(copies.shift);
  } else {
    // The driver may read pageable memory ahead of the stream, or block until it gets there.
    needs_host_ = touches_pageable(copies, memory_map_);
    if (needs_host_ || overlaps) {
      commands_ = commands_through_temporary(copies, memory_map_);
      return;
    }
    prepared_ = std::make_shared<PreparedJob>(card, batch, copies.shift, std::move(memory_map_),
                                              copies.gpu_options);
    if (copies.prepared) *copies.prepared = prepared_;
  }
  // A caller that blocked would hold the runtime's lock, and so stop whoever releases the stream.
  needs_host_ = prepared_->may_block();
  commands_ = prepared_->commands();
}

bool QueuedCommand::can_be_captured() const {
  return !needs_host_ &&
         (std::holds_alternative<BatchCopy>(command_) || std::holds_alternative<Fill>(command_) ||
          std::holds_alternative<Retain>(command_));
}

void QueuedCommand::run(const Target& target, const HostRoutines& host) {
  const auto copy = [&](const BatchCopy& copies) {
    if (blocks_) return blocks_->submit(target);
    if (prepared_) return prepared_->submit(target, copies.shift);
    if (needs_host_) {
      return copy_and_wait(*copies.batch, copies.shift, memory_map_, copies.gpu_options, target,
                           host);
    }
    submit_through_temporary(*copies.batch, copies.shift, memory_map_, copies.gpu_options, target);
  };
  const auto fill = [&](const Fill& command) {
    if (needs_host_)
      return host.fill(command.region.ref(), std::as_bytes(std::span(command.element)));
    Lease lease(target.card.staging_pool, target.stream, target.graph);
    Job(command.region.ref(), command.element, space_, with_settings(command.gpu_options))
        .submit(target, lease);
  };
  const auto word = [&](const auto& operation) {
    needs_host_ ? run_on_host(operation) : submit(operation, space_, target);
  };
  std::visit(
      Overloaded{[&](BatchCopy& copies) { copy(copies); }, [&](Fill& command) { fill(command); },
                 [&](WaitValue& wait) { word(wait); }, [&](WriteValue& write) { word(write); },
                 [&](Launch& command) { launch(command, target.stream); },
                 [&](Fence&) { submit_fence(target); },
                 [](HostCall& call) { run_host_function(call); }, [](auto&) {}},
      command_);
}

void QueuedCommand::note_finished(StreamHandle stream) const {
  if (prepared_) prepared_->note_finished(stream);
}

}  // namespace pitchwise::gpu
