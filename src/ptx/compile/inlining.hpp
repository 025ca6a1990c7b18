// Inlining on PTX. LLVM could inline too, but only after the kernel has been split into parallel
// regions, and with the arguments still in local memory, which prevents vectorisation.
#pragma once

#include "ptx/syntax/module.hpp"

namespace pitchwise::ptx {

/// The kernel with its direct calls replaced, and their parameters in registers. A call stays if it
/// recurses, if the address of a parameter is taken, or once the kernel has grown by 4000
/// instructions. Instructions keep their locations in the PTX.
Function with_calls_inlined(const Module& module, const Function& kernel);

}  // namespace pitchwise::ptx
