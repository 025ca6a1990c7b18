// The module's header, and its functions up to their bodies.
#include "ptx/syntax/parser.hpp"

#include <algorithm>
#include <charconv>

#include "ptx/syntax/constants.hpp"

namespace pitchwise::ptx {
namespace {

// That of CUDA 13.2, which the drop-in reports.
constexpr std::pair newest_version{9, 2};

// The number that the text starts with, or -1.
int leading_number(std::string_view text) {
  int number = -1;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

bool same_sizes(const std::vector<Slot>& a, const std::vector<Slot>& b) {
  return std::ranges::equal(a, b, {}, &Slot::size, &Slot::size);
}

}  // namespace

void Parser::parse(Module& module, OpcodeCheck is_known) {
  constexpr std::string_view unit = base::unit_directive.substr(0, base::unit_directive.size() - 1);
  Parser parser(module, is_known);
  Lexer& lexer = parser.lexer_;
  const bool is_linked = lexer.accept(unit);
  do {
    parser.scopes_ = {};
    parser.first_file_ = module.files.empty() ? 0 : module.files.rbegin()->first + 1;
    parser.header();
    while (!lexer.at(Token::Kind::end) && !(is_linked && lexer.at(unit))) parser.top_level();
  } while (lexer.accept(unit));
}

void Parser::header() {
  if (!lexer_.accept(".version")) lexer_.expected("'.version', with which PTX starts");
  const Token version = lexer_.expect(Token::Kind::number, "a version");
  const std::size_t dot = version.text.find('.');
  const std::pair number{leading_number(version.text),
                         leading_number(version.text.substr(dot + 1))};
  if (dot == std::string_view::npos || number.first < 1 || number.second < 0) {
    reject(version.location, "{} is not a version such as 7.8", version.text);
  }
  if (number > newest_version) {
    throw Failure(Cause::newer_ptx,
                  fmt::format("line {}, column {}: PTX {} is newer than {}.{}, the latest known",
                              version.location.line, version.location.column, version.text,
                              newest_version.first, newest_version.second));
  }
  lexer_.expect(".target");
  do {
    const Token target = lexer_.expect(Token::Kind::name, "a target such as sm_80");
    if (target.text.starts_with("sm_") || target.text.starts_with("compute_")) {
      module_.info.target = leading_number(target.text.substr(target.text.find('_') + 1));
    } else if (target.text != "debug" && !target.text.starts_with("texmode_")) {
      reject(target.location, "target {} is not supported", target.text);
    }
  } while (lexer_.accept(","));
  // Before sm_20, arithmetic on floats followed other rules.
  if (module_.info.target < 20) reject(version.location, "the .target must be sm_20 or later");
  if (lexer_.accept(".address_size")) {
    if (!lexer_.at("64")) reject(lexer_.peek().location, "only .address_size 64 is supported");
    lexer_.next();
  }
}

void Parser::top_level() {
  if (lexer_.accept(".file")) return file();
  if (lexer_.accept(".alias")) return alias();
  if (lexer_.accept(".pragma")) {
    // `pitchwise cc` writes this one for HIP sources.
    if (lexer_.at(R"("shared 64 KiB")")) module_.info.default_shared_bytes = std::size_t{64} << 10;
    return lexer_.skip_past(";");
  }
  if (lexer_.accept(".section")) return lexer_.skip_past("}");  // debug information
  if (lexer_.accept(";")) return;
  Linkage linkage = Linkage::local;
  if (lexer_.accept(".extern")) {
    linkage = Linkage::external;
  } else if (lexer_.accept(".visible")) {
    linkage = Linkage::strong;
  } else if (lexer_.accept(".weak") || lexer_.accept(".common")) {
    linkage = Linkage::weak;
  }
  const Token what = lexer_.expect(Token::Kind::dotted, "a directive");
  if (what.text == ".entry" || what.text == ".func")
    return function(what.text == ".entry", linkage);
  if (lexer_.at(".texref") || lexer_.at(".samplerref") || lexer_.at(".surfref")) {
    const Token kind = lexer_.next();
    references_[lexer_.expect(Token::Kind::name, "a name").text] = kind.text;
    return lexer_.skip_past(";");
  }
  const auto space = space_named(what.text.substr(1));
  if (space != Space::global && space != Space::constant && space != Space::shared) {
    reject(what.location, "{} is not supported outside a function", what.text);
  }
  variables(space.value_or(Space::global), linkage, nullptr);
}

// In this unit or, for a name that is linked, in an earlier one.
const Operand* Parser::earlier_declaration(const Token& name, Linkage linkage) {
  if (const Operand* known = scopes_.find_in_module(name.text)) return known;
  const auto linked = linked_names_.find(name.text);
  if (linkage == Linkage::local || linked == linked_names_.end()) return nullptr;
  scopes_.declare_in_module(name, linked->second);
  return &linked->second;
}

void Parser::declare_outside_functions(const Token& name, Linkage linkage, const Operand& meaning) {
  scopes_.declare_in_module(name, meaning);
  if (linkage != Linkage::local) linked_names_.emplace(name.text, meaning);
}

std::uint32_t Parser::file_number() {
  return first_file_ + static_cast<std::uint32_t>(parse_count(lexer_, "a file", 0, UINT32_MAX));
}

namespace {

// Compilers write a path as a C string, with bytes that are not ASCII in octal.
std::string unescaped(std::string_view text) {
  constexpr std::string_view letters = "bfnrt";
  std::string bytes;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = text.substr(at + 1, 3);
    if (text[at] != '\\' || rest.empty()) {
      bytes += text[at];
    } else if (rest.size() == 3 && rest.find_first_not_of("01234567") == std::string_view::npos) {
      bytes += static_cast<char>(((rest[0] - '0') << 6) | ((rest[1] - '0') << 3) | (rest[2] - '0'));
      at += 3;
    } else {
      const std::size_t letter = letters.find(text[++at]);
      bytes += letter == std::string_view::npos ? text[at] : "\b\f\n\r\t"[letter];
    }
  }
  return bytes;
}

}  // namespace

void Parser::file() {
  const std::uint32_t number = file_number();
  // If both a folder and a name are given, the name is enough.
  do {
    const std::string_view quoted = lexer_.expect(Token::Kind::string, "a file name").text;
    module_.files[number] = unescaped(quoted.substr(1, quoted.size() - 2));
  } while (lexer_.at(Token::Kind::string));
  while (lexer_.accept(",")) parse_integer(lexer_);
}

void Parser::alias() {
  const auto function_named = [&]() -> Function& {
    const Token name = lexer_.expect(Token::Kind::name, "a function");
    const Operand* found = scopes_.find_in_module(name.text);
    if (found == nullptr || found->kind != Operand::Kind::function ||
        module_.functions[found->index].is_kernel) {
      reject(name.location, "{} is not a declared .func", name.text);
    }
    return module_.functions[found->index];
  };
  const Location location = lexer_.peek().location;
  Function& alias = function_named();
  lexer_.expect(",");
  const Function& original = function_named();
  lexer_.expect(";");
  if (alias.is_defined || !original.is_defined) {
    reject(location, "an .alias must have no body, and name a function that has one");
  }
  alias = original;
}

namespace {

// A vector is passed as its elements, as Parser::items() lists them for a call. Returns their end.
std::size_t add_register_slots(const Operand& made, Type type, std::size_t offset,
                               std::vector<Slot>& slots) {
  for (const Operand& element :
       made.kind == Operand::Kind::vector ? made.items : std::vector{made}) {
    slots.push_back({offset, type.bytes(), type, element.index});
    offset += slot_bytes(type.bytes());
  }
  return offset;
}

}  // namespace

std::vector<Slot> Parser::slots(Function& function, bool last_may_be_unsized) {
  std::vector<Slot> result;
  if (!lexer_.accept("(") || lexer_.accept(")")) return result;
  std::size_t used = 0;
  do {
    const bool is_register = !function.is_kernel && lexer_.accept(".reg");
    if (!is_register) lexer_.expect(".param");
    const Qualifiers given = qualifiers();
    const Token name = lexer_.peek();
    Variable variable = declarator(Space::param, given);
    const bool is_unsized = variable.size == 0;
    if (is_unsized && !(last_may_be_unsized && lexer_.at(")"))) {
      reject(name.location, "parameter {} has no size", name.text);
    }
    if (is_unsized) variable.size = unsized_parameter_bytes;
    Slot slot{frame_top_, variable.size, given.type, {}, is_unsized};
    std::size_t end = slot.offset + slot_bytes(slot.size);
    if (function.is_kernel) {
      slot.offset = round_up(used, variable.alignment);
      used = end = slot.offset + slot.size;
    } else {
      function.frame_bytes = frame_top_ = end;
    }
    const std::size_t limit =
        function.is_kernel ? base::max_parameter_bytes : base::max_local_bytes;
    if (end > limit) reject(name.location, "parameters take {} bytes; the limit is {}", end, limit);
    if (is_register) {
      if (slot.size != variable.element_size)
        reject(name.location, "a .reg parameter must be a scalar or a vector");
      const Operand made = add_register(function, given.type, given.vector_size);
      scopes_.declare(name, made);
      function.frame_bytes = frame_top_ = add_register_slots(made, given.type, slot.offset, result);
    } else {
      variable.storage =
          function.is_kernel ? Variable::Storage::kernel_parameter : Variable::Storage::frame;
      variable.offset = slot.offset;
      declare(std::move(variable));
      result.push_back(slot);
    }
  } while (lexer_.accept(","));
  lexer_.expect(")");
  return result;
}

void Parser::performance_directives(Function& function) {
  // Only known directives are taken, since a prototype may be followed by an unrelated declaration.
  const auto at_any = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, lexer_.peek().text) != names.end();
  };
  while (true) {
    if (at_any({".maxntid", ".reqntid"})) {
      const bool required = lexer_.next().text == ".reqntid";
      base::Extent3 extent{1, 1, 1};
      for (std::uint32_t& along : extent) {
        along = static_cast<std::uint32_t>(parse_count(lexer_, "a block's extent", 1, 1U << 16));
        if (!lexer_.accept(",")) break;
      }
      if (required) function.required_block = extent;
      function.max_threads = static_cast<std::uint32_t>(
          std::min<std::uint64_t>(base::volume(extent), function.max_threads));
    } else if (at_any({".maxnreg", ".minnctapersm", ".maxnctapersm"})) {
      lexer_.next();
      parse_integer(lexer_);
    } else if (lexer_.accept(".pragma")) {
      lexer_.skip_past(";");
    } else if (at_any({".explicitcluster", ".reqnctapercluster", ".maxclusterrank",
                       ".blocksareclusters"})) {
      const Token word = lexer_.next();
      refuse(function, word.location, word.text);
      while (lexer_.at(Token::Kind::number) || lexer_.at(",")) lexer_.next();
    } else if (!lexer_.accept(".noreturn")) {
      break;
    }
  }
}

