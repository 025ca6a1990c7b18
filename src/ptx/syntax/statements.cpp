// The bodies of functions.
#include <span>

#include "ptx/syntax/constants.hpp"
#include "ptx/syntax/parser.hpp"

namespace pitchwise::ptx {
namespace {

// 1 to 4 for .x to .w or .r to .a, and 0 for any other token.
Index component_of(std::string_view token) {
  const std::size_t at = token.size() == 2 && token[0] == '.'
                             ? std::string_view("xyzwrgba").find(token[1])
                             : std::string_view::npos;
  return at == std::string_view::npos ? 0 : static_cast<Index>(at % 4) + 1;
}

bool can_index(Type type) { return !type.is_real() && !type.is_predicate() && type.width <= 64; }

}  // namespace

void Parser::braced_body(Function& function) {
  scopes_.open(lexer_.next().location);
  const std::size_t outer_top = frame_top_;
  while (!lexer_.accept("}")) {
    if (lexer_.at("{")) {
      braced_body(function);
    } else if (lexer_.at(Token::Kind::dotted)) {
      directive(function);
    } else if (!lexer_.accept(";")) {
      Instruction made;
      if (lexer_.accept("@")) {
        const Operand guard = scalar(function);
        if (guard.kind != Operand::Kind::reg || !function.registers[guard.index].is_predicate()) {
          reject(guard.location, "{} is not a declared predicate register", guard.name);
        }
        made.guard = guard.index;
        made.guard_negated = guard.negated;
      }
      const Token word = lexer_.expect(Token::Kind::name, "an instruction or '}'");
      if (!made.guard && lexer_.accept(":")) {
        labelled(word, function);
      } else {
        instruction(std::move(made), word, function);
      }
    }
  }
  frame_top_ = outer_top;
  scopes_.close(function);
}

void Parser::directive(Function& function) {
  const bool is_extern = lexer_.accept(".extern");
  const Token what = lexer_.expect(Token::Kind::dotted, "a directive");
  if (what.text == ".reg") return registers(function);
  if (what.text == ".pragma") return lexer_.skip_past(";");
  if (what.text == ".file") return file();
  if (what.text == ".loc") {
    source_.file = file_number();
    source_.line = static_cast<std::uint32_t>(parse_count(lexer_, "a line", 0, UINT32_MAX));
    parse_count(lexer_, "a column", 0, UINT32_MAX);
    // What follows tells where the code was inlined.
    if (!lexer_.at(",")) return;
    while (lexer_.peek().location.line == what.location.line && !lexer_.at(Token::Kind::end))
      lexer_.next();
    return;
  }
  const auto space = space_named(what.text.substr(1));
  if (!space) reject(what.location, "{} is not supported in a function", what.text);
  variables(*space, is_extern ? Linkage::external : Linkage::local, &function);
}

void Parser::labelled(const Token& label, Function& function) {
  if (lexer_.accept(".callprototype") || lexer_.accept(".calltargets")) {
    lexer_.skip_past(";");
    return scopes_.declare(label, {.kind = Operand::Kind::prototype});
  }
  if (!lexer_.accept(".branchtargets")) {
    return scopes_.define_label(label, static_cast<Index>(function.body.size()));
  }
  Operand targets{.kind = Operand::Kind::list};
  do {
    targets.items.push_back(
        scopes_.use_label(lexer_.expect(Token::Kind::name, "a label"), function));
  } while (lexer_.accept(","));
  lexer_.expect(";");
  scopes_.declare(label, std::move(targets));
}

void Parser::instruction(Instruction made, const Token& opcode, Function& function) {
  made.location = opcode.location;
  made.source = source_;
  made.opcode = opcode.text;
  while (lexer_.at(Token::Kind::dotted)) made.modifiers.push_back(lexer_.next().text.substr(1));
  if (!is_known_(made)) {
    // The syntax of its operands may be unknown as well. Lowering refuses it.
    while (!lexer_.at(";") && !lexer_.at(Token::Kind::end)) lexer_.next();
  } else if (!lexer_.at(";")) {
    const bool is_video = opcode.text.starts_with('v') && opcode.text != "vote";
    do {
      made.operands.push_back(is_video ? video_operand(function)
                                       : operand(function, opcode.text == "call"));
    } while (lexer_.accept(","));
  }
  lexer_.expect(";");
  function.body.push_back(std::move(made));
}

void Parser::refuse(Function& function, Location location, std::string_view feature) {
  function.refusal = fmt::format("line {}, column {}: {} is not supported", location.line,
                                 location.column, feature);
}

Operand Parser::operand(Function& function, bool in_call) {
  if (lexer_.at("{")) {
    Operand vector = items(Operand::Kind::vector, "}", function);
    if (lexer_.accept("|")) refuse(function, scalar(function).location, "a residency predicate");
    return vector;
  }
  if (in_call && lexer_.at("(")) return items(Operand::Kind::list, ")", function);
  if (lexer_.accept("[")) {
    Operand address = scalar(function);
    if (lexer_.accept(",")) {
      const Operand rest =
          lexer_.at("{") ? items(Operand::Kind::vector, "}", function) : scalar(function);
      address = {.kind = Operand::Kind::vector, .location = address.location, .items = {address}};
      const auto coordinates =
          rest.kind == Operand::Kind::vector ? std::span(rest.items) : std::span(&rest, 1);
      address.items.insert(address.items.end(), coordinates.begin(), coordinates.end());
    }
    address.bracketed = true;
    lexer_.expect("]");
    return address;
  }
  Operand first = scalar(function);
  if (!lexer_.accept("|")) return first;
  const Location location = first.location;
  return {.kind = Operand::Kind::pair,
          .location = location,
          .items = {std::move(first), scalar(function)}};
}

// As -a.b0
Operand Parser::video_operand(Function& function) {
  Lexer ahead = lexer_;
  const bool has_minus = ahead.accept("-") && !at_constant(ahead);
  if (has_minus) lexer_.next();
  Operand result = scalar(function);
  result.negated |= has_minus;
  if (lexer_.at(Token::Kind::dotted)) result.selector = lexer_.next().text.substr(1);
  return result;
}

Operand Parser::items(Operand::Kind kind, std::string_view closer, Function& function) {
  Operand result{.kind = kind, .location = lexer_.next().location};
  while (!lexer_.accept(closer)) {
    if (!result.items.empty()) lexer_.expect(",");
    Operand item = scalar(function);
    if (kind == Operand::Kind::list && item.kind == Operand::Kind::vector) {
      result.items.insert(result.items.end(), item.items.begin(), item.items.end());
    } else {
      result.items.push_back(std::move(item));
    }
  }
  // Compilers write {a} for a.
  if (kind == Operand::Kind::vector && result.items.size() == 1) return result.items[0];
  return result;
}

Operand Parser::scalar(Function& function) {
  Lexer ahead = lexer_;
  const bool negated = ahead.accept("!") && !at_constant(ahead);
  if (negated) lexer_.next();
  Operand result = at_constant(lexer_) ? parse_constant(lexer_) : named(function);
  result.negated = negated;
  return result;
}

Operand Parser::named(Function& function) {
  const Token name = lexer_.expect(Token::Kind::name, "an operand");
  if (name.text == "_") return {.location = name.location, .name = name.text};
  std::optional<Operand> found = scopes_.find(name, &function);
  if (const auto reference = references_.find(name.text);
      !found && reference != references_.end()) {
    refuse(function, name.location, reference->second);
    return {.location = name.location, .name = name.text};
  }
  const Index component = component_of(lexer_.peek().text);
  if (component != 0) lexer_.next();
  if (!found && name.text.starts_with('%')) {
    return {.kind = Operand::Kind::special,
            .index = component,
            .location = name.location,
            .name = name.text};
  }
  Operand result = found ? std::move(*found) : scopes_.use_label(name, function);
  if (component != 0) {
    if (result.kind != Operand::Kind::vector || component > result.items.size()) {
      reject(name.location, "{} has no such component", name.text);
    }
    result = Operand(result.items[component - 1]);
    result.name = name.text;
  }
  if (result.kind == Operand::Kind::variable && lexer_.accept("[")) subscript(result, function);
  add_offset(result);
  return result;
}

void Parser::subscript(Operand& array, Function& function) {
  const std::size_t size = module_.variables[array.index].element_size;
  if (at_constant(lexer_)) {
    array.value = parse_integer(lexer_);
  } else {
    const Token name = lexer_.expect(Token::Kind::name, "an index");
    const std::optional<Operand> index = scopes_.find(name, &function);
    if (!index || index->kind != Operand::Kind::reg ||
        !can_index(function.registers[index->index])) {
      reject(name.location, "{} is not a declared integer register", name.text);
    }
    array.items = {*index, {.kind = Operand::Kind::integer, .value = size}};
    add_offset(array);
  }
  array.value *= size;
  array.bracketed = true;
  lexer_.expect("]");
}

void Parser::add_offset(Operand& base) {
  if (lexer_.at("+") || lexer_.at("-")) base.value += parse_integer(lexer_);
}

}  // namespace pitchwise::ptx
