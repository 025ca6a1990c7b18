// Registers, variables and their initialisers.
#include <bit>
#include <cstring>

#include "base/checked.hpp"
#include "ptx/program.hpp"
#include "ptx/syntax/constants.hpp"
#include "ptx/syntax/parser.hpp"

namespace pitchwise::ptx {
namespace {

constexpr std::size_t max_variable_bytes = std::size_t{1} << 40;
// Stands for a variable in its own initialiser, until it has its index.
constexpr Index own_index = ~Index{0};

void point_to_itself(Variable& variable, std::size_t index) {
  for (Variable::Pointer& pointer : variable.pointers) {
    if (pointer.target.index == own_index) pointer.target.index = static_cast<Index>(index);
  }
}

std::size_t checked_size(Location location, base::Checked bytes) {
  if (!bytes.fits() || bytes.value() > max_variable_bytes) {
    reject(location, "this variable is larger than the limit of {} bytes", max_variable_bytes);
  }
  return bytes.value();
}

}  // namespace

Parser::Qualifiers Parser::qualifiers() {
  Qualifiers given;
  // After .ptr, the qualifiers describe what is pointed to.
  for (bool of_pointee = false; lexer_.at(Token::Kind::dotted);) {
    const Token word = lexer_.next();
    if (word.text == ".align") {
      const std::size_t alignment = parse_count(lexer_, "an alignment", 1, max_alignment);
      if (!std::has_single_bit(alignment))
        reject(word.location, "{} is no power of two", alignment);
      if (!of_pointee) given.alignment = alignment;
    } else if (word.text == ".v2" || word.text == ".v4") {
      given.vector_size = word.text == ".v2" ? 2 : 4;
    } else if (word.text == ".attribute") {
      for (const std::string_view part : {"(", ".managed", ")"}) lexer_.expect(part);
      given.managed = true;
    } else if (word.text == ".ptr") {
      of_pointee = true;
    } else if (const auto type = type_named(word.text.substr(1)); type && given.type.width == 0) {
      given.type = *type;
    } else if (!of_pointee || !space_named(word.text.substr(1))) {
      reject(word.location, "{} is not supported in a declaration", word.text);
    }
  }
  if (given.type.width == 0) lexer_.expected("a type");
  return given;
}

void Parser::registers(Function& function) {
  const Qualifiers given = qualifiers();
  do {
    const Token name = lexer_.expect(Token::Kind::name, "a register's name");
    if (lexer_.accept("<")) {
      const std::uint64_t count = parse_count(lexer_, "a count of registers", 0, UINT32_MAX);
      lexer_.expect(">");
      scopes_.declare_registers(name, count, given.type, given.vector_size);
    } else {
      scopes_.declare(name, add_register(function, given.type, given.vector_size));
    }
  } while (lexer_.accept(","));
  lexer_.expect(";");
}

// The size is 0 if the outermost extent is left open and there is no initialiser.
Variable Parser::declarator(Space space, const Qualifiers& given) {
  const Token name = lexer_.expect(Token::Kind::name, "a name");
  Variable variable{.name = name.text, .location = name.location, .space = space};
  variable.element_size = std::size_t{given.type.bytes()} * given.vector_size;
  variable.alignment = std::max(given.alignment, variable.element_size);
  Initialiser target{variable, given.type, {}};
  base::Checked size = variable.element_size;
  while (lexer_.accept("[")) {
    check_nesting(name.location, target.extents.size() + 1);
    const std::size_t extent = lexer_.at("]") ? 0 : parse_integer(lexer_);
    if (extent == 0 && !target.extents.empty()) reject(name.location, "an inner extent is 0");
    if (extent != 0) size = checked_size(name.location, size * extent);
    target.extents.push_back(extent);
    lexer_.expect("]");
  }
  const bool is_open = !target.extents.empty() && target.extents[0] == 0;
  std::size_t steps = 0;
  if (lexer_.accept("=")) {
    if (space != Space::global && space != Space::constant) {
      reject(name.location, "a .{} variable cannot be initialised", name_of(space));
    }
    if (given.vector_size > 1) target.extents.push_back(given.vector_size);
    steps = initialise(target, 0, 0);
  }
  variable.size = checked_size(name.location, is_open ? size * steps : size);
  return variable;
}

// A definition takes the place of an earlier .extern, and a strong one that of a weak one.
void Parser::declare_in_module(Variable variable, bool managed) {
  const Token name{Token::Kind::name, variable.name, variable.location};
  const bool defines = variable.linkage != Linkage::external;
  const bool is_shared = variable.space == Space::shared;
  const Operand* known = earlier_declaration(name, variable.linkage);
  if (known == nullptr || known->kind != Operand::Kind::variable) {
    if (defines && !is_shared) place_in_module(variable, managed);
    point_to_itself(variable, module_.variables.size());
    declare_outside_functions(
        name, variable.linkage,
        {.kind = Operand::Kind::variable, .index = static_cast<Index>(module_.variables.size())});
    module_.variables.push_back(std::move(variable));
    return;
  }
  Variable& earlier = module_.variables[known->index];
  if (earlier.space != variable.space) {
    reject(name.location, "{} is declared twice, as .{} and as .{}", name.text,
           name_of(earlier.space), name_of(variable.space));
  }
  if (!defines) return;
  if (earlier.linkage == Linkage::external) {
    if (!is_shared) place_in_module(variable, managed);
  } else if (earlier.size != variable.size ||
             (earlier.linkage != Linkage::weak && variable.linkage != Linkage::weak)) {
    reject(name.location, "{} is declared twice", name.text);
  } else if (variable.linkage == Linkage::weak) {
    return;
  } else {
    variable.storage = earlier.storage;
    variable.offset = earlier.offset;
  }
  point_to_itself(variable, known->index);
  earlier = std::move(variable);
}

// In a function.
Index Parser::declare(Variable variable) {
  const auto index = static_cast<Index>(module_.variables.size());
  point_to_itself(variable, index);
  scopes_.declare({Token::Kind::name, variable.name, variable.location},
                  {.kind = Operand::Kind::variable, .index = index});
  module_.variables.push_back(std::move(variable));
  return index;
}

void Parser::place_in_module(Variable& variable, bool managed) {
  if (variable.alignment > variable_alignment) {
    reject(variable.location, "an alignment of {} is more than the limit of {}", variable.alignment,
           variable_alignment);
  }
  const bool constant = variable.space == Space::constant;
  if (constant) constant_bytes_ += variable.size;
  if (constant_bytes_ > base::max_constant_bytes) {
    reject(variable.location, "constant memory comes to {} bytes; the limit is {}", constant_bytes_,
           base::max_constant_bytes);
  }
  variable.storage = Variable::Storage::module;
  variable.offset = module_.info.variables.size();
  module_.info.variables.push_back({std::string(variable.name), variable.size, constant, managed});
}

void Parser::place_in_frame(Variable& variable, Function& function) {
  variable.storage = Variable::Storage::frame;
  variable.offset = round_up(frame_top_, variable.alignment);
  frame_top_ = variable.offset + variable.size;
  function.frame_bytes = std::max(function.frame_bytes, frame_top_);
  module_.frame_alignment = std::max(module_.frame_alignment, variable.alignment);
  if (frame_top_ - frame_header_bytes > base::max_local_bytes) {
    reject(variable.location, "local memory comes to {} bytes; the limit is {}",
           frame_top_ - frame_header_bytes, base::max_local_bytes);
  }
}

void Parser::variables(Space space, Linkage linkage, Function* function) {
  const bool is_extern = linkage == Linkage::external;
  const Qualifiers given = qualifiers();
  if (given.type.is_predicate()) reject(lexer_.peek().location, "only a .reg can be a .pred");
  do {
    Variable variable = declarator(space, given);
    if (!is_extern && variable.size == 0)
      reject(variable.location, "{} has no size", variable.name);
    variable.linkage = linkage;
    if (space == Space::shared) {
      // Only an array with no size stands for the launch's memory.
      variable.storage =
          variable.size == 0 ? Variable::Storage::dynamic_shared : Variable::Storage::shared;
    }
    if (function == nullptr) {
      declare_in_module(std::move(variable), given.managed);
      continue;
    }
    if (space == Space::local || space == Space::param) {
      place_in_frame(variable, *function);
    } else if (space != Space::shared && !is_extern) {
      place_in_module(variable, given.managed);
    }
    declare(std::move(variable));
  } while (lexer_.accept(","));
  lexer_.expect(";");
}

// Returns the number of items at this level.
std::size_t Parser::initialise(const Initialiser& target, std::size_t level, std::size_t offset) {
  if (level == target.extents.size()) {
    initialise_element(target, offset);
    return 1;
  }
  std::size_t stride = target.type.bytes();
  for (std::size_t inner = level + 1; inner < target.extents.size(); ++inner) {
    stride *= target.extents[inner];
  }
  lexer_.expect("{");
  std::size_t count = 0;
  while (!lexer_.at("}")) {
    if (count > 0) lexer_.expect(",");
    if (count > 0 && count == target.extents[level]) {
      reject(lexer_.peek().location, "there are more than {} initial values", count);
    }
    initialise(target, level + 1,
               checked_size(lexer_.peek().location, base::Checked(stride) * count++ + offset));
  }
  lexer_.next();
  return count;
}

void Parser::initialise_element(const Initialiser& target, std::size_t offset) {
  Variable& variable = target.variable;
  const unsigned size = target.type.bytes();
  if (!at_constant(lexer_)) {
    if (size != 8) reject(lexer_.peek().location, "an address needs a 64-bit element");
    return variable.pointers.push_back({offset, size, 0, initial_address(variable)});
  }
  const Operand constant = parse_constant(lexer_);
  std::uint64_t bits = bits_as(constant, target.type);
  if (lexer_.accept("(")) {
    // 0xff00(x) is the second byte of x.
    const auto shift = static_cast<unsigned>(std::countr_zero(bits));
    if (shift % 8 != 0 || shift > 56 || bits >> shift != 0xff) {
      reject(constant.location, "a mask must select one byte");
    }
    if (at_constant(lexer_)) {
      bits = (parse_integer(lexer_) & bits) >> shift;
    } else {
      bits = 0;
      variable.pointers.push_back({offset, 1, shift / 8, initial_address(variable)});
    }
    lexer_.expect(")");
  }
  auto& runs = variable.initial;
  if (runs.empty() || runs.back().offset + runs.back().bytes.size() != offset) {
    runs.push_back({offset, {}});
  }
  for (unsigned byte = 0; byte < size; ++byte, bits >>= 8) {
    runs.back().bytes += static_cast<char>(bits);
  }
}

// Global and constant addresses are generic ones already.
Operand Parser::initial_address(const Variable& own) {
  const bool generic = lexer_.accept("generic");
  if (generic) lexer_.expect("(");
  const Token name = lexer_.expect(Token::Kind::name, "an initial value");
  if (generic) lexer_.expect(")");
  std::optional<Operand> target = scopes_.find(name, nullptr);
  if (!target && name.text == own.name) {
    Operand itself{.kind = Operand::Kind::variable, .index = own_index};
    add_offset(itself);
    return itself;
  }
  if (!target) reject(name.location, "{} is not declared", name.text);
  const auto in_memory = [](Space space) {
    return space == Space::global || space == Space::constant;
  };
  if (target->kind == Operand::Kind::variable &&
      in_memory(module_.variables[target->index].space)) {
    add_offset(*target);
  } else if (target->kind != Operand::Kind::function) {
    reject(name.location, "the address of {} is not constant", name.text);
  }
  return *target;
}

}  // namespace pitchwise::ptx
