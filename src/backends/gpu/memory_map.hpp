// Where the operands of a batch lie, as one GPU sees them.
#pragma once

#include <optional>

#include "base/function_ref.hpp"
#include "base/scratch.hpp"
#include "plan/batch_plan.hpp"

namespace pitchwise::gpu {

enum class MemorySpace : std::uint8_t {
  device,
  managed,
  pinned,
  pageable,
  /// Memory that the driver knows and kernels cannot reach, such as another GPU's.
  elsewhere,
};

constexpr bool kernels_reach(MemorySpace space) { return space <= MemorySpace::pinned; }
constexpr bool on_host(MemorySpace space) {
  return space == MemorySpace::pinned || space == MemorySpace::pageable;
}

struct Route {
  MemorySpace from;
  MemorySpace to;

  [[nodiscard]] bool kernels_reach() const {
    return gpu::kernels_reach(from) && gpu::kernels_reach(to);
  }
  [[nodiscard]] bool has(MemorySpace space) const { return from == space || to == space; }
  friend bool operator==(Route, Route) = default;
};

/// An allocation.
struct Range {
  plan::Address low;
  plan::Address high;
  MemorySpace space;

  /// Whether it is a reservation, of which only parts may be mapped.
  bool is_sparse = false;

  friend bool operator==(const Range&, const Range&) = default;
};

class MemoryMap {
 public:
  using Visitor = base::FunctionRef<const plan::RegionRef&, Route>;

  /// Whatever is not added is pageable. Ranges do not overlap, and are quickest in rising order.
  void add(const Range& range);

  /// The allocation that holds a byte, or the pageable stretch around it.
  [[nodiscard]] Range around(plan::Address address) const;
  /// The route of a whole plan, if its sources lie in one allocation and its destinations too.
  [[nodiscard]] std::optional<Route> route_of(const plan::BatchPlan& plan, plan::Shift shift) const;
  /// Visits the shifted regions of a plan. One that was joined across allocations is cut apart.
  template <class Visit>
  void for_each(const plan::BatchPlan& plan, plan::Shift shift, const Visit& visit) const {
    const std::optional<Route> route = route_of(plan, shift);
    for (std::size_t index = 0; index < plan.regions.size(); ++index) {
      const plan::RegionRef region = shift(plan.regions[index]);
      route ? visit(region, *route) : visit_parts(region, visit);
    }
  }

  /// Set by a caller who knows that all regions have this route, in however many allocations.
  std::optional<Route> route_of_all;

  friend bool operator==(const MemoryMap&, const MemoryMap&) = default;

 private:
  void visit_parts(const plan::RegionRef& region, Visitor visit) const;

  base::ScratchVector<Range> ranges_;
};

}  // namespace pitchwise::gpu
