// The compute capability that the software device reports.
#pragma once

#include <fmt/format.h>

#include <cstdlib>
#include <stdexcept>
#include <string>

namespace pitchwise::base {

inline constexpr const char* capability_variable = "PITCHWISE_CAPABILITY";
/// The one whose instructions and limits the device has, as 80 for 8.0.
inline constexpr int native_capability = 80;

/// From "7.5" to 75. Throws std::invalid_argument unless some GPU from 6.1 on has it.
inline int parse_capability(const std::string& text) {
  std::string all;
  for (const int known : {61, 62, 70, 72, 75, 80, 86, 87, 89, 90, 100, 103, 110, 120, 121}) {
    const std::string name = fmt::format("{}.{}", known / 10, known % 10);
    if (text == name) return known;
    all += ' ' + name;
  }
  throw std::invalid_argument(
      fmt::format("\"{}\" is not one of these compute capabilities:{}", text, all));
}

/// As the environment says. Throws as parse_capability() does.
inline int reported_capability() {
  const char* text = std::getenv(capability_variable);
  return text != nullptr && *text != '\0' ? parse_capability(text) : native_capability;
}

}  // namespace pitchwise::base
