#pragma once

#include "cpu/kernels.hpp"

namespace pitchwise::cpu {

/// A position among the cells of a region, counted with the first axis fastest.
class Cursor {
 public:
  void seek(const plan::Region& region, std::size_t cell) {
    src_ = region.src;
    dst_ = region.dst;
    for (std::size_t i = 0; i < region.rank(); ++i) {
      index_[i] = 0;
      if (cell == 0) continue;
      move(region[i], i, cell % region[i].extent);
      cell /= region[i].extent;
    }
  }

  [[nodiscard]] Stripe stripe() const { return stripe_at(src_, dst_); }
  [[nodiscard]] plan::Address src() const { return src_; }
  [[nodiscard]] plan::Address dst() const { return dst_; }
  [[nodiscard]] std::size_t left_on_first_axis(const plan::Region& region) const {
    return region[0].extent - index_[0];
  }

  /// Moves on by `cells`, which is at most left_on_first_axis().
  void advance(const plan::Region& region, std::size_t cells) {
    for (std::size_t i = 0; i < region.rank(); ++i, cells = 1) {
      const plan::Axis& axis = region[i];
      if (index_[i] + cells < axis.extent) return move(axis, i, cells);
      move(axis, i, 0 - index_[i]);
    }
  }

 private:
  // `steps` wraps around to go back.
  void move(const plan::Axis& axis, std::size_t i, std::size_t steps) {
    index_[i] += steps;
    src_ = plan::stepped(src_, steps, axis.src);
    dst_ = plan::stepped(dst_, steps, axis.dst);
  }

  plan::Address src_;
  plan::Address dst_;
  std::array<std::size_t, plan::Region::max_axes> index_;
};

}  // namespace pitchwise::cpu
