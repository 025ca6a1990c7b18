// Where a kernel's threads suspend, and so which mode can run it.
#pragma once

#include <map>
#include <memory>

#include "ptx/compile/loop_fission.hpp"

namespace pitchwise::ptx {

enum class Mode : std::uint8_t {
  /// A loop over the block's threads for each parallel region.
  loops,
  /// Resumable threads, but the lanes of a whole warp that are in one state run as a loop.
  warps,
  /// Each thread by itself, until it suspends.
  resumable,
  /// Resumable threads that write no global memory and print nothing. A block is run again in this
  /// mode to find the thread behind a fault in vectorised code.
  probing,
};

struct FunctionPlan {
  FlowGraph flow;
  /// By instruction: whether a thread suspends before it, and whether within it.
  std::vector<bool> yields;
  std::vector<bool> suspends;
  /// Only a kernel that runs in loops has any.
  FissionPlan fission = {};
  /// Whether LLVM may inline it into its callers.
  bool may_be_inlined = true;
};

struct KernelPlan {
  /// Plans for `wanted`. If that is loops and they cannot run the kernel, it plans for warps where
  /// those are allowed and can, and otherwise for resumable threads.
  KernelPlan(const Module& module, Index of_kernel, Mode wanted,
             const std::optional<base::Extent3>& block, bool allows_warps);

  /// Whether the kernel's registers are spilled to columns, and its state is a parameter.
  [[nodiscard]] bool has_regions() const { return mode == Mode::loops || mode == Mode::warps; }

  Index kernel;
  Mode mode;
  /// Stands for the kernel if loops were wanted and it makes calls. Else null.
  std::shared_ptr<const Function> inlined;
  /// Why thread loops cannot run the kernel, or empty.
  std::string obstacle;
  /// Whether only the shape of the block keeps it from running a warp at a time.
  bool lacks_whole_warps = false;
  /// In the order of functions_of().
  std::vector<Index> order;
  std::map<Index, FunctionPlan> functions;
  /// By recursion, indirect calls or alloca.
  bool stack_may_grow = false;
  /// Only if has_regions(): which of the kernel's registers may differ between threads.
  std::vector<bool> varying;
};

}  // namespace pitchwise::ptx
