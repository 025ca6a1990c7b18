// The supported instructions, by family. docs/kernels.md lists them for users.
#pragma once

#include "ptx/lower/step.hpp"

namespace pitchwise::ptx {

struct Opcode {
  std::string_view name;
  void (*lower)(Step& step);
};
using Opcodes = std::span<const Opcode>;

Opcodes integer_opcodes();
Opcodes bit_opcodes();
/// These win over the integer ones of the same name where the type is a real one.
Opcodes real_opcodes();
Opcodes comparison_opcodes();
Opcodes conversion_opcodes();
Opcodes memory_opcodes();
Opcodes atomic_opcodes();
Opcodes control_opcodes();
Opcodes collective_opcodes();

/// For inlining; no text can name it. As `mov` of any type, with registers as wide as `ld` and `st`
/// allow.
inline constexpr std::string_view copy_opcode = "(copy)";

Value special_register(Step& step, const Operand& operand);

/// Both throw Failure for what is not supported.
void check_opcode(const Instruction& instruction);
Facts lower(Setting& setting, const Function& function, const Instruction& instruction, Ir& ir,
            const Exits& exits = {});

}  // namespace pitchwise::ptx
