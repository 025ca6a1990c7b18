#include "ptx/syntax/constants.hpp"

#include <array>
#include <bit>
#include <charconv>

namespace pitchwise::ptx {
namespace {

struct Number {
  Operand::Kind kind = Operand::Kind::integer;
  std::uint64_t bits = 0;
  bool is_unsigned = false;

  [[nodiscard]] bool is_integer() const { return kind == Operand::Kind::integer; }
  [[nodiscard]] std::int64_t as_signed() const { return static_cast<std::int64_t>(bits); }
  [[nodiscard]] double as_real() const {
    if (is_integer()) {
      return is_unsigned ? static_cast<double>(bits) : static_cast<double>(as_signed());
    }
    if (kind == Operand::Kind::real) return std::bit_cast<double>(bits);
    return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  }
};

Number truth(bool value) { return {.bits = value ? 1U : 0U}; }
Number real(double value) { return {Operand::Kind::real, std::bit_cast<std::uint64_t>(value)}; }

template <class T, class Format>
T convert(const Token& token, std::string_view digits, Format format) {
  T value{};
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, format);
  if (error != std::errc{} || end != digits.end()) {
    reject(token.location, "{} is not a number of up to 64 bits", token.text.substr(0, 80));
  }
  return value;
}

Number literal(const Token& token) {
  std::string_view text = token.text;
  const int prefix = text.size() > 2 && text[0] == '0' ? text[1] | ' ' : 0;
  if (prefix == 'f' || prefix == 'd') {
    const std::size_t digits = prefix == 'f' ? 8 : 16;
    if (text.size() != 2 + digits) reject(token.location, "this literal needs {} digits", digits);
    return {prefix == 'f' ? Operand::Kind::single : Operand::Kind::real,
            convert<std::uint64_t>(token, text.substr(2), 16)};
  }
  if (prefix != 'x' && text.find_first_of(".eE") != std::string_view::npos) {
    return real(convert<double>(token, text, std::chars_format::general));
  }
  const bool suffixed = text.ends_with('U');
  if (suffixed) text.remove_suffix(1);
  int radix = text.starts_with('0') ? 8 : 10;
  if (prefix == 'x' || prefix == 'b') {
    radix = prefix == 'x' ? 16 : 2;
    text.remove_prefix(2);
  }
  const auto value = convert<std::uint64_t>(token, text, radix);
  return {.bits = value, .is_unsigned = suffixed || (value >> 63) != 0};
}

// As in C. 0 for what is no binary operator.
int precedence(std::string_view token) {
  constexpr std::array<std::array<std::string_view, 4>, 10> levels{{{"||"},
                                                                    {"&&"},
                                                                    {"|"},
                                                                    {"^"},
                                                                    {"&"},
                                                                    {"==", "!="},
                                                                    {"<", ">", "<=", ">="},
                                                                    {"<<", ">>"},
                                                                    {"+", "-"},
                                                                    {"*", "/", "%"}}};
  for (int level = 1; const auto& operators : levels) {
    for (const std::string_view known : operators) {
      if (!token.empty() && known == token) return level;
    }
    ++level;
  }
  return 0;
}

template <class T>
std::optional<bool> compare(std::string_view op, T a, T b) {
  if (op == "==") return a == b;
  if (op == "!=") return a != b;
  if (op == "<") return a < b;
  if (op == ">") return a > b;
  if (op == "<=") return a <= b;
  if (op == ">=") return a >= b;
  return std::nullopt;
}

Number apply_to_reals(const Token& op, double a, double b) {
  if (const auto result = compare(op.text, a, b)) return truth(*result);
  if (op.text == "+") return real(a + b);
  if (op.text == "-") return real(a - b);
  if (op.text == "*") return real(a * b);
  if (op.text == "/") return real(a / b);
  reject(op.location, "'{}' takes integers", op.text);
}

std::uint64_t divide(const Token& op, Number a, Number b, bool is_unsigned) {
  if (b.bits == 0) reject(op.location, "this constant divides by zero");
  if (op.text == "%") return a.bits % b.bits;
  if (is_unsigned) return a.bits / b.bits;
  return b.as_signed() == -1 ? 0 - a.bits
                             : static_cast<std::uint64_t>(a.as_signed() / b.as_signed());
}

Number apply(const Token& token, Number a, Number b) {
  if (!a.is_integer() || !b.is_integer()) return apply_to_reals(token, a.as_real(), b.as_real());
  const std::string_view op = token.text;
  const bool is_unsigned = a.is_unsigned || b.is_unsigned;
  const auto integer = [&](std::uint64_t bits) {
    return Number{.bits = bits, .is_unsigned = is_unsigned};
  };
  const auto compared =
      is_unsigned ? compare(op, a.bits, b.bits) : compare(op, a.as_signed(), b.as_signed());
  if (compared) return truth(*compared);
  if (op == "||") return truth(a.bits != 0 || b.bits != 0);
  if (op == "&&") return truth(a.bits != 0 && b.bits != 0);
  if (op == "|") return integer(a.bits | b.bits);
  if (op == "^") return integer(a.bits ^ b.bits);
  if (op == "&") return integer(a.bits & b.bits);
  if (op == "+") return integer(a.bits + b.bits);
  if (op == "-") return integer(a.bits - b.bits);
  if (op == "*") return integer(a.bits * b.bits);
  if (op == "/" || op == "%") return integer(divide(token, a, b, is_unsigned));
  if (b.bits > 63) reject(token.location, "this constant is shifted by {} bits", b.bits);
  if (op == "<<") {
    a.bits <<= b.bits;
  } else {
    a.bits = a.is_unsigned ? a.bits >> b.bits : static_cast<std::uint64_t>(a.as_signed() >> b.bits);
  }
  return a;
}

Number expression(Lexer& lexer, std::size_t depth);

Number parenthesised(Lexer& lexer, std::size_t depth);

Number unary(Lexer& lexer, std::size_t depth) {
  check_nesting(lexer.peek().location, depth);
  if (lexer.at(Token::Kind::number)) return literal(lexer.next());
  if (!at_constant(lexer)) lexer.expected("a number");
  const Token op = lexer.next();
  if (op.text == "WARP_SZ") return {.bits = base::warp_size};
  if (op.text == "(") return parenthesised(lexer, depth + 1);
  Number value = unary(lexer, depth + 1);
  if (op.text == "+") return value;
  if (op.text == "-") {
    const std::uint64_t sign = std::uint64_t{1} << (value.kind == Operand::Kind::single ? 31 : 63);
    value.bits = value.is_integer() ? 0 - value.bits : value.bits ^ sign;
    return value;
  }
  if (!value.is_integer()) reject(op.location, "'{}' takes an integer", op.text);
  return op.text == "!" ? truth(value.bits == 0) : Number{.bits = ~value.bits, .is_unsigned = true};
}

// After the opening parenthesis: a cast or an expression.
Number parenthesised(Lexer& lexer, std::size_t depth) {
  if (lexer.at(".u64") || lexer.at(".s64")) {
    const Token cast = lexer.next();
    lexer.expect(")");
    const Number value = unary(lexer, depth);
    if (!value.is_integer()) reject(cast.location, "only an integer can be cast");
    return {.bits = value.bits, .is_unsigned = cast.text == ".u64"};
  }
  const Number value = expression(lexer, depth);
  lexer.expect(")");
  return value;
}

Number binary(Lexer& lexer, int weakest, std::size_t depth) {
  Number value = unary(lexer, depth);
  while (precedence(lexer.peek().text) >= weakest) {
    const Token op = lexer.next();
    value = apply(op, value, binary(lexer, precedence(op.text) + 1, depth));
  }
  return value;
}

Number expression(Lexer& lexer, std::size_t depth) {
  const Number condition = binary(lexer, 1, depth);
  if (!lexer.accept("?")) return condition;
  const Number first = expression(lexer, depth + 1);
  lexer.expect(":");
  const Number second = expression(lexer, depth + 1);
  return condition.bits != 0 ? first : second;
}

}  // namespace

