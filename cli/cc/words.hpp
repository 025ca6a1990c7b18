// Command lines as lists of words.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cli::cc {

using Words = std::vector<std::string>;

Words joined(std::initializer_list<Words> parts);

/// `words` are separated by spaces.
bool is_among(std::string_view word, std::string_view words);

/// Splits at any of the separators, but not inside quotes or after a backslash.
Words split(std::string_view text, std::string_view separators);

/// nvcc's lists: splits at commas outside quotes and brackets, which stay. `\,` is a plain comma.
Words split_list(std::string_view text);

}  // namespace cli::cc
