#include "support/model.hpp"

#include <algorithm>
#include <numeric>

namespace pitchwise::testing {
namespace {

template <class Visit>
void visit_bytes(const View& view, std::size_t axis, const std::byte* at, const Visit& visit) {
  if (axis == view.rank()) {
    for (std::size_t i = 0; i < view.element_size(); ++i) visit(at + i);
    return;
  }
  for (std::size_t i = 0; i < view.shape()[axis]; ++i) {
    visit_bytes(view, axis + 1, at + (static_cast<std::ptrdiff_t>(i) * view.strides()[axis]),
                visit);
  }
}

template <class Visit>
void visit_bytes(const View& view, const Visit& visit) {
  visit_bytes(view, 0, static_cast<const std::byte*>(view.data()), visit);
}

}  // namespace

std::vector<const std::byte*> bytes_of(const View& view) {
  std::vector<const std::byte*> addresses;
  visit_bytes(view, [&](const std::byte* address) { addresses.push_back(address); });
  return addresses;
}

void expect_copies(std::span<const Copy> copies, Arena& destination) {
  std::vector<std::byte> values;
  for (const Copy& ends : copies) {
    visit_bytes(ends.from,
                [&](const std::byte* address) { values.push_back(*Arena::readable(address)); });
  }
  auto next = values.begin();
  for (const Copy& ends : copies) {
    visit_bytes(ends.to,
                [&](const std::byte* address) { destination.expected(address) = *next++; });
  }
}

bool writes_twice(std::span<const Copy> copies) {
  std::vector<const std::byte*> written;
  for (const Copy& ends : copies) {
    visit_bytes(ends.to, [&](const std::byte* address) { written.push_back(address); });
  }
  std::ranges::sort(written);
  return std::ranges::adjacent_find(written) != written.end();
}

std::size_t Layout::span() const {
  std::size_t bytes = element;
  for (std::size_t i = 0; i < shape.size(); ++i) {
    bytes += static_cast<std::size_t>(std::abs(strides[i])) * (shape[i] - 1);
  }
  return bytes;
}

View Layout::at(std::byte* lowest) const {
  for (std::size_t i = 0; i < shape.size(); ++i) {
    if (strides[i] < 0) lowest -= strides[i] * static_cast<std::ptrdiff_t>(shape[i] - 1);
  }
  return View::untyped(lowest, element, shape, strides);
}

std::vector<std::size_t> random_shape(Random& random, std::size_t most_rank,
                                      std::size_t most_elements) {
  std::vector<std::size_t> shape(random.between(0, random.one_in(3) ? most_rank : 3));
  for (std::size_t& extent : shape) {
    extent = random.between(1, std::min(most_elements, random.pick({2, 4, 4, 20, 80, 3000})));
    most_elements /= extent;
  }
  random.shuffle(shape);
  return shape;
}

Layout random_layout(Random& random, std::size_t element, const std::vector<std::size_t>& shape) {
  std::vector<std::size_t> order(shape.size());
  std::iota(order.rbegin(), order.rend(), 0);
  if (random.one_in(2)) random.shuffle(order);
  Layout layout{element, shape, std::vector<std::ptrdiff_t>(shape.size())};
  const bool plain = random.one_in(3);
  std::size_t stride = element;
  std::size_t packed = element;
  for (const std::size_t axis : order) {
    if (!plain && stride < 8 * packed) {
      stride = random.pick({stride, stride, stride, stride * random.between(2, 4),
                            stride + random.between(1, 9), (stride + 63) / 64 * 64});
    }
    layout.strides[axis] = static_cast<std::ptrdiff_t>(stride) * (random.one_in(6) ? -1 : 1);
    stride *= shape[axis];
    packed *= shape[axis];
  }
  return layout;
}

Layout wild_layout(Random& random, std::size_t element, const std::vector<std::size_t>& shape,
                   std::size_t largest_stride) {
  Layout layout{element, shape, std::vector<std::ptrdiff_t>(shape.size())};
  for (std::ptrdiff_t& stride : layout.strides) {
    stride = static_cast<std::ptrdiff_t>(random.between(0, largest_stride));
    if (random.one_in(3)) stride = -stride;
  }
  return layout;
}

std::string describe(const Copy& ends) {
  using ::testing::PrintToString;
  const auto list = [](const auto& values) {
    return PrintToString(std::vector(values.begin(), values.end()));
  };
  return PrintToString(ends.to.element_size()) + " B elements, shape " + list(ends.to.shape()) +
         ", from " + PrintToString(ends.from.data()) + " by " + list(ends.from.strides()) + " to " +
         PrintToString(ends.to.data()) + " by " + list(ends.to.strides());
}

}  // namespace pitchwise::testing
