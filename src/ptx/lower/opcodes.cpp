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

const Opcode* opcode_of(const Instruction& instruction) {
  const bool names_a_real = std::ranges::any_of(instruction.modifiers, [](std::string_view name) {
    return type_named(name).value_or(Type{}).is_real();
  });
  const Opcode* for_reals = find_in(real_opcodes(), instruction.opcode);
  if (for_reals != nullptr && names_a_real) return for_reals;
  for (const auto family :
       {integer_opcodes, memory_opcodes, conversion_opcodes, comparison_opcodes, bit_opcodes,
        control_opcodes, collective_opcodes, atomic_opcodes, matrix_opcodes, async_opcodes,
        video_opcodes, stack_opcodes, texture_opcodes, surface_opcodes}) {
    if (const Opcode* found = find_in(family(), instruction.opcode)) return found;
  }
  return for_reals;
}

}  // namespace

bool is_known(const Instruction& instruction) {
  return is_expanded(instruction) || opcode_of(instruction) != nullptr;
}

InstructionTraits lower(CodegenState& codegen, const Function& function,
                        const Instruction& instruction, Ir& ir, const Exits& exits) {
  InstructionContext ctx(codegen, function, instruction, ir, exits);
  const Opcode* const opcode = opcode_of(instruction);
  if (opcode == nullptr) {
    reject(instruction.location, "instruction {} is unknown or not supported",
           full_name(instruction));
  }
  const auto body = [&] { opcode->lower(ctx); };
  if (instruction.guard) {
    const Value guard = ctx.read_register(*instruction.guard);
    ir.when(instruction.guard_negated ? ir.invert(guard) : guard, body);
    ctx.traits.falls_through = true;
    ctx.traits.pure = false;
  } else {
    body();
  }
  ctx.check_all_taken();
  return std::move(ctx.traits);
}

}  // namespace pitchwise::ptx
