// From the entries of a batch to what an executor needs.
#pragma once

#include "base/error.hpp"
#include "plan/hazards.hpp"
#include "plan/join.hpp"

namespace pitchwise::plan {

/// Regions whose destinations are disjoint.
struct BatchPlan {
  RegionList regions;
  BatchStats stats;
  /// If so, all sources must be read before anything is written.
  bool writes_a_source = false;
  /// Whether the regions already stand in their best order.
  bool ordered = false;

  /// Appends a folded region that is not empty, as it is.
  void add(RegionRef region) {
    stats.add(region);
    regions.push_back(region);
  }
};

/// BatchPlan::writes_a_source for the shifted plan.
bool writes_a_source(const BatchPlan& plan, Shift shift);

/// Throws the Error for entries, of which some collide. Empty entries are allowed.
[[noreturn]] void refuse_collision(const RegionList& entries);

/// Appends the entries from `begin` to `end`, joined where they continue each other.
template <class Entry>
void list_entries(BatchPlan& plan, std::size_t begin, std::size_t end, const Entry& entry) {
  BatchStats running;  // its address is never taken, so it stays in registers
  std::size_t index = begin;
  try {
    for (; index < end; ++index) {
      const auto& lowered = entry(index);
      const RegionRef region = lowered;
      if (region.width == 0) continue;
      running.add(region);
      append_joined(plan.regions, region);
    }
  } catch (const Error& error) {
    base::rethrow_for_entry(error, index);
  }
  plan.stats = running;
}

/// The rest of try_plan_batch(). `list` is list_entries() for one `entry`.
std::optional<BatchPlan> plan_listed(std::size_t count,
                                     base::FunctionRef<BatchPlan&, std::size_t, std::size_t> list,
                                     const Helpers& helpers);

/// Plans the folded regions entry(0) to entry(count - 1), each of which is valid by itself.
/// Nothing if two of them write the same byte. If `entry` throws Error, the first such is named.
template <class Entry>
std::optional<BatchPlan> try_plan_batch(std::size_t count, const Entry& entry,
                                        const Helpers& helpers = {}) {
  return plan_listed(
      count,
      [&](BatchPlan& plan, std::size_t begin, std::size_t end) {
        list_entries(plan, begin, end, entry);
      },
      helpers);
}

/// The same, but throws Error, naming the entries, if two of them write the same byte.
template <class Entry>
BatchPlan plan_batch(std::size_t count, const Entry& entry, const Helpers& helpers = {}) {
  if (auto planned = try_plan_batch(count, entry, helpers)) return std::move(*planned);
  // Joining has lost the entries' numbers.
  RegionList entries;
  entries.reserve(count);
  for (std::size_t index = 0; index < count; ++index) entries.push_back(entry(index));
  refuse_collision(entries);
}

}  // namespace pitchwise::plan
