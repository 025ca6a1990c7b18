// Where an array's elements lie, in any number of axes.
#pragma once

#include <cstddef>
#include <pitchwise/view.hpp>
#include <span>

namespace binding {

/// It borrows its shape and strides, which count bytes.
struct Layout {
  std::byte* data = nullptr;
  std::size_t element_size = 0;
  std::span<const std::ptrdiff_t> shape;
  std::span<const std::ptrdiff_t> strides;

  [[nodiscard]] std::size_t bytes() const;

  /// One view holds a layout of up to eight axes. With more, it takes several; layouts of one shape
  /// are cut alike.
  [[nodiscard]] std::size_t view_count() const;
  [[nodiscard]] pitchwise::View view(std::size_t index) const;
};

}  // namespace binding
