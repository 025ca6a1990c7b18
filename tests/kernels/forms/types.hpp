// PTX's types, described at run time. Every value travels as its bits.
#pragma once

#include <cstdint>
#include <string_view>

namespace pitchwise::testing {

using Bits = std::uint64_t;
/// Holds any value of any integer type, and any sum of them.
__extension__ using Wide = __int128;

enum class Kind {
  predicate,
  untyped,
  unsigned_integer,
  signed_integer,
  floating,
  count,  ///< a u32 that is mostly a bit's position, or a little beyond
  few,    ///< one of a few values, so that lanes often agree
};

constexpr Bits ones(unsigned count) { return count >= 64 ? ~Bits{0} : (Bits{1} << count) - 1; }
constexpr bool bit(Bits bits, Bits position) {
  return position < 64 && (bits >> position & 1) != 0;
}

struct Type {
  std::string_view name;
  Kind kind;
  unsigned width;  ///< of one lane
  unsigned mantissa = 0;
  unsigned lanes = 1;
  std::string_view declared = name;  ///< the type of its registers

  bool operator==(const Type&) const = default;

  [[nodiscard]] constexpr bool is_signed() const { return kind == Kind::signed_integer; }
  [[nodiscard]] constexpr bool is_float() const { return kind == Kind::floating; }
  /// In memory, where a predicate is kept as a u16.
  [[nodiscard]] constexpr unsigned bytes() const { return width == 1 ? 2 : width * lanes / 8; }
  [[nodiscard]] constexpr Bits mask() const { return ones(width); }
  [[nodiscard]] constexpr Bits sign() const { return Bits{1} << (width - 1); }
  [[nodiscard]] constexpr Bits lane(Bits bits, unsigned index) const {
    return bits >> (index * width) & mask();
  }

  [[nodiscard]] constexpr Wide least() const { return is_signed() ? -Wide{sign()} : 0; }
  [[nodiscard]] constexpr Wide most() const { return is_signed() ? sign() - 1 : mask(); }
  /// The integer in the low bits.
  [[nodiscard]] constexpr Wide integer(Bits bits) const {
    const Wide low = bits & mask();
    return low > most() ? low - mask() - 1 : low;
  }
  [[nodiscard]] constexpr Wide clamp(Wide value) const {
    if (value < least()) return least();
    return value > most() ? most() : value;
  }

  [[nodiscard]] constexpr Bits infinity() const { return (sign() - 1) & ~ones(mantissa); }
  [[nodiscard]] constexpr Bits canonical_nan() const { return sign() - 1; }
  [[nodiscard]] constexpr Bits one() const { return (infinity() >> 1) & infinity(); }
  [[nodiscard]] constexpr int bias() const { return static_cast<int>(one() >> mantissa); }
  [[nodiscard]] constexpr Bits magnitude(Bits bits) const { return bits & (sign() - 1); }
  [[nodiscard]] constexpr bool is_nan(Bits bits) const { return magnitude(bits) > infinity(); }
  /// Makes a subnormal a zero of its sign.
  [[nodiscard]] constexpr Bits flush(Bits bits, bool wanted = true) const {
    return wanted && (bits & infinity()) == 0 ? bits & sign() : bits;
  }
};

inline constexpr Type pred{"pred", Kind::predicate, 1};
inline constexpr Type b16{"b16", Kind::untyped, 16};
inline constexpr Type b32{"b32", Kind::untyped, 32};
inline constexpr Type b64{"b64", Kind::untyped, 64};
inline constexpr Type u8{"u8", Kind::unsigned_integer, 8};
inline constexpr Type u16{"u16", Kind::unsigned_integer, 16};
inline constexpr Type u32{"u32", Kind::unsigned_integer, 32};
inline constexpr Type u64{"u64", Kind::unsigned_integer, 64};
inline constexpr Type s8{"s8", Kind::signed_integer, 8};
inline constexpr Type s16{"s16", Kind::signed_integer, 16};
inline constexpr Type s32{"s32", Kind::signed_integer, 32};
inline constexpr Type s64{"s64", Kind::signed_integer, 64};
inline constexpr Type u16x2{"u16x2", Kind::unsigned_integer, 16, 0, 2, "b32"};
inline constexpr Type s16x2{"s16x2", Kind::signed_integer, 16, 0, 2, "b32"};
inline constexpr Type f16{"f16", Kind::floating, 16, 10};
inline constexpr Type f16x2{"f16x2", Kind::floating, 16, 10, 2, "b32"};
inline constexpr Type bf16{"bf16", Kind::floating, 16, 7, 1, "b16"};
inline constexpr Type bf16x2{"bf16x2", Kind::floating, 16, 7, 2, "b32"};
inline constexpr Type f32{"f32", Kind::floating, 32, 23};
inline constexpr Type f32x2{"f32x2", Kind::floating, 32, 23, 2, "b64"};
inline constexpr Type f64{"f64", Kind::floating, 64, 52};
inline constexpr Type count32{"u32", Kind::count, 32};
inline constexpr Type few32{"b32", Kind::few, 32};
inline constexpr Type few64{"b64", Kind::few, 64};

/// The smallest register type of at least this width.
constexpr Type untyped(unsigned width) {
  if (width <= 16) return b16;
  return width == 32 ? b32 : b64;
}

}  // namespace pitchwise::testing
