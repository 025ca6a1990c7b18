// The device's maths library. PTX calls its functions as external ones, such as __nv_expf.
#pragma once

#include "ptx/lower/instruction_context.hpp"

namespace pitchwise::ptx {

/// Gives a body to each function of the library that the module only declares. That body is one
/// `library_opcode`, so a call is inlined and vectorised like any other.
void define_library_functions(Module& module);

/// Lowers `library_opcode`.
void library_instruction(InstructionContext& ctx);

/// `name` is one that the library has, such as "expf".
Value call_library(InstructionContext& ctx, std::string_view name,
                   const std::vector<Value>& arguments);

}  // namespace pitchwise::ptx
