// From the entries of a batch to what an executor needs.
#pragma once

#include "base/error.hpp"
#include "plan/hazards.hpp"
#include "plan/join.hpp"

namespace pitchwise::plan {

/// Regions whose destinations are disjoint.
class BatchPlan {
 public:
  BatchPlan() = default;
  /// `hazards` are those of `regions`, and hold no collision.
  BatchPlan(RegionList regions, const Hazards& hazards)
      : regions_(std::move(regions)), hazards_(hazards) {}

  [[nodiscard]] std::size_t size() const { return regions_.size(); }
  RegionRef operator[](std::size_t index) const { return regions_[index]; }
  /// If so, all sources must be read before anything is written.
  [[nodiscard]] bool writes_a_source() const { return hazards_.writes_a_source; }
  [[nodiscard]] Bounds bounds(Side side) const {
    return side == Side::source ? hazards_.sources : hazards_.destinations;
  }

  /// The same copies by ascending destination, joined where that makes them neighbours. Worth its
  /// cost for a plan that runs many times.
  [[nodiscard]] BatchPlan sorted() const;

 private:
  RegionList regions_;
  Hazards hazards_;
};

/// What to add, modulo 2^64, to the sources and destinations of a plan.
struct Shift {
  Address src = 0;
  Address dst = 0;

  RegionRef operator()(RegionRef region) const {
    return {region.src + src, region.dst + dst, region.width, region.axes};
  }
};

/// BatchPlan::writes_a_source() for the shifted plan.
bool writes_a_source(const BatchPlan& plan, Shift shift);

/// Throws the Error for entries, of which some collide. Empty entries are allowed.
[[noreturn]] void refuse_collision(const RegionList& entries);

/// Plans the folded regions entry(0) to entry(count - 1), each of which is valid by itself.
/// Throws Error, naming the entry, if `entry` does or if two of them write the same byte.
template <class Entry>
BatchPlan plan_batch(std::size_t count, const Entry& entry) {
  check_entry_count(count);
  RegionList regions;
  regions.reserve(count);
  bool any_strided = false;
  for (std::size_t index = 0; index < count; ++index) {
    base::for_entry(index, [&] {
      const auto& lowered = entry(index);
      const RegionRef region = lowered;
      any_strided |= !region.axes.empty();
      append_joined(regions, region);
    });
  }
  if (any_strided) join_interleaved(regions);
  const Hazards hazards = find_hazards(regions);
  if (hazards.collision) {
    // Joining has lost the entries' numbers.
    regions.clear();
    for (std::size_t index = 0; index < count; ++index) regions.push_back(entry(index));
    refuse_collision(regions);
  }
  return {std::move(regions), hazards};
}

}  // namespace pitchwise::plan
