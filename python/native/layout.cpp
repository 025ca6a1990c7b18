#include "layout.hpp"

#include <vector>

namespace binding {
namespace {

// How many leading axes are left over when a view has taken the last eight that are not of size 1.
std::size_t outer_rank(std::span<const std::ptrdiff_t> shape) {
  std::size_t axis = shape.size();
  for (std::size_t taken = 0; axis > 0 && taken < pitchwise::max_rank;) {
    if (shape[--axis] != 1) ++taken;
  }
  return axis;
}

std::size_t product(std::span<const std::ptrdiff_t> extents) {
  std::size_t result = 1;
  for (const std::ptrdiff_t extent : extents) result *= static_cast<std::size_t>(extent);
  return result;
}

}  // namespace

std::size_t Layout::bytes() const { return element_size * product(shape); }

std::size_t Layout::view_count() const {
  if (element_size == 0 || std::ranges::find(shape, 0) != shape.end()) return 0;
  return product(shape.first(outer_rank(shape)));
}

pitchwise::View Layout::view(std::size_t index) const {
  if (shape.size() <= pitchwise::max_rank) {
    return pitchwise::View::untyped(data, element_size, shape, strides);
  }
  const std::size_t outer = outer_rank(shape);
  std::byte* start = data;
  for (std::size_t axis = outer; axis-- > 0;) {
    const auto extent = static_cast<std::size_t>(shape[axis]);
    start += static_cast<std::ptrdiff_t>(index % extent) * strides[axis];
    index /= extent;
  }
  std::vector<std::ptrdiff_t> inner_shape;
  std::vector<std::ptrdiff_t> inner_strides;
  for (std::size_t axis = outer; axis < shape.size(); ++axis) {
    if (shape[axis] == 1) continue;
    inner_shape.push_back(shape[axis]);
    inner_strides.push_back(strides[axis]);
  }
  return pitchwise::View::untyped(start, element_size, inner_shape, inner_strides);
}

}  // namespace binding
