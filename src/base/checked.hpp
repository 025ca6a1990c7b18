// Arithmetic on sizes that come from the user.
#pragma once

#include <cstddef>
#include <cstdint>

namespace pitchwise::base {

static_assert(sizeof(std::size_t) == 8, "Pitchwise needs a 64-bit target");

/// No operand reaches further than this (2^56 bytes, the largest address space of any CPU), so
/// sums of a few validated sizes cannot overflow.
inline constexpr std::size_t max_bytes = std::size_t{1} << 56;

/// A size that remembers whether any step toward it overflowed.
class Checked {
 public:
  constexpr Checked(std::size_t value) : value_(value) {}

  friend constexpr Checked operator+(Checked a, Checked b) {
    a.wrapped_ |= b.wrapped_;
    a.wrapped_ |= __builtin_add_overflow(a.value_, b.value_, &a.value_);
    return a;
  }
  friend constexpr Checked operator*(Checked a, Checked b) {
    a.wrapped_ |= b.wrapped_;
    a.wrapped_ |= __builtin_mul_overflow(a.value_, b.value_, &a.value_);
    return a;
  }

  [[nodiscard]] constexpr bool fits() const { return !wrapped_ && value_ <= max_bytes; }
  /// Meaningful if fits().
  [[nodiscard]] constexpr std::size_t value() const { return value_; }

 private:
  std::size_t value_;
  bool wrapped_ = false;
};

constexpr std::size_t magnitude(std::ptrdiff_t value) {
  const auto bits = static_cast<std::size_t>(value);
  return value < 0 ? 0 - bits : bits;
}

constexpr std::size_t ceil_div(std::size_t value, std::size_t divisor) {
  return (value + divisor - 1) / divisor;
}

constexpr std::size_t round_up(std::size_t value, std::size_t unit) {
  return ceil_div(value, unit) * unit;
}

/// floor(value * numerator / denominator), with no overflow on the way.
constexpr std::size_t scale(std::size_t value, std::size_t numerator, std::size_t denominator) {
  return static_cast<std::size_t>(__uint128_t{value} * numerator / denominator);
}

}  // namespace pitchwise::base
