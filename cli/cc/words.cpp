#include "cc/words.hpp"

#include <fmt/format.h>

namespace cli::cc {

Words joined(std::initializer_list<Words> parts) {
  Words all;
  for (const Words& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

bool is_among(std::string_view word, std::string_view words) {
  return fmt::format(" {} ", words).find(fmt::format(" {} ", word)) != std::string::npos;
}

Words split(std::string_view text, std::string_view separators) {
  Words words(1);
  char quote = '\0';
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char next = text[at];
    if (next == '\\' && at + 1 < text.size()) {
      words.back() += text[++at];
    } else if (quote == '\0' ? next == '"' || next == '\'' : next == quote) {
      quote = quote == '\0' ? next : '\0';
    } else if (quote == '\0' && separators.find(next) != std::string_view::npos) {
      words.emplace_back();
    } else {
      words.back() += next;
    }
  }
  std::erase(words, "");
  return words;
}

Words split_list(std::string_view text) {
  Words words(1);
  bool is_quoted = false;
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char next = text[at];
    if (next == '"') is_quoted = !is_quoted;
    if (!is_quoted && std::string_view("([{").find(next) != std::string_view::npos) ++depth;
    if (!is_quoted && std::string_view(")]}").find(next) != std::string_view::npos) --depth;
    if (text.substr(at).starts_with("\\,")) {
      words.back() += text[++at];
    } else if (next == ',' && !is_quoted && depth == 0) {
      words.emplace_back();
    } else {
      words.back() += next;
    }
  }
  return words;
}

}  // namespace cli::cc
