// Files with lines of KIND:FUNCTION, as docs/check.md describes them.
#pragma once

#include <string>
#include <vector>

namespace cli::check {

class Suppressions {
 public:
  /// Throws CLI::ValidationError with the line and what is wrong with it.
  void read(const std::string& path);

  /// Whether a line matches the kind and one of the functions.
  [[nodiscard]] bool match(const std::string& kind,
                           const std::vector<std::string>& functions) const;

 private:
  struct Rule {
    std::string kind;
    /// For fnmatch().
    std::string pattern;
  };

  static Rule parse(std::string_view line);

  std::vector<Rule> rules_;
};

}  // namespace cli::check
