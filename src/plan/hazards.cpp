#include "plan/hazards.hpp"

#include <numeric>

#include "plan/key_sort.hpp"
#include "plan/write_bitmap.hpp"

// Two operands that share a byte also share its address modulo any number. Modulo an array's pitch
// that is the byte's column, and modulo the slice pitch its offset in the slice. So the search
// projects the operands onto one such coordinate after another, divides them wherever the projected
// intervals leave a gap, and compares pairs only in the small groups that remain.

namespace pitchwise::plan {
namespace {

// One operand: a sort key in the upper half, then the index of its region, then 1 for a source.
using Item = std::uint64_t;
using Items = std::span<Item>;

constexpr Item item_for(std::size_t index, Side side) {
  return (index << 1) | (side == Side::source ? 1U : 0U);
}
constexpr std::uint32_t index_of(Item item) { return static_cast<std::uint32_t>(item) >> 1; }
constexpr bool is_write(Item item) { return (item & 1) == 0; }
constexpr Side side_of(Item item) { return is_write(item) ? Side::destination : Side::source; }

// Addresses counted from `origin`, modulo `modulus` unless that is zero. All are below `limit`.
struct Projection {
  Address origin;
  std::size_t modulus;
  std::size_t limit;
};

class HazardSearch {
 public:
  HazardSearch(const RegionList& regions, Hazards& found) : regions_(regions), found_(found) {}

  void run(Items items) {
    const Bounds all = bounds(items);
    const Projection by_address{all.low, 0, all.high - all.low};
    sort(items, by_address);
    if (!divide_at_gaps(items, by_address, 0)) examine(items, 0);
  }

 private:
  // Dividing at a gap may split off only one operand, so past this depth only medians are used.
  static constexpr int deepest_gap = 12;
  // With no more writes than this, comparing each with every operand is cheapest.
  static constexpr std::size_t few_writes = 4;

  [[nodiscard]] Bounds bounds(Item item) const {
    return regions_[index_of(item)].bounds(side_of(item));
  }

  [[nodiscard]] Bounds bounds(Items items) const {
    Bounds all;
    for (const Item item : items) all.include(bounds(item));
    return all;
  }

  // An interval that holds the coordinates of all the operand's bytes.
  [[nodiscard]] Bounds project(Item item, const Projection& onto) const {
    const Bounds whole = bounds(item);
    if (onto.modulus == 0) return {whole.low - onto.origin, whole.high - onto.origin};
    const RegionRef region = regions_[index_of(item)];
    const std::size_t low = (whole.low - onto.origin) % onto.modulus;
    std::size_t high = low + region.width;
    for (const Axis& axis : region.axes) {
      const std::size_t stride = base::magnitude(axis.stride(side_of(item)));
      if (stride == onto.modulus) continue;
      high += (stride < onto.modulus ? stride : stride % onto.modulus) * (axis.extent - 1);
    }
    return high <= onto.modulus ? Bounds{low, high} : Bounds{0, onto.modulus};
  }

  void sort(Items items, const Projection& onto) const {
    const int shift = key_shift(onto.limit);
    for (Item& item : items) {
      item = (project(item, onto).low >> shift << 32) | static_cast<std::uint32_t>(item);
    }
    sort_by_upper_half(items);
  }

  [[nodiscard]] std::size_t common_pitch(Items items) const {
    std::size_t pitch = 0;
    for (const Item item : items) {
      std::size_t largest = 0;
      for (const Axis& axis : regions_[index_of(item)].axes) {
        largest = std::max(largest, base::magnitude(axis.stride(side_of(item))));
      }
      if (largest != pitch) pitch = std::gcd(pitch, largest);
    }
    return pitch;
  }

  // The coordinates to try: addresses modulo the strides of a few sample operands, modulo the pitch
  // that divides every operand's largest stride, and last plain addresses.
  [[nodiscard]] base::ScratchVector<Projection> projections(Items items) const {
    const Bounds all = bounds(items);
    base::ScratchVector<Projection> result;
    const auto add = [&](std::size_t modulus) {
      if (modulus > 1 && std::ranges::find(result, modulus, &Projection::modulus) == result.end()) {
        result.push_back({all.low, modulus, modulus});
      }
    };
    constexpr std::size_t samples = 4;
    for (std::size_t sample = 0; sample < samples; ++sample) {
      const Item item = items[(items.size() - 1) * sample / (samples - 1)];
      for (const Axis& axis : regions_[index_of(item)].axes) {
        add(base::magnitude(axis.stride(side_of(item))));
      }
    }
    add(common_pitch(items));
    // The coarser coordinate goes first: operands sorted by address are nearly in its order.
    std::ranges::sort(result, std::greater{}, &Projection::modulus);
    result.push_back({all.low, 0, all.high - all.low});
    return result;
  }

