// Copies between two paged caches.
#pragma once

#include <pitchwise/batch.hpp>
#include <vector>

#include "array.hpp"

namespace binding {

/// An array, seen as blocks along one axis.
class PagedArray {
 public:
  /// A negative axis counts from the end.
  PagedArray(const Array& array, std::ptrdiff_t axis);

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] Layout block(std::size_t index) const;

 private:
  Layout whole_;
  std::size_t count_ = 0;
  std::ptrdiff_t block_stride_ = 0;
  std::vector<std::ptrdiff_t> shape_;
  std::vector<std::ptrdiff_t> strides_;
};

/// The checked arguments of copy_blocks. Only making and dropping it needs the GIL.
class BlockMoves {
 public:
  BlockMoves(const Array& dst, const Array& src, nb::handle dst_index, nb::handle src_index,
             std::ptrdiff_t axis);

  [[nodiscard]] pitchwise::Batch batch() const;
  [[nodiscard]] std::size_t bytes() const { return order_.size() * dst_.block(0).bytes(); }

 private:
  PagedArray dst_;
  PagedArray src_;
  std::vector<std::size_t> dst_index_;
  std::vector<std::size_t> src_index_;
  /// By destination, which spares the library its search for entries that overlap.
  std::vector<std::size_t> order_;
};

}  // namespace binding
