#include "check/suppressions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/Error.hpp>
#include <algorithm>
#include <cstring>
#include <fstream>

#include "base/name_pattern.hpp"
#include "check/kinds.hpp"

namespace cli::check {
namespace {

constexpr std::size_t most_bytes = std::size_t{4} << 20;
constexpr const char* flag = "--suppressions";

std::string content_of(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text(most_bytes + 1, '\0');
  file.read(text.data(), static_cast<std::streamsize>(text.size()));
  if (!file.is_open() || file.bad()) {
    throw CLI::ValidationError(flag,
                               fmt::format("cannot read \"{}\": {}", path, std::strerror(errno)));
  }
  text.resize(static_cast<std::size_t>(file.gcount()));
  if (text.size() > most_bytes) {
    throw CLI::ValidationError(flag,
                               fmt::format("\"{}\" has more than {} bytes", path, most_bytes));
  }
  if (text.find('\0') != std::string::npos) {
    throw CLI::ValidationError(flag,
                               fmt::format("\"{}\" is UTF-16 or not text; save it as UTF-8", path));
  }
  return text;
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

// Within a line only a # after a space starts a comment, since the name of a lambda has a # too.
// Any line may start with a byte order mark, if the file was concatenated from several.
std::string_view without_comment(std::string_view line) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
  if (line.starts_with('#')) return {};
  return trimmed(line.substr(0, std::min(line.find(" #"), line.find("\t#"))));
}

bool matches(const std::string& pattern, const std::string& function) {
  using pitchwise::base::matches_name;
  // NVIDIA's header adds a version to the name that the user has typed.
  return matches_name(pattern, function) ||
         (function.starts_with("cu") &&
          matches_name(pattern, function.substr(0, function.find("_v"))));
}

}  // namespace

Suppressions::Rule Suppressions::parse(std::string_view line) {
  if (std::ranges::any_of(line,
                          [](char code) { return code >= 0 && code < ' ' && code != '\t'; })) {
    throw std::invalid_argument("it has a control character");
  }
  const std::size_t colon = line.find(':');
  if (colon == std::string_view::npos) {
    throw std::invalid_argument(fmt::format("\"{:.80}\" is not KIND:FUNCTION", line));
  }
  Rule rule{std::string(trimmed(line.substr(0, colon))),
            std::string(trimmed(line.substr(colon + 1)))};
  std::vector<std::string_view> names{"*"};
  for (const Kind& kind : kinds) names.emplace_back(kind.name);
  if (std::ranges::find(names, rule.kind) == names.end()) {
    throw std::invalid_argument(
        fmt::format("the kind \"{:.80}\" is none of {}", rule.kind, fmt::join(names, ", ")));
  }

  if (rule.pattern.empty()) throw std::invalid_argument("it names no function; * stands for any");
  return rule;
}

void Suppressions::read(const std::string& path) {
  const std::string text = content_of(path);
  std::string_view rest = text;
  for (std::size_t number = 1; !rest.empty(); ++number) {
    const std::size_t end = std::min(rest.find_first_of("\r\n"), rest.size());
    const std::string_view line = without_comment(rest.substr(0, end));
    rest.remove_prefix(std::min(rest.size(), end + (rest.substr(end).starts_with("\r\n") ? 2 : 1)));
    try {
      if (!line.empty()) rules_.push_back(parse(line));
    } catch (const std::invalid_argument& error) {
      throw CLI::ValidationError(flag, fmt::format("{}, line {}: {}", path, number, error.what()));
    }
  }
}

bool Suppressions::match(const std::string& kind, const std::vector<std::string>& functions) const {
  return std::ranges::any_of(rules_, [&](const Rule& rule) {
    return (rule.kind == "*" || rule.kind == kind) &&
           std::ranges::any_of(
               functions, [&](const std::string& name) { return matches(rule.pattern, name); });
  });
}

}  // namespace cli::check
