#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <limits>
#include <pitchwise/export.hpp>
#include <ranges>
#include <type_traits>

namespace pitchwise {

/// The most axes that a view can have.
inline constexpr std::size_t max_rank = 8;

class View;

namespace detail {

[[noreturn]] PITCHWISE_API void refuse_rank(std::size_t rank);

/// Enough of a type to catch `fill(floats, 1)`.
enum class Number : unsigned char { other, integer, floating };

template <class T>
constexpr Number number_of() {
  if (std::is_floating_point_v<T>) return Number::floating;
  return std::is_integral_v<T> ? Number::integer : Number::other;
}

PITCHWISE_API void check_number(const View& to, Number number);
PITCHWISE_API void fill_typed(const View& to, const void* value, std::size_t size, Number number);

}  // namespace detail

/// One number for each axis, outermost first: `{1080, 1920}`, or any range of integers.
template <class T>
class PerAxis {
 public:
  template <std::integral... Values>
  PerAxis(Values... values) : values_{static_cast<T>(values)...}, size_(sizeof...(values)) {
    static_assert(sizeof...(values) <= max_rank, "a view has at most 8 axes");
  }

  template <std::ranges::sized_range Values>
    requires std::integral<std::ranges::range_value_t<Values>>
  PerAxis(const Values& values) {
    if (std::ranges::size(values) > max_rank) detail::refuse_rank(std::ranges::size(values));
    for (const auto value : values) values_[size_++] = static_cast<T>(value);
  }

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] const T* begin() const noexcept { return values_.data(); }
  [[nodiscard]] const T* end() const noexcept { return values_.data() + size_; }
  T operator[](std::size_t axis) const noexcept { return values_[axis]; }
  T& operator[](std::size_t axis) noexcept { return values_[axis]; }

  friend bool operator==(const PerAxis&, const PerAxis&) = default;

 private:
  std::array<T, max_rank> values_{};
  std::size_t size_ = 0;
};

/// Elements along each axis.
using Shape = PerAxis<std::size_t>;
/// Bytes from one element to the next along each axis, as in a pitch. May be negative or zero.
using Strides = PerAxis<std::ptrdiff_t>;

/// The indices begin, begin + step, ... below end. `{}` is a whole axis.
struct Range {
  static constexpr std::size_t to_end = std::numeric_limits<std::ptrdiff_t>::max();

  Range() = default;
  template <std::integral Begin, std::integral End, std::integral Step = int>
  Range(Begin first, End limit, Step every = 1)
      : begin(static_cast<std::size_t>(first)),
        end(static_cast<std::size_t>(limit)),
        step(static_cast<std::size_t>(every)) {}

  std::size_t begin = 0;
  std::size_t end = to_end;
  std::size_t step = 1;
};

/// A borrowed, strided array. It owns nothing, and its memory must outlive each call that uses it.
/// A view made from a pointer to const can only be a source. Members throw Error on bad arguments.
class PITCHWISE_API View {
  template <class T>
  static constexpr bool is_element = std::is_trivially_copyable_v<T>;

 public:
  /// Packed elements of type T, last axis fastest.
  template <class T>
    requires is_element<T>
  View(T* data, const Shape& shape) : View(data, sizeof(T), std::is_const_v<T>, shape, nullptr) {
    number_ = detail::number_of<T>();
  }

  /// Elements of type T. `data` points at the element whose indices are all zero.
  template <class T>
    requires is_element<T>
  View(T* data, const Shape& shape, const Strides& strides)
      : View(data, sizeof(T), std::is_const_v<T>, shape, &strides) {
    number_ = detail::number_of<T>();
  }

  /// Elements whose size in bytes is known only at run time.
  template <class T>
  static View untyped(T* data, std::size_t element_size, const Shape& shape) {
    return {data, element_size, std::is_const_v<T>, shape, nullptr};
  }
  template <class T>
  static View untyped(T* data, std::size_t element_size, const Shape& shape,
                      const Strides& strides) {
    return {data, element_size, std::is_const_v<T>, shape, &strides};
  }

  [[nodiscard]] const void* data() const noexcept { return data_; }
  [[nodiscard]] std::size_t element_size() const noexcept { return element_size_; }
  [[nodiscard]] bool read_only() const noexcept { return read_only_; }
  [[nodiscard]] std::size_t rank() const noexcept { return shape_.size(); }
  [[nodiscard]] const Shape& shape() const noexcept { return shape_; }
  [[nodiscard]] const Strides& strides() const noexcept { return strides_; }

  /// Narrows the leading axes, one range each; the others stay whole.
  [[nodiscard]] View slice(Range axis0, Range axis1 = {}, Range axis2 = {}, Range axis3 = {},
                           Range axis4 = {}, Range axis5 = {}, Range axis6 = {},
                           Range axis7 = {}) const;
  /// Axis i of the result is axis order[i] of this view: `{1, 0}` transposes.
  [[nodiscard]] View permute(const PerAxis<std::size_t>& order) const;
  /// Reverses one axis.
  [[nodiscard]] View flip(std::size_t axis) const;
  /// Repeats axes of one element, and adds leading axes, by NumPy's rule.
  [[nodiscard]] View broadcast(const Shape& shape) const;

 private:
  friend void detail::check_number(const View& to, detail::Number number);

  View(const void* data, std::size_t element_size, bool read_only, const Shape& shape,
       const Strides* strides);

  const void* data_;
  std::size_t element_size_;
  bool read_only_;
  detail::Number number_ = detail::Number::other;
  Shape shape_;
  Strides strides_;
};

}  // namespace pitchwise
