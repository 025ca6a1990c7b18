#include "ptx/syntax/types.hpp"

#include <array>
#include <utility>

namespace pitchwise::ptx {
namespace {

using enum Type::Kind;

constexpr auto types = std::to_array<std::pair<std::string_view, Type>>({
    {"pred", pred},
    {"b8", {bits, 8}},
    {"b16", {bits, 16}},
    {"b32", {bits, 32}},
    {"b64", {bits, 64}},
    {"b128", {bits, 128}},
    {"u8", {unsigned_integer, 8}},
    {"u16", {unsigned_integer, 16}},
    {"u32", {unsigned_integer, 32}},
    {"u64", {unsigned_integer, 64}},
    {"u16x2", {unsigned_integer, 32, 2}},
    {"s8", {signed_integer, 8}},
    {"s16", {signed_integer, 16}},
    {"s32", {signed_integer, 32}},
    {"s64", {signed_integer, 64}},
    {"s16x2", {signed_integer, 32, 2}},
    {"e4m3x2", {no_infinity, 16, 2}},
    {"e5m2x2", {ieee, 16, 2}},
    {"f16", {ieee, 16}},
    {"f16x2", {ieee, 32, 2}},
    {"f32", {ieee, 32}},
    {"f32x2", {ieee, 64, 2}},
    {"f64", {ieee, 64}},
    {"bf16", {bfloat, 16}},
    {"bf16x2", {bfloat, 32, 2}},
    {"tf32", {tensor_float, 32}},
});

constexpr auto spaces = std::to_array<std::pair<std::string_view, Space>>({
    {"global", Space::global},
    {"const", Space::constant},
    {"shared", Space::shared},
    {"shared::cta", Space::shared},
    {"local", Space::local},
    {"param", Space::param},
    {"param::entry", Space::param},
    {"param::func", Space::param},
});

template <class Table>
std::optional<typename Table::value_type::second_type> find(const Table& table,
                                                            std::string_view name) {
  for (const auto& [known, value] : table) {
    if (known == name) return value;
  }
  return std::nullopt;
}

template <class Table, class Value>
std::string_view name_in(const Table& table, Value wanted, std::string_view otherwise) {
  for (const auto& [name, value] : table) {
    if (value == wanted) return name;
  }
  return otherwise;
}

}  // namespace

std::optional<Type> type_named(std::string_view name) { return find(types, name); }
std::string_view name_of(Type type) { return name_in(types, type, "b128"); }
std::optional<Space> space_named(std::string_view name) { return find(spaces, name); }
std::string_view name_of(Space space) { return name_in(spaces, space, "generic"); }

}  // namespace pitchwise::ptx
