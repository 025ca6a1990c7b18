#include "ptx/lower/instruction_context.hpp"

#include <algorithm>

#include "ptx/lower/opcodes.hpp"
#include "ptx/syntax/constants.hpp"

namespace pitchwise::ptx {
namespace {

std::vector<std::string_view> split(std::string_view names) {
  std::vector<std::string_view> words;
  while (!names.empty()) {
    words.push_back(names.substr(0, names.find(' ')));
    names.remove_prefix(std::min(names.size(), words.back().size() + 1));
  }
  return words;
}

std::string dotted(std::string_view names) {
  std::string text;
  for (const std::string_view name : split(names)) {
    text += fmt::format("{}.{}", text.empty() ? "" : ", ", name);
  }
  return text;
}

bool kinds_agree(Type a, Type b) {
  if (a.is_predicate() || b.is_predicate()) return a == b;
  const auto untyped = [](Type type) { return type.kind == Type::Kind::bits || type.is_half(); };
  return untyped(a) || untyped(b) || a.is_real() == b.is_real();
}

}  // namespace

Value CodegenState::add_site(const Site& site) {
  sites.push_back(site);
  return constant(32, sites.size() - 1);
}

std::vector<Value> predefined::common_arguments() {
  return {pointer("%info"), pointer("%params"), {"i32", "%x"},
          {"i32", "%y"},    {"i32", "%z"},      thread()};
}

Value predefined::info(Ir& ir, const std::string& type, std::size_t offset) {
  return ir.load(type, ir.offset(pointer("%info"), offset));
}

Value predefined::stack_limit(Ir& ir) {
  return ir.resize(ir.load("i32", ir.offset(pointer("%stack"), stack_limit_offset)), 64);
}

void predefined::set_stack_limit(Ir& ir, const Value& limit) {
  ir.store(ir.resize(limit, 32), ir.offset(pointer("%stack"), stack_limit_offset));
}

void emit_stop(Ir& ir, Cause cause, const Value& site) {
  ir.call_host("void", services::stop,
               {constant(32, static_cast<unsigned>(cause)), site, predefined::thread()},
               "cold noreturn");
}

std::string full_name(const Instruction& instruction) {
  if (!instruction.written_as.empty()) return std::string(instruction.written_as);
  std::string name(instruction.opcode);
  for (const std::string_view modifier : instruction.modifiers) name.append(".").append(modifier);
  return name;
}

InstructionContext::InstructionContext(CodegenState& for_codegen, const Function& in_function,
                                       const Instruction& of_instruction, Ir& into,
                                       const Exits& exits)
    : codegen(for_codegen),
      function(in_function),
      instruction(of_instruction),
      ir(into),
      exits_(exits),
      modifiers_(of_instruction.modifiers) {}

void InstructionContext::refuse(Location location, const std::string& cause) const {
  reject(location, "{}: {}", full_name(instruction), cause);
}

bool InstructionContext::take(std::string_view modifier) {
  const auto found = std::ranges::find(modifiers_, modifier);
  if (found == modifiers_.end()) return false;
  modifiers_.erase(found);
  return true;
}

std::optional<std::size_t> InstructionContext::take_any(std::string_view names) {
  if (modifiers_.empty()) return std::nullopt;
  for (std::size_t position = 0; const std::string_view name : split(names)) {
    if (take(name)) return position;
    ++position;
  }
  return std::nullopt;
}

std::size_t InstructionContext::take_one(std::string_view names) {
  const auto position = take_any(names);
  if (!position) refuse("it needs one of {}", dotted(names));
  return *position;
}

Type InstructionContext::take_type(std::string_view allowed) {
  for (const std::string_view modifier : modifiers_) {
    const auto type = type_named(modifier);
    if (!type) continue;
    const auto names = split(allowed);
    if (std::ranges::find(names, modifier) == names.end()) {
      refuse("type .{} is not supported here, only {}", modifier, dotted(allowed));
    }
    take(modifier);
    return *type;
  }
  refuse("it needs one of the types {}", dotted(allowed));
}

Space InstructionContext::take_space() {
  for (const std::string_view modifier : modifiers_) {
    if (const auto space = space_named(modifier)) {
      means_kernel_parameters |= modifier == "param::entry";
      take(modifier);
      return *space;
    }
  }
  return Space::generic;
}

unsigned InstructionContext::take_vector() {
  const auto position = take_any("v2 v4 v8");
  return position ? 2U << *position : 1;
}

void InstructionContext::ignore(std::string_view prefixes) {
  for (const std::string_view prefix : split(prefixes)) {
    std::erase_if(modifiers_, [&](std::string_view name) { return name.starts_with(prefix); });
  }
}

void InstructionContext::check_all_taken() const {
  if (!modifiers_.empty()) refuse("modifier .{} is not supported here", modifiers_.front());
}

void InstructionContext::expect_operands(std::size_t least, std::size_t most) const {
  // An unknown modifier is the likelier cause of a wrong count.
  check_all_taken();
  if (operand_count() < least || operand_count() > most) {
    refuse("it takes {} operands, but has {}", operand_count() < least ? least : most,
           operand_count());
  }
}

std::span<const Operand> InstructionContext::elements(std::size_t index, unsigned count) const {
  const Operand& operand = (*this)[index];
  const auto all =
      operand.kind == Operand::Kind::vector ? std::span(operand.items) : std::span(&operand, 1);
  if (all.size() != count) {
    refuse(operand.location, fmt::format("{} elements are needed, not {}", count, all.size()));
  }
  return all;
}

Type InstructionContext::register_type(const Operand& operand, Type wanted, Fit fit) const {
  const Type type = function.registers[operand.index];
  const bool may_be_wider = fit == Fit::wider && (!type.is_real() || !wanted.is_real());
  const bool fits = type.width == wanted.width || (may_be_wider && type.width > wanted.width);
  if (!fits || !kinds_agree(type, wanted)) {
    refuse(operand.location, fmt::format("register {} has type .{}, where .{} is needed",
                                         operand.name, name_of(type), name_of(wanted)));
  }

  return type;
}

Value InstructionContext::read_register(Index index) {
  traits.reads.push_back(index);
  return ir.load(ir_type(function.registers[index]), predefined::reg(index));
}

void InstructionContext::write_register(Index index, const Value& value) {
  traits.writes.push_back(index);
  ir.store(ir.bitcast(value, ir_type(function.registers[index])), predefined::reg(index));
}

Value InstructionContext::address_of_variable(const Operand& operand) {
  Value start = constant_part_of_address(operand);
  if (operand.items.empty()) return start;
  const Index reg = operand.items[0].index;
  const bool is_signed = function.registers[reg].kind != Type::Kind::unsigned_integer;
  const Value index = ir.resize(read_register(reg), 64, is_signed);
  return ir.op("add", start, ir.op("mul", index, operand.items[1].value));
}

Value InstructionContext::constant_part_of_address(const Operand& operand) {
  const Variable& variable = codegen.module.variables[operand.index];
  switch (variable.storage) {
    case Variable::Storage::module:
      if (codegen.addresses.empty()) return constant(64, operand.value);
      return ir.op("add", ir.host_address(codegen.addresses[variable.offset]), operand.value);
    case Variable::Storage::shared:
    case Variable::Storage::dynamic_shared:
      traits.shared_variables.push_back(operand.index);
      return constant(64, codegen.shared_offsets[operand.index] + operand.value);
    case Variable::Storage::frame:
      return ir.op("add", predefined::frame(),
                   instruction.frame_offset + variable.offset + operand.value);
    case Variable::Storage::kernel_parameter:
      return constant(64, variable.offset + operand.value);
    case Variable::Storage::undefined:
      break;
  }
  refuse(operand.location, fmt::format("{} is .extern, and modules are not linked", variable.name));
}

Value InstructionContext::read(const Operand& operand, Type type, Fit fit) {
  using enum Operand::Kind;
  if (operand.negated && !type.is_predicate())
    refuse(operand.location, "only a predicate takes '!'");
  if (operand.bracketed && operand.kind != variable) {
    refuse(operand.location, "a value is needed here, not an address");
  }
  const auto check_address_fits = [&](bool may_be_short) {
    if (type.is_real() || type.width < (may_be_short ? 32U : 64U)) {
      refuse(operand.location,
             fmt::format("the address of {} does not fit .{}", operand.name, name_of(type)));
    }
  };
  Value value = 0;
  if (operand.kind == reg) {
    register_type(operand, type, fit);
    value = read_register(operand.index);
    if (operand.value != 0) {
      if (type.is_real() || type.is_predicate() || value.is_real())
        refuse(operand.location, "only an integer can have an offset");
      value = ir.op("add", value, constant(value.width(), operand.value));
    }
  } else if (operand.kind == integer || operand.kind == single || operand.kind == real) {
    value = constant(type.width, bits_as(operand, type));
  } else if (operand.kind == special) {
    value = special_register(*this, operand);
  } else if (operand.kind == variable) {
    check_address_fits(codegen.module.variables[operand.index].space != Space::global);
    value = address_of_variable(operand);
  } else if (operand.kind == Operand::Kind::function) {
    check_address_fits(false);
    traits.functions_pointed_to.push_back(operand.index);
    value = constant(64, pointer_to(operand.index));
  } else {
    refuse(operand.location, "a register or a constant is needed here");
  }
  if (value.width() != type.width) value = ir.resize(ir.bits(value), type.width);
  return operand.negated ? ir.invert(value) : ir.bitcast(value, ir_type(type));
}

void InstructionContext::write(const Operand& operand, Type type, const Value& value, Fit fit) {
  if (operand.kind == Operand::Kind::sink) return;
  if (operand.kind != Operand::Kind::reg || operand.bracketed || operand.negated ||
      operand.value != 0) {
    refuse(operand.location, operand.kind == Operand::Kind::special
                                 ? fmt::format("{} is not a declared register", operand.name)
                                 : "the destination must be a register");
  }
  const unsigned width = register_type(operand, type, fit).width;
  write_register(operand.index,
                 width == type.width ? value : ir.resize(ir.bits(value), width, type.is_signed()));
}

void InstructionContext::write_with_flag(Type type, const Value& value, const Value& flag) {
  const Operand& first = (*this)[0];
  if (first.kind != Operand::Kind::pair) return write(type, value);
  write(first.items[0], type, value);
  write(first.items[1], pred, flag);
}

void InstructionContext::stop(Cause cause) {
  traits.pure = false;
  emit_stop(ir, cause, fault_site());
}

void InstructionContext::request(Site site) {
  site.instruction = &instruction;
  traits.site = site;
  traits.pure = false;
  suspend(codegen.add_site(site));
}

void InstructionContext::suspend(const Value& code) const {
  if (exits_.suspend) exits_.suspend(code);
}

void InstructionContext::leave(const Value& code) {
  traits.pure = false;
  if (exits_.leave) exits_.leave(code);
  ir.reopen();
}

}  // namespace pitchwise::ptx
