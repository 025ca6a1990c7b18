// Numbers given as text, in the environment or by the kernel.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace pitchwise::base {

/// The value of a string of decimal digits; nothing for any other text.
std::optional<std::size_t> parse_count(std::string_view text);

/// An environment variable that holds a number from 1 to `most`; nothing if it is unset or empty.
/// Throws Error for any other value.
std::optional<std::size_t> count_setting(const char* name, std::size_t most);

/// The same for a number of bytes, which may end in K, M, G or T for powers of 1024.
std::optional<std::size_t> size_setting(const char* name);

/// Whether an environment variable is set, to anything but "" and "0".
bool flag_setting(const char* name);

}  // namespace pitchwise::base
