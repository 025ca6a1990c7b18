#include "plan/batch_plan.hpp"

#include <fmt/format.h>

namespace pitchwise::plan {

namespace {

using Lister = base::FunctionRef<BatchPlan&, std::size_t, std::size_t>;

// False if some entry is invalid.
bool list_together(BatchPlan& plan, std::size_t count, Lister list, const Helpers& helpers) {
  // Apart, since each thread changes the end of its list all the time.
  struct alignas(128) Part : BatchPlan {};
  std::vector<Part> parts(helpers.shares_for(count));
  for (Part& part : parts)
    part.regions.reserve(&part == parts.data() ? count : (count / parts.size()) + 1);
  if (!helpers.share(count, [&](std::size_t share, std::size_t begin, std::size_t end) {
        list(parts[share], begin, end);
      }))
    return false;
  plan = std::move(parts[0]);
  for (const Part& part : std::span(parts).subspan(1)) {
    if (part.regions.empty()) continue;
    append_joined(plan.regions, part.regions[0]);
    if (part.regions.size() > 1) plan.regions.append(part.regions, 1);
    plan.stats.add(part.stats);
  }
  return true;
}

}  // namespace

std::optional<BatchPlan> plan_listed(std::size_t count, Lister list, const Helpers& helpers) {
  check_entry_count(count);
  BatchPlan plan;
  if (helpers.shares_for(count) == 1 || !list_together(plan, count, list, helpers)) {
    plan.regions.reserve(count);
    list(plan, 0, count);
  }
  if (plan.stats.any_strided) {
    join_interleaved(plan.regions);
    plan.ordered = order_tiles(plan.regions, plan.stats);
  }
  const Hazards hazards = find_hazards(plan.regions, plan.stats, helpers);
  if (hazards.collision) return std::nullopt;
  plan.writes_a_source = hazards.writes_a_source;
  return plan;
}

bool writes_a_source(const BatchPlan& plan, Shift shift) {
  if (shift.src == shift.dst || plan.regions.empty()) return plan.writes_a_source;
  const Bounds sources = plan.stats.sources;
  const Bounds destinations = plan.stats.destinations;
  if (!Bounds{sources.low + shift.src, sources.high + shift.src}.meets(
          {destinations.low + shift.dst, destinations.high + shift.dst})) {
    return false;
  }
  BatchPlan moved;
  moved.regions.reserve(plan.regions.size());
  for (std::size_t index = 0; index < plan.regions.size(); ++index) {
    moved.add(shift(plan.regions[index]));
  }
  const Hazards hazards = find_hazards(moved.regions, moved.stats);
  // A search that gave up on two destinations has not looked at all the sources.
  return hazards.writes_a_source || hazards.collision;
}

void refuse_collision(const RegionList& entries) {
  BatchPlan unjoined;
  std::vector<std::size_t> numbers;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    if (entries[index].width == 0) continue;
    unjoined.add(entries[index]);
    numbers.push_back(index);
  }
  const RegionList& regions = unjoined.regions;
  const auto collision = find_hazards(regions, unjoined.stats).collision;
  if (!collision || collision->certainty == Overlap::unknown) {
    base::fail(ErrorCode::not_supported,
               "the destinations of these {} entries interleave too intricately to be shown "
               "disjoint; split the batch",
               entries.size());
  }
  const RegionRef first = regions[collision->first];
  const RegionRef second = regions[collision->second];
  const std::string message = fmt::format(
      "its destination ({} bytes from {:#x}) overlaps that of entry {} ({} bytes from {:#x})",
      second.bytes(), second.dst, numbers[collision->first], first.bytes(), first.dst);
  base::rethrow_for_entry(Error(ErrorCode::overlap, message), numbers[collision->second]);
}

}  // namespace pitchwise::plan
