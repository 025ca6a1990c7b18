// Putting called functions into a kernel's body. LLVM could, but only after the kernel has been cut
// into stretches, and with its arguments still in local memory, which no vector can reach.
#pragma once

#include "ptx/syntax/module.hpp"

namespace pitchwise::ptx {

/// The kernel with its direct calls replaced, and their parameters in registers. A call stays if it
/// recurses, if the address of a parameter is taken, or once the kernel has grown by 4000
/// instructions. Instructions keep their places in the text.
Function with_calls_inlined(const Module& module, const Function& kernel);

}  // namespace pitchwise::ptx
