#include "plan/join.hpp"

#include <optional>

#include "plan/overlap.hpp"

namespace pitchwise::plan {
namespace {

// The number of steps that `next` adds to the outermost axis of `last`, if it continues it.
std::optional<std::size_t> steps_added(RegionRef last, RegionRef next) {
  const Axis& outer = last.axes.back();
  const auto inner = last.axes.first(last.axes.size() - 1);
  if (next.width != last.width || next.src != stepped(last.src, outer.extent, outer.src) ||
      next.dst != stepped(last.dst, outer.extent, outer.dst)) {
    return std::nullopt;
  }
  if (std::ranges::equal(next.axes, inner)) return 1;
  if (next.axes.size() == last.axes.size() &&
      std::ranges::equal(next.axes.first(inner.size()), inner) &&
      next.axes.back().src == outer.src && next.axes.back().dst == outer.dst) {
    return next.axes.back().extent;
  }
  return std::nullopt;
}

// The side on which the rows lie further apart.
Side sparse_side(RegionRef region) {
  const Axis& inner = region.axes.front();
  return base::magnitude(inner.src) >= base::magnitude(inner.dst) ? Side::source
                                                                  : Side::destination;
}

bool gains_from_a_partner(RegionRef region) {
  // Wider rows have their cache lines to themselves, and fewer rows stay cached in any order.
  constexpr std::size_t widest = 64;
  constexpr std::size_t fewest_rows = 2048;
  return !region.axes.empty() && region.axes.size() <= 3 && region.width <= widest &&
         region.rows() >= fewest_rows;
}

std::optional<Region> interleaved(RegionRef a, RegionRef b) {
  if (a.width != b.width || !std::ranges::equal(a.axes, b.axes)) return std::nullopt;
  const Axis pair{2, static_cast<std::ptrdiff_t>(b.src - a.src),
                  static_cast<std::ptrdiff_t>(b.dst - a.dst)};
  const Side side = sparse_side(a);
  if (base::magnitude(pair.stride(side)) >= base::magnitude(a.axes.front().stride(side)) ||
      base::magnitude(pair.src) > base::max_bytes || base::magnitude(pair.dst) > base::max_bytes) {
    return std::nullopt;
  }
  Region joined(a);
  joined.push(pair);
  joined.fold();
  if (self_overlap(joined) != Overlap::no) return std::nullopt;
  return joined;
}

}  // namespace

bool join_strided(RegionList& list, RegionRef region) {
  const RegionRef last = list.back();
  const bool continues_rows = region.src == last.src + last.width &&
                              region.dst == last.dst + last.width &&
                              std::ranges::equal(region.axes, last.axes);
  const auto steps = continues_rows ? std::nullopt : steps_added(last, region);
  if (!continues_rows && !steps) return false;

  Region joined(last);
  if (steps) {
    joined.axes().back().extent += *steps;
  } else {
    joined.width += region.width;
  }
  joined.fold();
  if (!nests(joined)) return false;
  list.replace_back(joined);
  return true;
}

void join_interleaved(RegionList& list) {
  base::ScratchVector<std::pair<Address, std::size_t>> candidates;
  for (std::size_t index = 0; index < list.size(); ++index) {
    const RegionRef region = list[index];
    if (gains_from_a_partner(region)) {
      candidates.emplace_back(region.start(sparse_side(region)), index);
    }
  }
  std::ranges::sort(candidates);
  bool joined_any = false;
  for (std::size_t i = 0; i + 1 < candidates.size(); ++i) {
    const std::size_t first = candidates[i].second;
    const std::size_t second = candidates[i + 1].second;
    if (const auto joined = interleaved(list[first], list[second])) {
      list.replace(first, *joined);
      list.replace(second, Region{});
      joined_any = true;
      ++i;
    }
  }
  if (joined_any) list.remove_empty();
}

bool order_tiles(RegionList& list, const BatchStats& stats) {
  // With fewer rows in each tile the sort costs more than it saves; wider rows share few cache
  // lines.
  constexpr std::size_t fewest_tiles = 256;
  constexpr std::size_t fewest_rows_each = 4;
  constexpr std::size_t widest = 256;
  if (list.size() < fewest_tiles || stats.rows < fewest_rows_each * list.size() ||
      stats.bytes / stats.rows > widest) {
    return false;
  }
  const RegionRef sample = list[list.size() / 2];
  const Side side = sample.axes.empty() ? Side::destination : sparse_side(sample);
  if (side == Side::source || !stats.ascending) list.sort_by(side, stats.bounds(side));
  return true;
}

}  // namespace pitchwise::plan
