#include "ptx/syntax/lexer.hpp"

#include <iconv.h>

#include <array>
#include <utility>

namespace pitchwise::ptx {
namespace {

// <cctype> would follow the program's locale.
bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool starts_name(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$';
}
bool continues_name(char c) { return starts_name(c) || is_digit(c); }

// `file` starts with a byte-order mark, which iconv reads and drops.
std::string from_utf16(std::string_view file) {
  // A caller may have ended the file with one zero byte, as for a C string.
  if (file.size() % 2 != 0 && file.back() == '\0') file.remove_suffix(1);
  std::string text(file.size() / 2 * 3, '\0');  // a 16-bit unit takes at most 3 bytes of UTF-8
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw Failure(Cause::invalid_ptx,
                  "the text is UTF-16, which iconv cannot convert on this system. Install glibc's "
                  "gconv modules, or save the text as UTF-8");
  }
  char* in = const_cast<char*>(file.data());  // iconv does not write to it
  char* out = text.data();
  std::size_t in_left = file.size();
  std::size_t out_left = text.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (in_left != 0) {
    throw Failure(Cause::invalid_ptx,
                  fmt::format("the text is not valid UTF-16: {} at byte {}",
                              in_left == 1 ? "half a character" : "an unpaired surrogate",
                              file.size() - in_left));
  }
  text.resize(text.size() - out_left);
  return text;
}

}  // namespace

void throw_invalid(Location location, fmt::string_view format, fmt::format_args args) {
  throw Failure(Cause::invalid_ptx, fmt::format("line {}, column {}: {}", location.line,
                                                location.column, fmt::vformat(format, args)));
}

void check_nesting(Location location, std::size_t depth) {
  if (depth > max_nesting) reject(location, "nesting is deeper than the limit of {}", max_nesting);
}

std::string normalised(std::string_view file) {
  const bool utf16 = file.starts_with("\xff\xfe") || file.starts_with("\xfe\xff");
  if (file.starts_with("\xef\xbb\xbf")) file.remove_prefix(3);
  std::string text = utf16 ? from_utf16(file) : std::string(file);
  text.erase(text.find_last_not_of('\0') + 1);
  return text;
}

Lexer::Lexer(std::string_view text) : text_(text) { next(); }

char Lexer::ahead(std::size_t count) const {
  return position_ + count < text_.size() ? text_[position_ + count] : '\0';
}

Location Lexer::here() const {
  return {line_, static_cast<std::uint32_t>(position_ - line_start_ + 1)};
}

void Lexer::advance() {
  const char passed = text_[position_++];
  if (passed == '\n' || (passed == '\r' && ahead() != '\n')) {
    ++line_;
    line_start_ = position_;
  }
}

void Lexer::skip_blanks() {
  while (position_ < text_.size()) {
    if (ahead() == ' ' || (ahead() >= '\t' && ahead() <= '\r')) {
      advance();
    } else if (ahead() == '/' && ahead(1) == '/') {
      position_ = std::min(text_.find_first_of("\r\n", position_), text_.size());
    } else if (ahead() == '/' && ahead(1) == '*') {
      const std::size_t end = text_.find("*/", position_ + 2);
      if (end == std::string_view::npos) reject(here(), "this comment is never closed");
      while (position_ < end + 2) advance();
    } else {
      return;
    }
  }
}

void Lexer::scan_number() {
  const bool decimal = ahead() != '0' || !starts_name(ahead(1)) || (ahead(1) | ' ') == 'e';
  while (continues_name(ahead()) || ahead() == '.') {
    if (decimal && (ahead() | ' ') == 'e' && (ahead(1) == '+' || ahead(1) == '-')) ++position_;
    ++position_;
  }
}

void Lexer::scan_string() {
  const Location start = here();
  for (++position_; ahead() != '"'; ++position_) {
    if (ahead() == '\\') ++position_;
    if (ahead() == '\0' || ahead() == '\n' || ahead() == '\r') {
      reject(start, "this string is never closed");
    }
  }
  ++position_;
}

Token::Kind Lexer::scan() {
  using enum Token::Kind;
  if (position_ == text_.size()) return end;
  const char first = ahead();
  const bool follows_name = position_ > 0 && continues_name(text_[position_ - 1]);
  if (is_digit(first) || (first == '.' && is_digit(ahead(1)) && !follows_name)) {
    scan_number();
    return number;
  }
  if (first == '"') {
    scan_string();
    return string;
  }
  if (starts_name(first) || ((first == '%' || first == '.') && continues_name(ahead(1)))) {
    for (++position_; continues_name(ahead()); ++position_) {
      if (first == '.' && ahead(1) == ':' && ahead(2) == ':') position_ += 2;
    }
    return first == '.' ? dotted : name;
  }
  for (const std::string_view pair : {"<<", ">>", "<=", ">=", "==", "!=", "&&", "||"}) {
    if (!text_.substr(position_).starts_with(pair)) continue;
    position_ += 2;
    return punctuation;
  }
  if (std::string_view(",;:()[]{}<>+-*/%&|^~!?=@").find(first) == std::string_view::npos) {
    const unsigned byte = static_cast<unsigned char>(first);
    if (first == '#') reject(here(), "preprocessor lines must be expanded before PTX is loaded");
    if (byte > ' ' && byte < 0x7f) reject(here(), "unexpected character '{}'", first);
    reject(here(), "unexpected byte {:#04x}", byte);
  }
  ++position_;
  return punctuation;
}

Token Lexer::next() {
  skip_blanks();
  const Location location = here();
  const std::size_t start = position_;
  const Token::Kind kind = scan();
  return std::exchange(current_, Token{kind, text_.substr(start, position_ - start), location});
}

bool Lexer::accept(std::string_view text) {
  if (!at(text)) return false;
  next();
  return true;
}

void Lexer::expect(std::string_view text) {
  if (!accept(text)) expected(fmt::format("'{}'", text));
}

Token Lexer::expect(Token::Kind kind, std::string_view what) {
  if (!at(kind)) expected(what);
  return next();
}

void Lexer::skip_past(std::string_view text) {
  while (!at(text) && !at(Token::Kind::end)) next();
  expect(text);
}

void Lexer::expected(std::string_view what) const {
  if (at(Token::Kind::end)) reject(current_.location, "expected {}, but the text ends", what);
  reject(current_.location, "expected {}, but found '{}'", what, current_.text.substr(0, 80));
}

}  // namespace pitchwise::ptx
