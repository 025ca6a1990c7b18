#include "backends/gpu/step.hpp"

#include "backends/gpu/program.hpp"
#include "backends/gpu/words.hpp"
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

Place place_of(const Card& card, const Hold& hold) {
  if (!hold) return Place::pageable;
  if (is_revoked(hold)) {
    base::fail(ErrorCode::invalid_state, "{} has been handed back", describe(*hold));
  }
  const std::optional<Range> range = card.range_at(hold->start);
  return range ? range->place : Place::pageable;
}

Copies as_batch(const Copy& copy) {
  const auto only = [&](std::size_t) { return copy.box.region(); };
  return {.batch = std::make_shared<plan::BatchPlan>(plan::plan_batch(1, only)),
          .shift = {},
          .holds = {copy.src, copy.dst},
          .steering = copy.steering};
}

bool touches_pageable(const Copies& copies, const Places& places) {
  if (const auto route = places.route_of(*copies.batch, copies.shift)) {
    return route->has(Place::pageable);
  }
  bool any = false;
  places.for_each(*copies.batch, copies.shift,
                  [&](const plan::RegionRef&, Route route) { any |= route.has(Place::pageable); });
  return any;
}

}  // namespace

Places places_of(const Card& card, std::span<const Hold> holds) {
  std::vector<Range> ranges;
  for (const Hold& hold : holds) {
    const Place place = place_of(card, hold);
    if (place != Place::pageable) ranges.push_back({hold->start, hold->end(), place});
  }
  std::ranges::sort(ranges, {}, &Range::low);
  Places places;
  for (const Range& range : ranges) places.add(range);
  return places;
}

Step::Step(Command&& command, Card& card) : command_(std::move(command)) {
  if (const auto* copy = std::get_if<Copy>(&command_)) command_ = as_batch(*copy);
  std::visit(Overloaded{[&](Copies& copies) { prepare(copies, card); },
                        [&](Fill& fill) { locate(fill.dst, card); },
                        [&](Wait& wait) { locate(wait.word.hold, card); },
                        [&](Write& write) {
                          locate(write.word.hold, card);
                          // Most links carry no atomic updates.
                          needs_host_ |=
                              place_ == Place::pinned && write.by != Write::By::assigning;
                        },
                        [&](Call&) { needs_host_ = true; }, [](auto&) {}},
             command_);
}

void Step::locate(const Hold& hold, const Card& card) {
  place_ = place_of(card, hold);
  needs_host_ = place_ == Place::pageable;
  if (place_ == Place::elsewhere) {
    base::fail(ErrorCode::not_supported, "kernels of cuda:{} cannot reach {}; only copies can",
               card.ordinal, describe(*hold));
  }
}

void Step::prepare(Copies& copies, Card& card) {
  const plan::BatchPlan& batch = *copies.batch;
  if (batch.regions.empty()) return void(command_ = Keep{});
  copies.steering = with_settings(copies.steering);
  places_ = places_of(card, copies.holds);
  const bool overlaps = plan::writes_a_source(batch, copies.shift);
  auto kept = copies.prepared ? std::static_pointer_cast<Prepared>(*copies.prepared) : nullptr;
  if (!overlaps && kept && kept->suits(card, batch, copies.shift, places_, copies.steering)) {
    prepared_ = std::move(kept);
  } else {
    // The driver may read pageable memory ahead of the stream, or block until it gets there.
    needs_host_ = touches_pageable(copies, places_);
    if (needs_host_ || overlaps) return;
    prepared_ =
        std::make_shared<Prepared>(card, batch, copies.shift, std::move(places_), copies.steering);
    if (copies.prepared) *copies.prepared = prepared_;
  }
  // A caller that blocked would hold the runtime's lock, and so stop whoever releases the stream.
  needs_host_ = prepared_->may_block();
}

void Step::run(const Target& target, const Host& host) {
  const auto copy = [&](const Copies& copies) {
    if (prepared_) return prepared_->submit(target, copies.shift);
    if (needs_host_) {
      return copy_and_wait(*copies.batch, copies.shift, places_, copies.steering, target, host);
    }
    submit_through_temporary(*copies.batch, copies.shift, places_, copies.steering, target);
  };
  const auto fill = [&](const Fill& command) {
    if (needs_host_)
      return host.fill(command.box.region(), std::as_bytes(std::span(command.element)));
    Lease lease(target.card.stock, target.stream, nullptr);
    Job(command.box.region(), command.element, place_, with_settings(command.steering))
        .submit(target, lease);
  };
  const auto word = [&](const auto& operation) {
    needs_host_ ? run_on_host(operation) : submit(operation, place_, target);
  };
  std::visit(
      Overloaded{[&](Copies& copies) { copy(copies); }, [&](Fill& command) { fill(command); },
                 [&](Wait& wait) { word(wait); }, [&](Write& write) { word(write); },
                 [&](Launch& command) { launch(command, target.stream); },
                 [&](Fence&) { submit_fence(target); }, [](Call& call) { run_host_function(call); },
                 [](auto&) {}},
      command_);
}

void Step::note_finished(StreamHandle stream) const {
  if (prepared_) prepared_->note_finished(stream);
}

}  // namespace pitchwise::gpu
