#include "plan/region_list.hpp"

#include "base/error.hpp"
#include "plan/key_sort.hpp"

namespace pitchwise::plan {

void check_entry_count(std::size_t count) {
  if (count > max_entries) {
    base::fail(ErrorCode::invalid_value, "{} entries are more than a batch holds ({})", count,
               max_entries);
  }
}

void RegionList::append(const RegionList& other, std::size_t first) {
  const std::size_t start = size();
  const std::span added = other.heads().subspan(first);
  heads_.insert(heads_.end(), added.begin(), added.end());
  if (other.axes_.empty()) return;
  for (Head& head : std::span(heads_).subspan(start))
    head.first_axis += static_cast<std::uint32_t>(axes_.size());
  axes_.insert(axes_.end(), other.axes_.begin(), other.axes_.end());
  axes_before_last_store_ = axes_.size();
}

void RegionList::replace(std::size_t index, RegionRef region) {
  heads_[index] = {region.src, region.dst, region.width, store(region.axes),
                   static_cast<std::uint32_t>(region.axes.size())};
}

void RegionList::replace_back(RegionRef region) {
  axes_.resize(axes_before_last_store_);
  replace(size() - 1, region);
}

void RegionList::sort_and_join() {
  std::ranges::sort(heads_, {}, &Head::dst);
  std::size_t kept = 0;
  for (const Head& head : heads_) {
    if (kept > 0 && head.rank == 0 && heads_[kept - 1].runs_into(head.src, head.dst)) {
      heads_[kept - 1].width += head.width;
    } else {
      heads_[kept++] = head;
    }
  }
  heads_.resize(kept);
  if (kept < heads_.capacity() / 4) heads_.shrink_to_fit();
}

void RegionList::sort_by(Side side, Bounds range) {
  const int shift = key_shift(range.high - range.low);
  base::ScratchVector<std::uint64_t> keys(size());
  for (std::size_t index = 0; index < size(); ++index) {
    keys[index] = (((*this)[index].start(side) - range.low) >> shift << 32) | index;
  }
  sort_by_upper_half(keys);
  base::ScratchVector<Head> sorted;
  sorted.reserve(size());
  for (const std::uint64_t key : keys) sorted.push_back(heads_[static_cast<std::uint32_t>(key)]);
  heads_ = std::move(sorted);
}

void RegionList::remove_empty() {
  std::erase_if(heads_, [](const Head& head) { return head.width == 0; });
}

void RegionList::clear() {
  heads_.clear();
  axes_.clear();
}

std::uint32_t RegionList::store(std::span<const Axis> axes) {
  axes_before_last_store_ = axes_.size();
  const bool repeats =
      axes_.size() >= axes.size() && std::equal(axes.rbegin(), axes.rend(), axes_.rbegin());
  if (!repeats) {
    const std::size_t needed = axes_.size() + axes.size();
    if (needed > axes_.capacity()) {
      // Growth by doubling could hold three times the final size at once, so extrapolate from the
      // axes per region so far.
      const std::size_t regions = heads_.size() + 1;
      const std::size_t expected =
          regions < 64 ? 0 : base::scale(needed, heads_.capacity(), regions);
      axes_.reserve(std::max({expected + (expected / 16), needed + (needed / 4), std::size_t{64}}));
    }
    for (const Axis& axis : axes) axes_.push_back(axis);
  }
  return static_cast<std::uint32_t>(axes_.size() - axes.size());
}

}  // namespace pitchwise::plan
