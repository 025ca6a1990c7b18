// Matching the names of functions, for suppressions and for --kernels. It needs no library.
#pragma once

#include <fnmatch.h>

#include <string>
#include <string_view>

namespace pitchwise::base {

/// In a pattern, * stands for any text and all else for itself.
/// "void app::upload<int>(char*)" also goes by "app::upload<int>", and by "app::upload".
inline bool matches_name(std::string_view pattern, const std::string& function) {
  std::string escaped;
  for (const char character : pattern) {
    if (character == '[' || character == '?' || character == '\\') escaped += '\\';
    escaped += character;
  }
  const auto fits = [&](const std::string& name) {
    return fnmatch(escaped.c_str(), name.c_str(), 0) == 0;
  };
  if (fits(function)) return true;
  for (std::size_t end = function.find_first_of("(<"); end != std::string::npos;
       end = function.find_first_of("(<", end + 1)) {
    const std::string head = function.substr(0, end);
    if (fits(head) || fits(head.substr(head.rfind(' ') + 1))) return true;
  }
  return false;
}

}  // namespace pitchwise::base
