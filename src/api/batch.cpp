#include <pitchwise/batch.hpp>

#include "api/descriptors.hpp"
#include "api/plan_state.hpp"
#include "api/views.hpp"
#include "cpu/engine.hpp"

namespace pitchwise {

struct Batch::Entries {
  plan::RegionList regions;

  template <class Lower>
  void add(const Lower& lower) {
    base::for_operation("Batch::add", [&] {
      plan::check_entry_count(regions.size() + 1);
      regions.push_back(base::for_entry(regions.size(), lower));
    });
  }

  [[nodiscard]] plan::BatchPlan planned() const {
    return plan::plan_batch(
        regions.size(), [&](std::size_t index) { return regions[index]; }, cpu::helpers());
  }
};

Batch::Batch() noexcept = default;
Batch::Batch(const Batch& other)
    : entries_(other.entries_ ? std::make_unique<Entries>(*other.entries_) : nullptr) {}
Batch::Batch(Batch&& other) noexcept = default;
Batch& Batch::operator=(const Batch& other) { return *this = Batch(other); }
Batch& Batch::operator=(Batch&& other) noexcept = default;
Batch::~Batch() = default;

Batch::Entries& Batch::entries() {
  if (!entries_) entries_ = std::make_unique<Entries>();
  return *entries_;
}

void Batch::add(const Copy& ends) {
  entries().add([&] { return api::lower(ends); });
}

void Batch::add_descriptor(detail::Layout layout, const void* descriptor) {
  entries().add([&] { return api::lower(layout, descriptor); });
}

std::size_t Batch::size() const noexcept { return entries_ ? entries_->regions.size() : 0; }

void Batch::reserve(std::size_t count) {
  base::for_operation("Batch::reserve", [&] { plan::check_entry_count(count); });
  entries().regions.reserve(count);
}

void Batch::clear() noexcept {
  if (entries_) entries_->regions.clear();
}

void copy(const Batch& batch) {
  if (batch.entries_) base::for_operation("copy", [&] { cpu::copy(batch.entries_->planned()); });
}

namespace {

plan::Shift addresses_of(Bases bases) {
  if (bases.from == nullptr || bases.to == nullptr) {
    base::fail(ErrorCode::invalid_value, "bases.{} is null", bases.from == nullptr ? "from" : "to");
  }
  return {plan::address_of(bases.from), plan::address_of(bases.to)};
}

void check_shifted(const plan::BatchPlan& batch, plan::Side side, plan::Address shift) {
  const plan::Bounds bounds = batch.stats.bounds(side);
  if (bounds.high + shift <= bounds.low + shift || bounds.low + shift == 0) {
    base::fail(ErrorCode::overflow, "bases.{} puts the plan's {} bytes outside the address space",
               side == plan::Side::source ? "from" : "to", bounds.high - bounds.low);
  }
}

}  // namespace

plan::Shift Plan::State::shift_to(Bases other) const {
  if (!bases) {
    base::fail(ErrorCode::invalid_value,
               "the plan was made without bases, so it cannot run on others");
  }
  if (batch.regions.empty()) return {};
  const plan::Shift moved_to = addresses_of(other);
  const plan::Shift shift{moved_to.src - bases->src, moved_to.dst - bases->dst};
  check_shifted(batch, plan::Side::source, shift.src);
  check_shifted(batch, plan::Side::destination, shift.dst);
  return shift;
}

Plan::Plan(const Copy& ends) {
  base::for_operation("Plan", [&] {
    const plan::Region region = api::lower(ends);
    State state{plan::plan_batch(1, [&](std::size_t) { return region.ref(); }),
                plan::Shift{plan::address_of(ends.from.data()), plan::address_of(ends.to.data())}};
    state.operands.add_entry(region);
    state_ = std::make_shared<State>(std::move(state));
  });
}

Plan::Plan(const Batch& batch, const std::optional<Bases>& bases) {
  base::for_operation("Plan", [&] {
    State state;
    if (bases) state.bases = addresses_of(*bases);
    if (batch.entries_) state.batch = batch.entries_->planned();
    // Worth its cost only for many runs.
    if (!state.batch.ordered) state.batch.regions.sort_and_join();
    state.operands.reserve(batch.size());
    for (std::size_t index = 0; index < batch.size(); ++index) {
      state.operands.add_entry(batch.entries_->regions[index]);
    }
    state_ = std::make_shared<State>(std::move(state));
  });
}

void copy(const Plan& plan) {
  base::for_operation("copy", [&] { cpu::copy(plan.state_->batch); });
}

void copy(const Plan& plan, Bases bases) {
  base::for_operation("copy", [&] { cpu::copy(plan.state_->batch, plan.state_->shift_to(bases)); });
}

std::string explain(const Plan& plan) {
  return base::for_operation("explain", [&] { return cpu::explain(plan.state_->batch); });
}

}  // namespace pitchwise
