#include "plan/overlap.hpp"

#include <numeric>

namespace pitchwise::plan {
namespace {

// Count one region's bytes up from its lowest and the other's down from its highest. They share a
// byte exactly if some multiples of their strides, plus a remainder within the two widths, add up
// to the distance between those ends. That is a bounded linear Diophantine equation; this searches
// for its multiples, largest stride first.
class DiophantineSearch {
 public:
  DiophantineSearch(std::size_t slack, std::size_t budget) : slack_(slack), budget_(budget) {}

  void add_axes(RegionRef region, Side side) {
    for (const Axis& axis : region.axes) add(base::magnitude(axis.stride(side)), axis.extent - 1);
  }

  Overlap solve(std::size_t target) {
    // A stride of at most slack + 1 leaves no sum out, so its term can be merged into the slack.
    for (; count_ > 0 && terms_[count_ - 1].stride <= slack_ + 1; --count_) {
      slack_ += terms_[count_ - 1].stride * terms_[count_ - 1].most;
    }
    std::size_t max_sum = slack_;
    std::size_t divisor = 0;
    for (std::size_t level = count_; level-- > 0;) {
      Term& term = terms_[level];
      term.max_later_sum = max_sum;
      term.divisor = divisor = std::gcd(divisor, term.stride);
      max_sum += term.stride * term.most;
    }
    return search(0, target);
  }

 private:
  struct Term {
    std::size_t stride;
    std::size_t most;           // largest multiple
    std::size_t max_later_sum;  // largest sum of the later terms and the remainder
    std::size_t divisor;        // of this stride and all later ones
  };

  void add(std::size_t stride, std::size_t most) {
    std::size_t slot = 0;
    while (slot < count_ && terms_[slot].stride > stride) ++slot;
    if (slot < count_ && terms_[slot].stride == stride) {
      terms_[slot].most += most;
      return;
    }
    for (std::size_t i = count_++; i > slot; --i) terms_[i] = terms_[i - 1];
    terms_[slot] = {stride, most, 0, 0};
  }

  Overlap search(std::size_t level, std::size_t target) {
    if (level == count_) return target <= slack_ ? Overlap::yes : Overlap::no;
    const Term& term = terms_[level];
    if (target % term.divisor > slack_) return Overlap::no;
    const std::size_t first =
        target > term.max_later_sum ? base::ceil_div(target - term.max_later_sum, term.stride) : 0;
    const std::size_t last = std::min(term.most, target / term.stride);
    for (std::size_t multiple = first; multiple <= last; ++multiple) {
      if (budget_ == 0) return Overlap::unknown;
      --budget_;
      const Overlap found = search(level + 1, target - (multiple * term.stride));
      if (found != Overlap::no) return found;
    }
    return Overlap::no;
  }

  std::size_t slack_;
  std::size_t budget_;
  std::size_t count_ = 0;
  std::array<Term, 2 * Region::max_axes> terms_;
};

}  // namespace

Overlap overlap(RegionRef a, Side side_a, RegionRef b, Side side_b) {
  const Bounds bounds_a = a.bounds(side_a);
  const Bounds bounds_b = b.bounds(side_b);
  if (!bounds_a.meets(bounds_b)) return Overlap::no;
  constexpr std::size_t most_steps = std::size_t{1} << 26;
  DiophantineSearch search(a.width + b.width - 2,
                           std::min(most_steps, (most_steps / 16) + (16 * (a.rows() + b.rows()))));
  search.add_axes(a, side_a);
  search.add_axes(b, side_b);
  return search.solve(bounds_b.high - 1 - bounds_a.low);
}

Overlap self_overlap(RegionRef region) {
  if (nests(region)) return Overlap::no;
  const Bounds bounds = region.bounds(Side::destination);
  if (region.bytes() > bounds.high - bounds.low) return Overlap::yes;

  // Two rows that collide have an outermost axis on which they differ. Shifting both along it
  // puts one in that axis's first step.
  for (std::size_t rank = 1; rank <= region.axes.size(); ++rank) {
    Region later({region.src, region.dst, region.width, region.axes.first(rank)});
    later.narrow(rank - 1, 1, later[rank - 1].extent - 1);
    const RegionRef first{region.src, region.dst, region.width, region.axes.first(rank - 1)};
    const Overlap found = overlap(first, Side::destination, later, Side::destination);
    if (found != Overlap::no) return found;
  }
  return Overlap::no;
}

}  // namespace pitchwise::plan
