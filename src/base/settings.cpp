#include "base/settings.hpp"

#include <charconv>
#include <cstdlib>

#include "base/checked.hpp"
#include "base/error.hpp"

namespace pitchwise::base {

std::optional<std::size_t> parse_count(std::string_view text) {
  std::size_t value = 0;
  const auto [end, status] = std::from_chars(text.begin(), text.end(), value);
  if (status != std::errc{} || end != text.end()) return std::nullopt;
  return value;
}

std::optional<std::size_t> count_setting(const char* name, std::size_t most) {
  const char* text = std::getenv(name);
  if (text == nullptr || *text == '\0') return std::nullopt;
  const auto value = parse_count(text);
  if (!value || *value == 0 || *value > most) {
    fail(ErrorCode::invalid_value, "{} is \"{}\", not a number from 1 to {}", name, text, most);
  }
  return value;
}

std::optional<std::size_t> size_setting(const char* name) {
  const char* text = std::getenv(name);
  if (text == nullptr || *text == '\0') return std::nullopt;
  std::string_view digits = text;
  const std::size_t power = std::string_view("KMGT").find(digits.back()) + 1;
  if (power > 0) digits.remove_suffix(1);
  const Checked bytes = Checked(parse_count(digits).value_or(0)) * (std::size_t{1} << (10 * power));
  if (!bytes.fits() || bytes.value() == 0) {
    fail(ErrorCode::invalid_value, "{} is \"{}\", not a size such as 65536, 512M or 8G", name,
         text);
  }
  return bytes.value();
}

bool flag_setting(const char* name) {
  const char* setting = std::getenv(name);
  return setting != nullptr && *setting != '\0' && std::string_view(setting) != "0";
}

}  // namespace pitchwise::base
