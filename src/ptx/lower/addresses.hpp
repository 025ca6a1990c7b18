// From addresses in state spaces to the host's pointers.
#pragma once

#include "ptx/lower/instruction_context.hpp"

namespace pitchwise::ptx {

/// The host's pointer to address 0 of a space. For .param, see
/// InstructionContext::means_kernel_parameters.
Value origin_of(const InstructionContext& ctx, Space space);
/// A register of 32 or 64 bits, a variable of the space or a constant, as 64 bits with its offset.
Value address_in(InstructionContext& ctx, const Operand& operand, Space space);
/// Constant addresses are generic ones, which a program may truncate to 32 bits. This restores the
/// upper bits from the constant variable that the low bits fall in, or gives `address` if there is
/// none.
Value whole_constant_address(InstructionContext& ctx, const Value& address);
Value lies_in(InstructionContext& ctx, const Value& generic_address, Space space);

/// The pointer for an access through `[operand]`. Also sets the instruction's traits, and writes
/// any instrumentation, for which a store gives its values.
Value pointer_for(InstructionContext& ctx, const Operand& operand, Space space, MemoryAccess access,
                  std::span<const Value> stored = {});
/// Notes the instruction as the one to blame for a fault, in the modes that do so.
void note_access(InstructionContext& ctx);
/// Checks `[operand]` of an instruction that touches no memory.
void check_address(InstructionContext& ctx, const Operand& operand, Space space);

/// Takes an order, or gives `otherwise`, and takes a scope.
Semantics take_semantics(InstructionContext& ctx, Order otherwise);
/// Takes the .weak, .volatile, or order and scope of a load or a store.
Semantics take_order(InstructionContext& ctx, Space space);
/// Takes hints about caches, and tells how many operands they add.
std::size_t take_cache_hints(InstructionContext& ctx);

}  // namespace pitchwise::ptx