  void examine(Items items, int depth) {
    if (found_.collision) return;
    if (found_.writes_a_source) items = writes_first(items);
    if (static_cast<std::size_t>(std::ranges::count_if(items, is_write)) > few_writes) {
      const base::ScratchVector<Projection> candidates = projections(items);
      for (const Projection& onto : candidates) {
        if (depth >= deepest_gap) break;
        sort(items, onto);
        if (divide_at_gaps(items, onto, depth)) return;
      }
      if (divide_evenly(items, candidates, depth)) return;
    }
    compare_pairs(items);
  }

  // Takes items sorted along `onto`. False if there is no gap.
  bool divide_at_gaps(Items items, const Projection& onto, int depth) {
    const int shift = key_shift(onto.limit);
    std::size_t begin = 0;
    std::size_t covered_to = 0;
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (i > 0 && (items[i] >> 32 << shift) >= covered_to) {
        if (i - begin > 1) examine(items.subspan(begin, i - begin), depth + 1);
        begin = i;
      }
      covered_to = std::max(covered_to, project(items[i], onto).high);
    }
    if (begin == 0) return false;
    examine(items.subspan(begin), depth + 1);
    return true;
  }

  // Divides at a median; operands that straddle it go to both halves. False if too many straddle it
  // in every projection.
  bool divide_evenly(Items items, std::span<const Projection> candidates, int depth) {
    const Projection* best = nullptr;
    std::size_t best_cut = 0;
    std::size_t fewest_across = items.size() / 4;
    for (const Projection& onto : candidates) {
      sort(items, onto);
      const std::size_t cut = project(items[items.size() / 2], onto).low;
      std::size_t below = 0;
      std::size_t above = 0;
      for (const Item item : items) {
        const Bounds interval = project(item, onto);
        below += interval.low < cut ? 1 : 0;
        above += interval.high > cut ? 1 : 0;
      }
      const std::size_t across = below + above - items.size();
      if (across < fewest_across && std::max(below, above) < items.size() - (items.size() / 8)) {
        best = &onto;
        best_cut = cut;
        fewest_across = across;
      }
    }
    if (best == nullptr) return false;
    examine(move_to_front(items, [&](Item i) { return project(i, *best).low < best_cut; }), depth);
    examine(move_to_front(items, [&](Item i) { return project(i, *best).high > best_cut; }), depth);
    return true;
  }

  void compare_pairs(Items items) {
    const Items writes = writes_first(items);
    for (std::size_t i = 0; i < writes.size(); ++i) {
      const RegionRef written = regions_[index_of(writes[i])];
      const Bounds written_bounds = bounds(writes[i]);
      for (const Item other : items.subspan(i + 1)) {
        if (!is_write(other) && found_.writes_a_source) break;
        if (!written_bounds.meets(bounds(other))) continue;
        const Overlap shared =
            overlap(written, Side::destination, regions_[index_of(other)], side_of(other));
        if (shared == Overlap::no) continue;
        if (is_write(other)) {
          const std::uint32_t a = index_of(writes[i]);
          const std::uint32_t b = index_of(other);
          found_.collision = Collision{std::min(a, b), std::max(a, b), shared};
          return;
        }
        found_.writes_a_source = true;
      }
    }
  }

  template <class Predicate>
  static Items move_to_front(Items items, const Predicate& chosen) {
    return {items.begin(), std::partition(items.begin(), items.end(), chosen)};
  }
  static Items writes_first(Items items) { return move_to_front(items, is_write); }

  const RegionList& regions_;
  Hazards& found_;
};

// The operands that may take part in a hazard.
base::ScratchVector<Item> possible_hazards(const RegionList& regions, const BatchStats& all,
                                           const Helpers& helpers) {
  base::ScratchVector<Item> items;
  const bool sides_meet = all.sources.meets(all.destinations);
  if (all.ascending && !sides_meet) return items;
  auto bitmap = WriteBitmap::over(regions, all, helpers);
  if (bitmap && sides_meet) bitmap->add_sources(regions);
  if (bitmap && bitmap->is_conflict_free()) return items;

  items.reserve(regions.size() * (sides_meet ? 2 : 1));
  for (std::size_t index = 0; index < regions.size(); ++index) {
    for (const Side side : {Side::destination, Side::source}) {
      if (regions[index].bounds(side).meets(all.destinations) &&
          !(bitmap && bitmap->cannot_conflict(regions[index], side))) {
        items.push_back(item_for(index, side));
      }
    }
  }
  return items;
}

}  // namespace

Hazards find_hazards(const RegionList& regions, const BatchStats& stats, const Helpers& helpers) {
  Hazards found;
  base::ScratchVector<Item> items = possible_hazards(regions, stats, helpers);
  if (!items.empty()) HazardSearch(regions, found).run(items);
  return found;
}

}  // namespace pitchwise::plan
