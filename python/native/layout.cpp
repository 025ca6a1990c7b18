#include "layout.hpp"

#include <algorithm>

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

std::size_t Layout::count() const { return product(shape); }

std::span<const std::byte> Layout::span() const {
  if (bytes() == 0) return {};
  const std::byte* low = data;
  const std::byte* high = data + element_size;
  for (std::size_t axis = 0; axis < shape.size(); ++axis)
    (strides[axis] < 0 ? low : high) += (shape[axis] - 1) * strides[axis];
  return {low, high};
}

std::optional<std::ptrdiff_t> Layout::flat_stride() const {
  auto stride = static_cast<std::ptrdiff_t>(element_size);
  std::ptrdiff_t inside = 1;
  for (std::size_t axis = shape.size(); axis-- > 0; inside *= shape[axis]) {
    if (shape[axis] == 1) continue;
    if (inside == 1) stride = strides[axis];
    if (strides[axis] != stride * inside) return std::nullopt;
  }
  return stride;
}

std::byte* Layout::element(std::size_t position) const {
  std::byte* address = data;
  for (std::size_t axis = shape.size(); axis-- > 0 && position > 0;) {
    const auto extent = static_cast<std::size_t>(shape[axis]);
    address += static_cast<std::ptrdiff_t>(position % extent) * strides[axis];
    position /= extent;
  }
  return address;
}

bool Layout::is_like(const Layout& other) const {
  if (element_size != other.element_size || !std::ranges::equal(shape, other.shape)) return false;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] > 1 && strides[axis] != other.strides[axis]) return bytes() == 0;
  }
  return true;
}

std::size_t Layout::view_count() const {
  if (element_size == 0 || std::ranges::find(shape, 0) != shape.end()) return 0;
  return product(shape.first(outer_rank(shape)));
}

pitchwise::View Layout::view(std::size_t index) const {
  if (shape.size() <= pitchwise::max_rank) {
    return pitchwise::View::untyped(data, element_size, shape, strides);
  }
  const std::size_t outer = outer_rank(shape);
  std::byte* const start = axes(0, outer).element(index);
  std::vector<std::ptrdiff_t> inner_shape;
  std::vector<std::ptrdiff_t> inner_strides;
  for (std::size_t axis = outer; axis < shape.size(); ++axis) {
    if (shape[axis] == 1) continue;
    inner_shape.push_back(shape[axis]);
    inner_strides.push_back(strides[axis]);
  }
  return pitchwise::View::untyped(start, element_size, inner_shape, inner_strides);
}

void OwnedLayout::remove_axes(std::size_t first, std::size_t count) {
  for (std::vector<std::ptrdiff_t>* numbers : {&shape, &strides}) {
    const auto start = numbers->begin() + static_cast<std::ptrdiff_t>(first);
    numbers->erase(start, start + static_cast<std::ptrdiff_t>(count));
  }
}

void add_copy(pitchwise::Batch& batch, const Layout& to, const Layout& from) {
  const std::size_t count = to.view_count();
  for (std::size_t index = 0; index < count; ++index)
    batch.add({.from = from.view(index), .to = to.view(index)});
  if (count > 0) return;
  const pitchwise::View nothing{static_cast<std::byte*>(nullptr), {0}};
  batch.add({.from = nothing, .to = nothing});
}

}  // namespace binding
