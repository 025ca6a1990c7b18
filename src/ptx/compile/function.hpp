// One function as a state machine in IR, which returns at each suspension and can resume there.
#pragma once

#include "ptx/compile/kernel_plan.hpp"

namespace pitchwise::ptx {

/// What a function's code needs of its caller.
struct FunctionNeeds {
  /// Its frame, and what it writes of its callees'.
  std::size_t stack_bytes = 0;
  /// The states that it can go on from.
  std::vector<std::uint32_t> states = {returned};
  /// Only for the kernel of thread loops; see LoopCode. The spill area is whole cache lines.
  std::size_t spill_bytes = 0;
  std::size_t uniform_words = 1;
};

/// Defines predefined::function(index), which takes predefined::common_arguments() and its frame,
/// and returns as ThreadCode does. The kernel of thread loops must be written first. It also takes
/// the spill area (%saves), a copy of the uniform words to update (%words), the iteration counts
/// (%rounds), the state, the first fission point at which to stop, predefined::logs(), and the word
/// %unwritten of write_end_of_region().
FunctionNeeds write_function(Ir& ir, CodegenState& codegen, const KernelPlan& plan, Index index);

/// The parameters in a definition that predefined::common_arguments() fills. None is noalias:
/// inlining would turn that into calls which hide from the vectoriser that threads are independent.
inline constexpr std::string_view common_parameters =
    "ptr %info, ptr %params, i32 %x, i32 %y, i32 %z, i32 %thread";

}  // namespace pitchwise::ptx
