#include "dtype.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace binding {
namespace {

// For 1, 2, 4, 8 and 16 bytes.
using Names = std::array<std::string_view, 5>;
constexpr Names signed_names{"int8", "int16", "int32", "int64"};
constexpr Names unsigned_names{"uint8", "uint16", "uint32", "uint64"};
constexpr Names float_names{"", "float16", "float32", "float64"};
constexpr Names complex_names{"", "", "complex32", "complex64", "complex128"};
constexpr Names bfloat_names{"", "bfloat16"};
constexpr Names bool_names{"bool"};

std::string_view of_size(const Names& names, std::size_t size) {
  const auto index = static_cast<std::size_t>(std::countr_zero(size));
  return std::has_single_bit(size) && index < names.size() ? names[index] : "";
}

std::string_view known_name(std::size_t code, std::size_t size) {
  // Both in the order of DLDataTypeCode.
  static constexpr std::array sized{signed_names, unsigned_names, float_names, Names{},
                                    bfloat_names, complex_names,  bool_names};
  static constexpr std::array float8{"float8_e3m4",     "float8_e4m3",     "float8_e4m3b11fnuz",
                                     "float8_e4m3fn",   "float8_e4m3fnuz", "float8_e5m2",
                                     "float8_e5m2fnuz", "float8_e8m0fnu"};
  if (code < sized.size()) return of_size(sized[code], size);
  return size == 1 && code - sized.size() < float8.size() ? float8[code - sized.size()] : "";
}

}  // namespace

std::string_view number_name(std::string_view format, std::size_t size) {
  constexpr char own_order = std::endian::native == std::endian::little ? '<' : '>';
  if (format.size() > 1 && (format[0] == '@' || format[0] == '=' || format[0] == own_order)) {
    format.remove_prefix(1);
  }
  if (format == "Zf" || format == "Zd") return of_size(complex_names, size);
  // ctypes calls its unions and packed structs "B", whatever their size.
  if (format.size() != 1 || (format == "B" && size != 1)) return "";
  const auto is_one_of = [&](std::string_view codes) {
    return std::ranges::find(codes, format[0]) != codes.end();
  };
  if (is_one_of("fde")) return of_size(float_names, size);
  if (is_one_of("BHILQN")) return of_size(unsigned_names, size);
  if (is_one_of("bhilqn")) return of_size(signed_names, size);
  return format == "?" ? of_size(bool_names, size) : "";
}

std::string dlpack_name(nanobind::dlpack::dtype type) {
  const std::string_view name = known_name(type.code, type.bits / 8U);
  if (!name.empty() && type.lanes == 1) return std::string(name);
  return "DLPack type " + std::to_string(type.code) + " of " + std::to_string(type.lanes) + " x " +
         std::to_string(type.bits) + " bits";
}

}  // namespace binding
