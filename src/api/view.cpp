#include <fmt/format.h>
#include <fmt/ranges.h>

#include <pitchwise/view.hpp>

#include "api/views.hpp"
#include "base/error.hpp"

namespace pitchwise {

using api::show;
using base::fail;

void detail::refuse_rank(std::size_t rank) {
  fail(ErrorCode::invalid_value, "View: {} axes are more than the limit of {}", rank, max_rank);
}

View::View(const void* data, std::size_t element_size, bool read_only, const Shape& shape,
           const Strides* strides)
    : data_(data),
      element_size_(element_size),
      read_only_(read_only),
      shape_(shape),
      strides_(strides != nullptr ? *strides : Strides(shape)) {
  if (element_size == 0) fail(ErrorCode::invalid_value, "View: the element size is 0");
  if (strides_.size() != shape.size()) {
    fail(ErrorCode::invalid_value, "View: shape {} has {} axes, but strides {} has {}", show(shape),
         shape.size(), show(strides_), strides_.size());
  }
  // Empty axes count as one, so that an empty view's other extents are held to the same limits.
  base::Checked bytes = element_size;
  base::Checked span = element_size;
  for (std::size_t axis = rank(); axis-- > 0;) {
    const std::size_t extent = std::max<std::size_t>(shape[axis], 1);
    if (strides == nullptr) strides_[axis] = static_cast<std::ptrdiff_t>(bytes.value());
    bytes = bytes * extent;
    span = span + base::Checked(base::magnitude(strides_[axis])) * (extent - 1);
  }
  if (!bytes.fits()) {
    fail(ErrorCode::overflow, "View: shape {} of {}-byte elements overflows the address space",
         show(shape), element_size);
  }
  if (!span.fits()) {
    fail(ErrorCode::overflow, "View: shape {} with strides {} overflows the address space",
         show(shape), show(strides_));
  }
}

namespace {

// A null view stays null, so that a copy still refuses it.
const void* advanced(const void* data, std::size_t steps, std::ptrdiff_t stride) {
  if (data == nullptr) return nullptr;
  return reinterpret_cast<const void*>(plan::stepped(plan::address_of(data), steps, stride));
}

}  // namespace

View View::slice(Range axis0, Range axis1, Range axis2, Range axis3, Range axis4, Range axis5,
                 Range axis6, Range axis7) const {
  const std::array ranges{axis0, axis1, axis2, axis3, axis4, axis5, axis6, axis7};
  View result = *this;
  for (std::size_t axis = 0; axis < max_rank; ++axis) {
    const Range& range = ranges[axis];
    if (range.begin == 0 && range.end == Range::to_end && range.step == 1) continue;
    if (axis >= rank()) {
      fail(ErrorCode::invalid_value, "View::slice: shape {} has no axis {}", show(shape_), axis);
    }
    const std::size_t end = range.end == Range::to_end ? shape_[axis] : range.end;
    // Printed with a sign, since that is what a number this large was.
    const auto signed_value = [](std::size_t value) { return static_cast<std::ptrdiff_t>(value); };
    if (range.begin > end || end > shape_[axis]) {
      fail(ErrorCode::invalid_value, "View::slice: [{}, {}) is not within axis {} of shape {}",
           signed_value(range.begin), signed_value(end), axis, show(shape_));
    }
    if (signed_value(range.step) <= 0) {
      fail(ErrorCode::invalid_value, "View::slice: the step of axis {} is {}; flip() reverses",
           axis, signed_value(range.step));
    }
    result.shape_[axis] = base::ceil_div(end - range.begin, range.step);
    if (result.shape_[axis] > 0) result.data_ = advanced(result.data_, range.begin, strides_[axis]);
    if (result.shape_[axis] > 1) result.strides_[axis] *= signed_value(range.step);
  }
  return result;
}

View View::permute(const PerAxis<std::size_t>& order) const {
  constexpr std::array<std::size_t, max_rank> axes{0, 1, 2, 3, 4, 5, 6, 7};
  if (!std::ranges::is_permutation(order, std::span(axes).first(rank()))) {
    fail(ErrorCode::invalid_value, "View::permute: {} does not name each axis of shape {} once",
         show(order), show(shape_));
  }
  View result = *this;
  for (std::size_t axis = 0; axis < rank(); ++axis) {
    result.shape_[axis] = shape_[order[axis]];
    result.strides_[axis] = strides_[order[axis]];
  }
  return result;
}

View View::flip(std::size_t axis) const {
  if (axis >= rank()) {
    fail(ErrorCode::invalid_value, "View::flip: shape {} has no axis {}", show(shape_), axis);
  }
  View result = *this;
  if (shape_[axis] > 1) {
    result.data_ = advanced(data_, shape_[axis] - 1, strides_[axis]);
    result.strides_[axis] = -strides_[axis];
  }
  return result;
}

View View::broadcast(const Shape& shape) const {
  const auto refuse = [&] {
    fail(ErrorCode::invalid_value, "View::broadcast: shape {} does not stretch to {}", show(shape_),
         show(shape));
  };
  if (shape.size() < rank()) refuse();
  const std::size_t added = shape.size() - rank();
  Strides strides(shape);
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    const bool repeats = axis < added || shape_[axis - added] == 1;
    if (!repeats && shape_[axis - added] != shape[axis]) refuse();
    strides[axis] = repeats ? 0 : strides_[axis - added];
  }
  View result(data_, element_size_, read_only_, shape, &strides);
  result.number_ = number_;
  return result;
}

}  // namespace pitchwise
