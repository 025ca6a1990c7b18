// Some instructions are rewritten as several simpler ones before anything else looks at them. All
// later stages can then take it that an instruction makes one access and suspends at most once.
#pragma once

#include "ptx/lower/instruction_context.hpp"

namespace pitchwise::ptx {

using Operands = std::vector<Operand>;

/// Writes the instructions that take the place of one. Messages and findings still name that one.
class Expansion {
 public:
  Expansion(InstructionContext& original, Module& module, Function& function,
            std::vector<Instruction>& body)
      : ctx(original), module_(module), function_(function), body_(body) {}

  static Operand number(std::uint64_t value) {
    return {.kind = Operand::Kind::integer, .value = value};
  }
  static Operand vector(std::span<const Operand> elements);
  static Operand at(Operand pointer, std::uint64_t offset = 0);

  Operand temporary(Type type);
  /// `name` is an opcode with its modifiers.
  void emit(const std::string& name, Operands operands, const std::optional<Operand>& guard = {});
  /// Emits an instruction whose first operand is a new register, and returns that.
  Operand compute(Type type, const std::string& name, Operands sources);
  /// The address in `[operand]`, in a 64-bit register. A variable changes a generic space to its
  /// own.
  Operand pointer(const Operand& operand, Space& space);

  /// For the original's modifiers, operands and refusals.
  InstructionContext& ctx;

 private:
  Module& module_;
  Function& function_;
  std::vector<Instruction>& body_;
};

/// As ".shared", or nothing for the generic space.
std::string modifier_for(Space space);

/// Expands all such instructions of a function. Throws Failure for one that is malformed.
void expand_instructions(Module& module, Function& function);

void expand_async_copy(Expansion& out);
void expand_warp_matrices(Expansion& out);
void expand_texture_read(Expansion& out);
void expand_surface_access(Expansion& out);

}  // namespace pitchwise::ptx
