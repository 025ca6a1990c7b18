// Where an array's elements lie, in any number of axes.
#pragma once

#include <cstddef>
#include <optional>
#include <pitchwise/batch.hpp>
#include <span>
#include <vector>

namespace binding {

/// It borrows its shape and strides, which count bytes.
struct Layout {
  std::byte* data = nullptr;
  std::size_t element_size = 0;
  std::span<const std::ptrdiff_t> shape;
  std::span<const std::ptrdiff_t> strides;

  [[nodiscard]] std::size_t count() const;
  [[nodiscard]] std::size_t bytes() const { return element_size * count(); }
  /// From its lowest byte to its highest.
  [[nodiscard]] std::span<const std::byte> span() const;
  /// The one stride that steps through all elements in C's order, if there is one.
  [[nodiscard]] std::optional<std::ptrdiff_t> flat_stride() const;
  [[nodiscard]] bool is_packed() const {
    return flat_stride() == static_cast<std::ptrdiff_t>(element_size);
  }
  /// The element at this position in C's order.
  [[nodiscard]] std::byte* element(std::size_t position) const;
  [[nodiscard]] Layout axes(std::size_t first, std::size_t count) const {
    return {data, element_size, shape.subspan(first, count), strides.subspan(first, count)};
  }
  /// In all but the address.
  [[nodiscard]] bool is_like(const Layout& other) const;

  /// One view holds a layout of up to eight axes. With more, it takes several; layouts of one shape
  /// are cut alike.
  [[nodiscard]] std::size_t view_count() const;
  [[nodiscard]] pitchwise::View view(std::size_t index) const;
};

/// A layout that owns its shape and strides, so that they can change.
struct OwnedLayout {
  explicit OwnedLayout(const Layout& layout)
      : data(layout.data),
        element_size(layout.element_size),
        shape(layout.shape.begin(), layout.shape.end()),
        strides(layout.strides.begin(), layout.strides.end()) {}

  [[nodiscard]] Layout layout() const { return {data, element_size, shape, strides}; }
  void remove_axes(std::size_t first, std::size_t count);

  std::byte* data;
  std::size_t element_size;
  std::vector<std::ptrdiff_t> shape;
  std::vector<std::ptrdiff_t> strides;
};

/// The two have one shape. An empty copy is an entry too, so that the library's messages count as
/// the caller does.
void add_copy(pitchwise::Batch& batch, const Layout& to, const Layout& from);

}  // namespace binding