bool at_constant(const Lexer& lexer) {
  return lexer.at(Token::Kind::number) || lexer.at("-") || lexer.at("+") || lexer.at("~") ||
         lexer.at("!") || lexer.at("(") || lexer.at("WARP_SZ");
}

Operand parse_constant(Lexer& lexer) {
  const Location location = lexer.peek().location;
  const Number number = expression(lexer, 0);
  return {.kind = number.kind, .value = number.bits, .location = location};
}

std::uint64_t parse_integer(Lexer& lexer) {
  const Operand constant = parse_constant(lexer);
  if (constant.kind != Operand::Kind::integer) reject(constant.location, "expected an integer");
  return constant.value;
}

std::uint64_t parse_count(Lexer& lexer, std::string_view what, std::uint64_t least,
                          std::uint64_t most) {
  const Token token = lexer.expect(Token::Kind::number, what);
  const Number number = literal(token);
  if (!number.is_integer() || number.bits < least || number.bits > most) {
    reject(token.location, "{} must be an integer from {} to {}, not {}", what, least, most,
           token.text);
  }
  return number.bits;
}

std::uint64_t bits_as(const Operand& constant, Type type) {
  const Number number{constant.kind, constant.value};
  const bool raw_bits = type.kind == Type::Kind::bits;
  if (number.is_integer() && type.is_predicate()) return number.bits != 0 ? 1 : 0;
  if (number.is_integer() && !type.is_real()) return number.bits;
  if (type == f64 || (raw_bits && type.width == 64)) {
    return number.kind == Operand::Kind::real ? number.bits : real(number.as_real()).bits;
  }
  if (type == f32 || (raw_bits && type.width == 32)) {
    if (number.kind == Operand::Kind::single) return number.bits;
    return std::bit_cast<std::uint32_t>(static_cast<float>(number.as_real()));
  }
  reject(constant.location, "this constant cannot be a .{}", name_of(type));
}

}  // namespace pitchwise::ptx
