// The one form to which every view, descriptor and fill is lowered.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

#include "base/checked.hpp"

namespace pitchwise::plan {

/// An integer, since regions are compared across allocations and need not be in host memory.
using Address = std::uintptr_t;

inline Address address_of(const void* pointer) { return reinterpret_cast<Address>(pointer); }

/// `address` moved by `steps` strides.
constexpr Address stepped(Address address, std::size_t steps, std::ptrdiff_t stride) {
  return address + (steps * static_cast<Address>(stride));
}

/// Whether `bytes` from `address` stay clear of the end of the address space.
constexpr bool fits_after(Address address, base::Checked bytes) {
  return bytes.fits() && bytes.value() <= std::numeric_limits<Address>::max() - address;
}

enum class Side : std::uint8_t { source, destination };

/// One dimension of a copy. Strides are in bytes.
struct Axis {
  std::size_t extent;
  std::ptrdiff_t src;
  std::ptrdiff_t dst;

  [[nodiscard]] std::ptrdiff_t stride(Side side) const { return side == Side::source ? src : dst; }
  friend bool operator==(const Axis&, const Axis&) = default;
};

/// The addresses from `low` up to, and not including, `high`.
struct Bounds {
  Address low = std::numeric_limits<Address>::max();
  Address high = 0;

  [[nodiscard]] bool meets(Bounds other) const { return low < other.high && other.low < high; }
  [[nodiscard]] bool holds(Bounds other) const { return low <= other.low && other.high <= high; }
  void include(Bounds other) {
    low = std::min(low, other.low);
    high = std::max(high, other.high);
  }
};

/// A region whose axes are stored elsewhere.
struct RegionRef {
  Address src;
  Address dst;
  std::size_t width;
  std::span<const Axis> axes;

  [[nodiscard]] Address start(Side side) const { return side == Side::source ? src : dst; }

  [[nodiscard]] std::size_t rows() const {
    std::size_t rows = 1;
    for (const Axis& axis : axes) rows *= axis.extent;
    return rows;
  }
  [[nodiscard]] std::size_t bytes() const { return rows() * width; }

  /// Whether the two refer to the same axes, as like neighbours in a RegionList do.
  [[nodiscard]] bool shares_axes_with(const RegionRef& other) const {
    return axes.data() == other.axes.data() && axes.size() == other.axes.size();
  }

  /// What lies at one step of the outermost axis.
  [[nodiscard]] RegionRef at_step(std::size_t step) const {
    return {stepped(src, step, axes.back().src), stepped(dst, step, axes.back().dst), width,
            axes.first(axes.size() - 1)};
  }

  [[nodiscard]] Bounds bounds(Side side) const {
    Bounds bounds{start(side), start(side) + width};
    for (const Axis& axis : axes) {
      Address& end = axis.stride(side) < 0 ? bounds.low : bounds.high;
      end = stepped(end, axis.extent - 1, axis.stride(side));
    }
    return bounds;
  }
};

/// What to add, modulo 2^64, to the sources and destinations of some regions.
struct Shift {
  Address src = 0;
  Address dst = 0;

  RegionRef operator()(RegionRef region) const {
    return {region.src + src, region.dst + dst, region.width, region.axes};
  }
};

/// Rows of `width` contiguous bytes, repeated along some axes, innermost first.
/// A width of zero is the empty region. Only the axes in use are ever initialised or copied,
/// which matters to a copy that takes 30 ns in all.
class Region {
 public:
  /// A view's eight, and room for those that joining and blocking add.
  static constexpr std::size_t max_axes = 12;

  Address src = 0;
  Address dst = 0;
  std::size_t width = 0;

  // NOLINTBEGIN(cppcoreguidelines-pro-type-member-init, modernize-use-equals-default)
  Region() {}
  Region(Address from, Address to, std::size_t row_bytes) : src(from), dst(to), width(row_bytes) {}
  explicit Region(RegionRef other) { assign(other); }
  Region(const Region& other) { assign(other); }
  // NOLINTEND(cppcoreguidelines-pro-type-member-init, modernize-use-equals-default)
  Region& operator=(const Region& other) {
    if (this != &other) assign(other);
    return *this;
  }
  ~Region() = default;

  operator RegionRef() const { return ref(); }
  [[nodiscard]] RegionRef ref() const { return {src, dst, width, axes()}; }
  [[nodiscard]] bool empty() const { return width == 0; }
  [[nodiscard]] std::size_t rank() const { return rank_; }
  [[nodiscard]] std::span<const Axis> axes() const { return {axes_.data(), rank_}; }
  [[nodiscard]] std::span<Axis> axes() { return {axes_.data(), rank_}; }
  const Axis& operator[](std::size_t index) const { return axes_[index]; }
  Axis& operator[](std::size_t index) { return axes_[index]; }

  /// Adds an outermost axis.
  void push(Axis axis) { axes_[rank_++] = axis; }
  void insert(std::size_t index, Axis axis);
  Axis remove(std::size_t index);
  /// Walks one axis from its other end. The same bytes go to the same places.
  void flip(std::size_t index);
  /// Keeps `count` steps of one axis, from step `first`.
  void narrow(std::size_t index, std::size_t first, std::size_t count);

  /// Brings a region to its folded form, which the rest of the planner expects: no axis of one
  /// step, destination strides ascending and not negative, and every axis that continues the rows
  /// or the axis before it, on both sides, merged into them.
  void fold();

 private:
  void assign(RegionRef other) {
    src = other.src;
    dst = other.dst;
    width = other.width;
    rank_ = 0;
    for (const Axis& axis : other.axes) push(axis);
  }

  std::size_t rank_ = 0;
  std::array<Axis, max_axes> axes_;
};

/// The two halves of copying `region` through packed memory at `buffer`.
struct Staged {
  Region in;
  Region out;
};
Staged stage_through(RegionRef region, Address buffer);

}  // namespace pitchwise::plan
