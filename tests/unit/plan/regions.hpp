#pragma once

#include <set>

#include "plan/region.hpp"
#include "support/random.hpp"

namespace pitchwise::plan {

inline Region region_of(Address src, Address dst, std::size_t width,
                        std::initializer_list<Axis> axes = {}) {
  Region region(src, dst, width);
  for (const Axis& axis : axes) region.push(axis);
  region.fold();
  return region;
}

inline void add_bytes(RegionRef region, Side side, std::multiset<Address>& bytes) {
  if (region.axes.empty()) {
    for (std::size_t i = 0; i < region.width; ++i) bytes.insert(region.start(side) + i);
    return;
  }
  for (std::size_t step = 0; step < region.axes.back().extent; ++step) {
    add_bytes(region.at_step(step), side, bytes);
  }
}

inline bool share_a_byte(RegionRef a, Side side_a, RegionRef b, Side side_b) {
  std::multiset<Address> bytes_a;
  std::multiset<Address> bytes_b;
  add_bytes(a, side_a, bytes_a);
  add_bytes(b, side_b, bytes_b);
  return std::ranges::any_of(bytes_a, [&](Address byte) { return bytes_b.contains(byte); });
}

}  // namespace pitchwise::plan
