// One function as IR that can stop at its suspensions and go on from them.
#pragma once

#include "ptx/compile/kernel_plan.hpp"

namespace pitchwise::ptx {

/// What a function's code needs of its caller.
struct FunctionNeeds {
  /// Its frame, and what it writes of its callees'.
  std::size_t stack_bytes = 0;
  /// The states that it can go on from.
  std::vector<std::uint32_t> states = {returned};
  /// For the kernel of thread loops, as LoopCode names them. The saves are whole cache lines.
  std::size_t saves_bytes = 0;
  std::size_t uniform_words = 1;
};

/// Defines given::function(index), which takes given::context() and its frame, and returns as
/// ThreadCode does. The kernel of thread loops, which must be written first, also takes the saves,
/// a copy of the uniform words to update, the rounds, the state, the first cut at which to stop,
/// and given::logs().
FunctionNeeds write_function(Ir& ir, Setting& setting, const KernelPlan& plan, Index index);

/// The parameters in a definition that given::context() fills. None is noalias: inlining would turn
/// that into calls which hide from the vectoriser that threads are independent.
inline constexpr std::string_view context_parameters =
    "ptr %info, ptr %params, i32 %x, i32 %y, i32 %z, i32 %thread";

}  // namespace pitchwise::ptx