Index Parser::declare_function(const Token& name, const Function& function) {
  const Operand* known = earlier_declaration(name, function.linkage);
  if (known == nullptr || known->kind != Operand::Kind::function) {
    const auto index = static_cast<Index>(module_.functions.size());
    declare_outside_functions(name, function.linkage,
                              {.kind = Operand::Kind::function, .index = index});
    module_.functions.push_back(function);
    return index;
  }
  const Function& earlier = module_.functions[known->index];
  if (earlier.is_defined && lexer_.at("{") && earlier.linkage != Linkage::weak &&
      function.linkage != Linkage::weak) {
    reject(name.location, "{} is defined twice", name.text);
  }
  // clang declares another unit's kernel as a .func.
  const Function& plain = earlier.is_kernel ? function : earlier;
  if (earlier.is_kernel != function.is_kernel && plain.linkage == Linkage::external)
    return known->index;
  if (earlier.is_kernel != function.is_kernel || !same_sizes(earlier.results, function.results) ||
      !same_sizes(earlier.parameters, function.parameters)) {
    reject(name.location, "{} differs from its declaration at line {}", name.text,
           earlier.location.line);
  }
  return known->index;
}

void Parser::function(bool is_kernel, Linkage linkage) {
  Function made{
      .name = {}, .location = lexer_.peek().location, .is_kernel = is_kernel, .linkage = linkage};
  scopes_.open(made.location);
  frame_top_ = frame_header_bytes;
  source_ = {};
  if (!is_kernel) made.results = slots(made, false);
  const Token name = lexer_.expect(Token::Kind::name, "a function's name");
  made.name = name.text;
  made.parameters = slots(made, !is_kernel);
  performance_directives(made);
  const Index index = declare_function(name, made);
  made.is_defined = lexer_.at("{");
  if (made.is_defined) {
    braced_body(made);
    made.body.push_back({.location = made.location,
                         .source = source_,
                         .opcode = "ret",
                         .modifiers = {},
                         .operands = {},
                         .guard = {}});
  } else if (!lexer_.at(Token::Kind::dotted)) {
    lexer_.expect(";");
  }
  scopes_.close(made);
  Function& declared = module_.functions[index];
  const bool gives_way = declared.is_defined && linkage == Linkage::weak;
  if (made.is_defined && !gives_way) declared = std::move(made);
}

}  // namespace pitchwise::ptx
