#pragma once

#include "base/scratch.hpp"
#include "plan/region.hpp"

namespace pitchwise::plan {

/// The most entries in a batch, so that regions and their axes can be numbered in 32 bits.
inline constexpr std::size_t max_entries = std::size_t{1} << 28;

/// Throws Error for more than max_entries.
void check_entry_count(std::size_t count);

/// Regions, stored compactly: 32 bytes each, and 24 for each axis unless the region before it has
/// the same axes.
class RegionList {
 public:
  /// The fixed-size part of a region. A contiguous region has no axes, and needs nothing more.
  struct Head {
    Address src;
    Address dst;
    std::size_t width;
    std::uint32_t first_axis;
    std::uint32_t rank;

    /// Whether this region is contiguous and ends exactly at these two addresses.
    [[nodiscard]] bool runs_into(Address next_src, Address next_dst) const {
      return rank == 0 && next_src == src + width && next_dst == dst + width;
    }
  };

  [[nodiscard]] std::size_t size() const { return heads_.size(); }
  [[nodiscard]] bool empty() const { return heads_.empty(); }

  /// Valid until the list changes.
  RegionRef operator[](std::size_t index) const {
    const Head& head = heads_[index];
    return {head.src, head.dst, head.width, {axes_.data() + head.first_axis, head.rank}};
  }
  [[nodiscard]] RegionRef back() const { return (*this)[size() - 1]; }

  /// `region` must not refer into this list.
  [[gnu::always_inline]] void push_back(const RegionRef& region) {
    const std::uint32_t first_axis = region.axes.empty() ? 0 : store(region.axes);
    Head& head = heads_.emplace_back();
    head.src = region.src;
    head.dst = region.dst;
    head.width = region.width;
    head.first_axis = first_axis;
    head.rank = static_cast<std::uint32_t>(region.axes.size());
  }
  /// Pushes up to `most` contiguous regions, which `write` stores from its argument on. That
  /// returns where they end.
  template <class Write>
  void push_spans(std::size_t most, const Write& write) {
    const std::size_t before = size();
    heads_.resize(before + most);
    heads_.resize(static_cast<std::size_t>(write(heads_.data() + before) - heads_.data()));
  }
  /// Pushes the regions of another list, from `first` on.
  void append(const RegionList& other, std::size_t first);
  void replace(std::size_t index, RegionRef region);
  /// Replaces a strided region that was just pushed, and reuses the room of its axes.
  void replace_back(RegionRef region);
  /// Lengthens the rows of the last region.
  void widen_back(std::size_t bytes) { heads_.back().width += bytes; }

  void remove_empty();
  /// Orders the regions by destination, and joins contiguous ones that then continue each other.
  void sort_and_join();
  /// Orders the regions, roughly, by where one side starts. `range` holds all of that side.
  void sort_by(Side side, Bounds range);
  void reserve(std::size_t count) { heads_.reserve(count); }
  void clear();

  [[nodiscard]] std::span<const Head> heads() const { return heads_; }

 private:
  std::uint32_t store(std::span<const Axis> axes);

  base::ScratchVector<Head> heads_;
  base::ScratchVector<Axis> axes_;
  std::size_t axes_before_last_store_ = 0;
};

}  // namespace pitchwise::plan
