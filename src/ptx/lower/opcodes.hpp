// The supported instructions, by family. docs/kernels.md lists them for users.
#pragma once

#include "ptx/lower/instruction_context.hpp"

namespace pitchwise::ptx {

struct Opcode {
  std::string_view name;
  void (*lower)(InstructionContext& ctx);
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
Opcodes matrix_opcodes();
Opcodes async_opcodes();
Opcodes video_opcodes();
Opcodes stack_opcodes();
Opcodes texture_opcodes();
Opcodes surface_opcodes();

/// A pseudo-instruction that only the inliner writes. It is a `mov` of any type, whose registers
/// may be wider than the type, as for `ld` and `st`.
inline constexpr std::string_view copy_opcode = "(copy)";

/// Another, in the bodies of the maths library's functions. Its modifier is the function's name.
inline constexpr std::string_view library_opcode = "(library)";

/// What cp.async expands to: this for its groups, and a store with this modifier.
inline constexpr std::string_view copy_groups_opcode = "(groups)";
inline constexpr std::string_view async_modifier = "(async)";

/// What tex and tld4 expand to: some that tell a watch of their texels, and one that reads them.
inline constexpr std::string_view touch_opcode = "(touch)";
inline constexpr std::string_view sample_opcode = "(sample)";

Value special_register(InstructionContext& ctx, const Operand& operand);

/// Whether expand_instructions() replaces it.
bool is_expanded(const Instruction& instruction);
bool is_known(const Instruction& instruction);
/// Throws Failure for what is not supported.
InstructionTraits lower(CodegenState& codegen, const Function& function,
                        const Instruction& instruction, Ir& ir, const Exits& exits = {});

}  // namespace pitchwise::ptx
