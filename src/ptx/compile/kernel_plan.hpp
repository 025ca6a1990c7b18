// Where a kernel's threads suspend, and so which of the two modes can run it.
#pragma once

#include <map>
#include <memory>

#include "ptx/compile/cuts.hpp"

namespace pitchwise::ptx {

enum class Mode : std::uint8_t {
  /// A loop over the block's threads for each stretch between suspensions.
  loops,
  /// Each thread by itself, until it suspends.
  resumable,
  /// The same, but it writes no global memory and prints nothing. It finds the thread behind a
  /// fault in vectorised code.
  probing,
};

struct FunctionPlan {
  Flow flow;
  /// By instruction: whether a thread suspends before it, and whether within it.
  std::vector<bool> yields;
  std::vector<bool> suspends;
  /// Only the kernel of thread loops has any.
  Cuts cuts = {};
};

struct KernelPlan {
  /// Plans for `wanted`, or for resumable threads if that is loops and they cannot run it.
  KernelPlan(const Module& module, Index of_kernel, Mode wanted,
             const std::optional<base::Extent3>& block = {});

  Index kernel;
  Mode mode;
  /// Stands for the kernel if loops were wanted and it makes calls. Else null.
  std::shared_ptr<const Function> inlined;
  /// Why loops cannot run it, or empty.
  std::string obstacle;
  /// In the order of functions_of().
  std::vector<Index> order;
  std::map<Index, FunctionPlan> functions;
  bool may_recurse = false;
  /// For loops, by the kernel's registers.
  std::vector<bool> varying;
};

}  // namespace pitchwise::ptx
