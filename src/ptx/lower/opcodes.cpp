#include "ptx/lower/opcodes.hpp"

#include <algorithm>

namespace pitchwise::ptx {
namespace {

const Opcode* find_in(Opcodes family, std::string_view name) {
  for (const Opcode& opcode : family) {
    if (opcode.name == name) return &opcode;
  }
  return nullptr;
}

const Opcode& opcode_of(const Instruction& instruction) {
  const bool names_a_real = std::ranges::any_of(instruction.modifiers, [](std::string_view name) {
    return type_named(name).value_or(Type{}).is_real();
  });
  const Opcode* for_reals = find_in(real_opcodes(), instruction.opcode);
  if (for_reals != nullptr && names_a_real) return *for_reals;
  for (const auto family : {integer_opcodes, memory_opcodes, conversion_opcodes, comparison_opcodes,
                            bit_opcodes, control_opcodes, collective_opcodes, atomic_opcodes}) {
    if (const Opcode* found = find_in(family(), instruction.opcode)) return *found;
  }
  if (for_reals != nullptr) return *for_reals;
  reject(instruction.place, "instruction {} is unknown or not supported", full_name(instruction));
}

}  // namespace

void check_opcode(const Instruction& instruction) { opcode_of(instruction); }

Facts lower(Setting& setting, const Function& function, const Instruction& instruction, Ir& ir,
            const Exits& exits) {
  Step step(setting, function, instruction, ir, exits);
  const auto body = [&] { opcode_of(instruction).lower(step); };
  if (instruction.guard) {
    const Value guard = step.read_register(*instruction.guard);
    ir.when(instruction.guard_negated ? ir.invert(guard) : guard, body);
    step.facts.falls_through = true;
    step.facts.pure = false;
  } else {
    body();
  }
  step.check_all_taken();
  return std::move(step.facts);
}

}  // namespace pitchwise::ptx
