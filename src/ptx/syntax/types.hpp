// PTX's data types and state spaces.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace pitchwise::ptx {

struct Type {
  enum class Kind : std::uint8_t {
    predicate,
    bits,
    unsigned_integer,
    signed_integer,
    ieee,
    bfloat,
    tensor_float,
    no_infinity,  ///< e4m3
  };

  Kind kind = Kind::bits;
  /// In bits, of all lanes together.
  unsigned width = 0;
  /// 2 for packed types such as f16x2.
  unsigned lanes = 1;

  [[nodiscard]] bool is_signed() const { return kind == Kind::signed_integer; }
  [[nodiscard]] bool is_real() const { return kind >= Kind::ieee; }
  [[nodiscard]] bool is_half() const { return is_real() && width / lanes == 16; }
  [[nodiscard]] bool is_quarter() const { return is_real() && width / lanes == 8; }
  [[nodiscard]] bool is_predicate() const { return kind == Kind::predicate; }
  [[nodiscard]] unsigned bytes() const { return (width + 7) / 8; }
  [[nodiscard]] Type lane() const { return {kind, width / lanes}; }
  [[nodiscard]] Type with_width(unsigned bits) const { return {kind, bits}; }

  bool operator==(const Type&) const = default;
};

inline constexpr Type pred{Type::Kind::predicate, 1};
inline constexpr Type b32{Type::Kind::bits, 32};
inline constexpr Type b64{Type::Kind::bits, 64};
inline constexpr Type u32{Type::Kind::unsigned_integer, 32};
inline constexpr Type u64{Type::Kind::unsigned_integer, 64};
inline constexpr Type s32{Type::Kind::signed_integer, 32};
inline constexpr Type f32{Type::Kind::ieee, 32};
inline constexpr Type f64{Type::Kind::ieee, 64};

/// Names go without their dot.
std::optional<Type> type_named(std::string_view name);
std::string_view name_of(Type type);

enum class Space : std::uint8_t { generic, global, constant, shared, local, param };

std::optional<Space> space_named(std::string_view name);
std::string_view name_of(Space space);

}  // namespace pitchwise::ptx
