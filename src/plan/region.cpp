#include "plan/region.hpp"

#include <utility>

namespace pitchwise::plan {

void Region::insert(std::size_t index, Axis axis) {
  for (std::size_t i = rank_++; i > index; --i) axes_[i] = axes_[i - 1];
  axes_[index] = axis;
}

Axis Region::remove(std::size_t index) {
  const Axis axis = axes_[index];
  for (--rank_; index < rank_; ++index) axes_[index] = axes_[index + 1];
  return axis;
}

void Region::flip(std::size_t index) {
  Axis& axis = axes_[index];
  narrow(index, axis.extent - 1, axis.extent);
  axis.src = -axis.src;
  axis.dst = -axis.dst;
}

void Region::narrow(std::size_t index, std::size_t first, std::size_t count) {
  Axis& axis = axes_[index];
  src = stepped(src, first, axis.src);
  dst = stepped(dst, first, axis.dst);
  axis.extent = count;
}

void Region::fold() {
  std::size_t sorted = 0;
  for (std::size_t i = 0; i < rank_; ++i) {
    if (axes_[i].extent == 1) continue;
    if (axes_[i].dst < 0) flip(i);
    std::size_t slot = sorted++;
    if (slot != i) axes_[slot] = axes_[i];
    for (; slot > 0 && axes_[slot - 1].dst > axes_[slot].dst; --slot) {
      std::swap(axes_[slot - 1], axes_[slot]);
    }
  }

  rank_ = 0;
  for (std::size_t i = 0; i < sorted; ++i) {
    const Axis& axis = axes_[i];
    const auto continues = [&](std::ptrdiff_t src_length, std::ptrdiff_t dst_length) {
      return axis.src == src_length && axis.dst == dst_length;
    };
    if (rank_ == 0) {
      const auto length = static_cast<std::ptrdiff_t>(width);
      if (continues(length, length)) {
        width *= axis.extent;
        continue;
      }
    } else {
      Axis& inner = axes_[rank_ - 1];
      const auto steps = static_cast<std::ptrdiff_t>(inner.extent);
      if (continues(inner.src * steps, inner.dst * steps)) {
        inner.extent *= axis.extent;
        continue;
      }
    }
    if (rank_ != i) axes_[rank_] = axis;
    ++rank_;
  }
}

Staged stage_through(RegionRef region, Address buffer) {
  Staged staged{.in = {region.src, buffer, region.width},
                .out = {buffer, region.dst, region.width}};
  auto packed = static_cast<std::ptrdiff_t>(region.width);
  for (const Axis& axis : region.axes) {
    staged.in.push({axis.extent, axis.src, packed});
    staged.out.push({axis.extent, packed, axis.dst});
    packed *= static_cast<std::ptrdiff_t>(axis.extent);
  }
  staged.in.fold();
  staged.out.fold();
  return staged;
}

}  // namespace pitchwise::plan
