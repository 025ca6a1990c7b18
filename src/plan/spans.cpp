#include "plan/spans.hpp"

namespace pitchwise::plan {
namespace {

// No sum of such addresses or sizes wraps, over the most entries that a batch has.
constexpr Address safe_addresses = Address{1} << 62;
constexpr std::size_t safe_sizes = std::size_t{1} << 34;

// As list_entries(), with few enough variables for the registers. False if the stats may be wrong.
bool list_spans(BatchPlan& plan, const SpanArrays spans) {
  Bounds sources;
  Bounds destinations;
  std::size_t bytes = 0;
  std::size_t size_bits = 0;
  Address dst_bits = 0;
  bool ascending = true;
  plan.regions.push_spans(spans.count, [&](RegionList::Head* next) {
    Address src_end = 0;
    Address dst_end = 0;
    for (std::size_t index = 0; index < spans.count; ++index) {
      const Address src = spans.srcs[index];
      const Address dst = spans.dsts[index];
      const std::size_t size = spans.sizes[index];
      if (size == 0) continue;
      if (dst == dst_end && src == src_end && bytes != 0) {
        next[-1].width += size;
      } else {
        next->src = src;
        next->dst = dst;
        (next++)->width = size;
      }
      ascending &= dst >= dst_end;
      src_end = src + size;
      dst_end = dst + size;
      sources.include({src, std::max(src, src_end)});
      destinations.include({dst, dst_end});
      bytes += size;
      size_bits |= size;
      dst_bits |= dst;
    }
    return next;
  });
  plan.stats = {sources, destinations, plan.regions.size(), bytes, dst_bits | size_bits, ascending};
  return sources.low != 0 && destinations.low != 0 && size_bits < safe_sizes &&
         (sources.high | dst_bits) < safe_addresses;
}

}  // namespace

std::optional<BatchPlan> try_plan_spans(const SpanArrays& spans) {
  check_entry_count(spans.count);
  BatchPlan plan;
  if (!list_spans(plan, spans)) return std::nullopt;
  const Hazards hazards = find_hazards(plan.regions, plan.stats);
  if (hazards.collision) return std::nullopt;
  plan.writes_a_source = hazards.writes_a_source;
  return plan;
}

}  // namespace pitchwise::plan
