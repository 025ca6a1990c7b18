#include "blocks.hpp"

#include <algorithm>

#include "indices.hpp"

namespace binding {

PagedArray::PagedArray(const Array& array, std::ptrdiff_t axis)
    : whole_(array.layout()),
      shape_(whole_.shape.begin(), whole_.shape.end()),
      strides_(whole_.strides.begin(), whole_.strides.end()) {
  const std::ptrdiff_t rank = std::ssize(shape_);
  if (axis < -rank || axis >= rank) {
    fail(PyExc_ValueError, "{} has shape {}, and so no axis {}", array.name(), array.shape(), axis);
  }
  if (axis < 0) axis += rank;
  count_ = static_cast<std::size_t>(shape_.begin()[axis]);
  block_stride_ = strides_.begin()[axis];
  shape_.erase(shape_.begin() + axis);
  strides_.erase(strides_.begin() + axis);
}

Layout PagedArray::block(std::size_t index) const {
  return {whole_.data + (static_cast<std::ptrdiff_t>(index) * block_stride_), whole_.element_size,
          shape_, strides_};
}

BlockMoves::BlockMoves(const Array& dst, const Array& src, nb::handle dst_index,
                       nb::handle src_index, std::ptrdiff_t axis)
    : dst_(dst, axis), src_(src, axis) {
  dst.check_writable();
  dst.check_same_dtype(src);
  if (!std::ranges::equal(dst_.block(0).shape, src_.block(0).shape)) {
    fail(PyExc_ValueError, "dst has shape {} and src has shape {}, but only axis {} may differ",
         dst.shape(), src.shape(), axis);
  }
  dst_index_ = read_indices(dst_index, {"dst_index"}, dst_.count());
  src_index_ = read_indices(src_index, {"src_index"}, src_.count());
  if (dst_index_.size() != src_index_.size()) {
    fail(PyExc_ValueError, "dst_index has length {}, but src_index has length {}",
         dst_index_.size(), src_index_.size());
  }
  order_ = ascending(dst_index_, {"dst_index"}, dst_.count());
}

pitchwise::Batch BlockMoves::batch() const {
  const std::size_t views = dst_.block(0).view_count();
  pitchwise::Batch batch;
  batch.reserve(order_.size() * views);
  for (const std::size_t position : order_) {
    const Layout to = dst_.block(dst_index_[position]);
    const Layout from = src_.block(src_index_[position]);
    for (std::size_t index = 0; index < views; ++index) {
      batch.add({.from = from.view(index), .to = to.view(index)});
    }
  }
  return batch;
}

}  // namespace binding
