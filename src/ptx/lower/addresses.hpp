// From addresses in state spaces to the host's pointers.
#pragma once

#include "ptx/lower/step.hpp"

namespace pitchwise::ptx {

/// The host's pointer to address 0 of a space. Parameters are those that the step means.
Value origin_of(const Step& step, Space space);
/// A register of 32 or 64 bits, a variable of the space or a constant, as 64 bits with its offset.
Value address_in(Step& step, const Operand& operand, Space space);
/// Constant addresses are generic ones, which a program may cut to 32 bits. This takes those bits
/// of `address` for the variable that they fall in, and gives `address` if there is none.
Value whole_constant_address(Step& step, const Value& address);
Value lies_in(Step& step, const Value& generic_address, Space space);

/// The pointer for an access through `[operand]`. Notes its facts, and its site if that is wanted.
Value pointer_for(Step& step, const Operand& operand, Space space, MemoryAccess access);
/// Checks `[operand]` of an instruction that touches no memory.
void check_address(Step& step, const Operand& operand, Space space);

/// Takes .volatile or an order with its scope, and tells whether other threads must see the access.
bool take_order(Step& step, Space space);
/// Takes hints about caches, and tells how many operands they add.
std::size_t take_cache_hints(Step& step);

}  // namespace pitchwise::ptx
