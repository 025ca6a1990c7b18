#include "ptx/compile/parameter_uses.hpp"

#include <algorithm>

namespace pitchwise::ptx {
namespace {

bool names_parameter_space(const Instruction& instruction) {
  return std::ranges::any_of(instruction.modifiers, [](std::string_view name) {
    return space_named(name) == Space::param;
  });
}

}  // namespace

CallOperands::CallOperands(const Instruction& call) {
  std::span<const Operand> rest = call.operands;
  if (rest[0].kind == Operand::Kind::list) {
    results = rest[0].items;
    rest = rest.subspan(1);
  }
  if (rest[0].kind == Operand::Kind::function) callee = rest[0].index;
  if (rest.size() > 1 && rest[1].kind == Operand::Kind::list) arguments = rest[1].items;
}

std::optional<ParameterAccess> parameter_access(const Instruction& instruction) {
  const bool stores = instruction.opcode == "st";
  if ((!stores && instruction.opcode != "ld") || !names_parameter_space(instruction)) return {};
  const Operand& address = instruction.operands[stores ? 0 : 1];
  const Operand& data = instruction.operands[stores ? 1 : 0];
  const std::optional<Type> type = type_named(instruction.modifiers.back());
  if (address.kind != Operand::Kind::variable || !address.items.empty() || !type ||
      type->width > 64) {
    return {};
  }
  return ParameterAccess{
      address.index, address.value, *type, stores,
      data.kind == Operand::Kind::vector ? std::span(data.items) : std::span(&data, 1)};
}

ParameterUses::ParameterUses(const Module& module, const Function& function) : function_(function) {
  for (const Instruction& instruction : function.body) {
    const std::optional<ParameterAccess> access = parameter_access(instruction);
    if (!access) {
      computes_addresses_ |= names_parameter_space(instruction);
      count_others(module, instruction.operands);
      continue;
    }
    count_others(module, access->elements);
    Uses& uses = uses_[access->variable];
    const unsigned bytes = access->type.bytes();
    for (std::size_t i = 0; i < access->elements.size(); ++i) {
      (access->stores ? uses.stored : uses.loaded).emplace(access->offset + (i * bytes), bytes);
    }
  }
  for (const auto& [variable, uses] : uses_)
    variables_[module.variables[variable].offset] = variable;
}

void ParameterUses::count_others(const Module& module, std::span<const Operand> operands) {
  for (const Operand& operand : operands) {
    count_others(module, operand.items);
    if (operand.kind != Operand::Kind::variable) continue;
    if (module.variables[operand.index].space == Space::param) ++uses_[operand.index].others;
  }
}

std::optional<Index> ParameterUses::variable_of(const Slot& slot) const {
  const auto found = variables_.find(slot.offset);
  return found == variables_.end() ? std::nullopt : std::optional(found->second);
}

std::set<std::uint64_t> ParameterUses::loaded_offsets(Index variable) const {
  std::set<std::uint64_t> offsets;
  for (const auto& [offset, bytes] : uses_.at(variable).loaded) offsets.insert(offset);
  return offsets;
}

bool ParameterUses::can_pass(const Operand& operand, const ParameterUses& callee,
                             const Slot& slot) const {
  if (operand.kind == Operand::Kind::reg) {
    return slot.reg && function_.registers[operand.index].width == slot.type.width;
  }
  if (operand.kind != Operand::Kind::variable)
    return slot.reg && operand.kind == Operand::Kind::integer;
  Uses both = uses_.at(operand.index);
  if (const std::optional<Index> variable = callee.variable_of(slot)) {
    Uses inner = callee.uses_.at(*variable);
    both.loaded.merge(inner.loaded);
    both.stored.merge(inner.stored);
    both.others += inner.others;
  }
  if (slot.reg || both.others != 1) return false;
  for (const auto& [loaded, loaded_bytes] : both.loaded) {
    for (const auto& [stored, stored_bytes] : both.stored) {
      const bool overlap = loaded < stored + stored_bytes && stored < loaded + loaded_bytes;
      if (overlap && (loaded != stored || loaded_bytes > stored_bytes)) return false;
    }
  }
  return true;
}

bool ParameterUses::can_pass_in_registers(const CallOperands& call,
                                          const ParameterUses& callee) const {
  const auto fits = [&](const Operand& operand, const Slot& slot) {
    return can_pass(operand, callee, slot);
  };
  return !callee.computes_addresses_ &&
         std::ranges::equal(call.results, callee.function_.results, fits) &&
         std::ranges::equal(call.arguments, callee.function_.parameters, fits);
}

}  // namespace pitchwise::ptx
