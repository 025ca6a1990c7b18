#include "harness/shapes.hpp"

#include <algorithm>
#include <numeric>

namespace bench {

Dim dim(std::size_t extent, std::size_t from, std::size_t to) {
  return {extent, static_cast<std::ptrdiff_t>(from), static_cast<std::ptrdiff_t>(to)};
}

Box gather(std::size_t width, std::size_t pitch, std::size_t rows) {
  return {0, 0, width, {dim(rows, pitch, width)}};
}

Box transposed(std::size_t element, std::size_t rows, std::size_t columns) {
  return {0,
          0,
          element,
          {dim(columns, element, rows * element), dim(rows, columns * element, element)}};
}

Box halo_box(Grid grid, Direction direction, std::array<int, 3> zyx, std::size_t packed) {
  const std::size_t cells = grid.cells;
  const std::size_t depth = grid.depth;
  const std::size_t pitch = (cells + (2 * depth)) * sizeof(double);
  const std::size_t slice = pitch * (cells + (2 * depth));
  const auto first = [&](int side) {
    const std::size_t outward = direction == Direction::unpack && side != 0 ? depth : 0;
    return side > 0 ? cells + outward : depth - outward;
  };
  const auto extent = [&](int side) { return side == 0 ? cells : depth; };
  const auto [z, y, x] = zyx;
  const std::size_t width = extent(x) * sizeof(double);
  Box box{(first(z) * slice) + (first(y) * pitch) + (first(x) * sizeof(double)), packed, width, {}};
  if (extent(z) > 1) box.dims.push_back(dim(extent(z), slice, extent(y) * width));
  if (extent(y) > 1) box.dims.push_back(dim(extent(y), pitch, width));
  return direction == Direction::pack ? box : box.reversed();
}

std::vector<Box> whole_halo(Grid grid, Direction direction) {
  std::vector<Box> boxes;
  std::size_t packed = 0;
  for (int i = 0; i < 27; ++i) {
    if (i == 13) continue;
    boxes.push_back(halo_box(grid, direction, {(i / 9) - 1, (i / 3 % 3) - 1, (i % 3) - 1}, packed));
    packed += boxes.back().rows() * boxes.back().width;
  }
  return boxes;
}

std::vector<Box> scattered(std::size_t count, std::size_t slot, std::size_t narrowest,
                           std::size_t pool, std::mt19937_64& random) {
  const auto shuffled_slots = [&] {
    std::vector<std::size_t> slots(pool / slot);
    std::iota(slots.begin(), slots.end(), 0);
    std::ranges::shuffle(slots, random);
    return slots;
  };
  const auto from = shuffled_slots();
  const auto to = shuffled_slots();
  std::vector<Box> boxes;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t width = narrowest + (random() % (slot - narrowest + 1));
    const auto place = [&](std::size_t index) {
      return (index * slot) + (random() % (slot - width + 1));
    };
    boxes.push_back({place(from[i]), place(to[i]), width, {}});
  }
  return boxes;
}

}  // namespace bench
