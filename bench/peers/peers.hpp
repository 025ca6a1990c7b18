#pragma once

#include <bit>

#include "harness/implementation.hpp"

namespace bench {

Implementation eigen();
Implementation opencv();

/// The widest element, up to 8 bytes, to which all of a box's rows are aligned.
inline std::size_t widest_element(const Box& box) {
  std::size_t bits = 8 | box.from | box.to | box.width;
  for (const Dim& dim : box.dims) bits |= static_cast<std::size_t>(dim.from | dim.to);
  return std::size_t{1} << std::countr_zero(bits);
}

/// A 2D copy, or a transposition of `rows` x `columns` source elements of `width` bytes.
struct Plane {
  const std::byte* src;
  std::byte* dst;
  std::size_t width;
  std::size_t element;
  Dim rows;
  Dim columns;  ///< of extent 0 unless it is a transposition
};

/// The work as calls of a library that knows two dimensions.
inline std::vector<Plane> planes_of(const Workload& workload, const std::byte* src,
                                    std::byte* dst) {
  std::vector<Plane> planes;
  for (Box outer : workload.boxes) {
    const auto width = static_cast<std::ptrdiff_t>(outer.width);
    Plane plane{nullptr, nullptr, outer.width, widest_element(outer), {1, width, width}, {}};
    if (workload.fill_size != 0) plane.element = workload.fill_size;
    const auto take = [&](Dim& dim) {
      dim = outer.dims.back();
      outer.dims.pop_back();
    };
    if (!outer.dims.empty()) take(plane.rows);
    if (!outer.dims.empty() && plane.rows.to == width && outer.dims.back().from == width) {
      take(plane.columns);
    }
    outer.for_rows(0, outer.rows(), [&](std::ptrdiff_t from, std::ptrdiff_t to) {
      plane.src = src + from;
      plane.dst = dst + to;
      planes.push_back(plane);
    });
  }
  return planes;
}

}  // namespace bench
