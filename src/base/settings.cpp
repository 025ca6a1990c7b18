#include "base/settings.hpp"

#include <charconv>
#include <cstdlib>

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

}  // namespace pitchwise::base
