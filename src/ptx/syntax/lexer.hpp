// PTX text as tokens, and errors that point into it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "ptx/failure.hpp"

namespace pitchwise::ptx {

/// A position in the PTX text. Line and column count from 1.
struct Location {
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

[[noreturn]] void throw_invalid(Location location, fmt::string_view format, fmt::format_args args);

/// Throws Failure for invalid PTX.
template <class... Args>
[[noreturn, gnu::cold]] void reject(Location location, fmt::format_string<Args...> format,
                                    Args... args) {
  throw_invalid(location, base::text_of(format), fmt::make_format_args(args...));
}

/// The deepest nesting of braces, initialisers and constant expressions.
inline constexpr std::size_t max_nesting = 64;
void check_nesting(Location location, std::size_t depth);

struct Token {
  enum class Kind : std::uint8_t { end, name, dotted, number, string, punctuation };

  Kind kind = Kind::end;
  /// As written, with any dot or quotes.
  std::string_view text;
  Location location;
};

/// The text of a file as the lexer wants it: UTF-8, with no byte-order mark or final zeros. Throws
/// Failure for UTF-16 that cannot be converted.
std::string normalised(std::string_view file);

class Lexer {
 public:
  /// The text must outlive the tokens.
  explicit Lexer(std::string_view text);

  [[nodiscard]] const Token& peek() const { return current_; }
  [[nodiscard]] bool at(std::string_view text) const { return current_.text == text; }
  [[nodiscard]] bool at(Token::Kind kind) const { return current_.kind == kind; }
  Token next();
  bool accept(std::string_view text);
  void expect(std::string_view text);
  /// `what` names the token in the error, as in "a register".
  Token expect(Token::Kind kind, std::string_view what);
  /// Drops tokens up to and including this one.
  void skip_past(std::string_view text);
  [[noreturn]] void expected(std::string_view what) const;

 private:
  [[nodiscard]] char ahead(std::size_t count = 0) const;
  [[nodiscard]] Location here() const;
  void advance();
  void skip_blanks();
  Token::Kind scan();
  void scan_number();
  void scan_string();

  std::string_view text_;
  std::size_t position_ = 0;
  std::size_t line_start_ = 0;
  std::uint32_t line_ = 1;
  Token current_;
};

}  // namespace pitchwise::ptx
