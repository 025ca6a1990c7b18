// Loop fission: ending a parallel region where the kernel does not synchronise, so that it
// vectorises.
//
// LLVM vectorises only innermost loops. So a loop in the kernel is interchanged with the loop over
// threads: it gets a fission point at its header and at each exit, and the block runs one iteration
// for all threads before the next. An atomic or a call is also split off from long runs of other
// work.
#pragma once

#include "ptx/compile/rematerialisation.hpp"

namespace pitchwise::ptx {

struct FissionPoint {
  /// Threads stop before this instruction.
  Index node;
  /// Whether some threads may stop here while others stop elsewhere.
  bool is_divergent;
  Rematerialisation remat;
};

struct FissionPlan {
  /// In the order of resumption: when threads have stopped at several points, those at the earliest
  /// go on first. So a loop's header comes after the points inside the loop, and a point where
  /// threads reconverge comes after the points that lead to it.
  std::vector<FissionPoint> points;
  /// From an instruction to its index in `points`.
  std::map<Index, Index> numbers;
  /// The instructions from which threads may come to different fission points.
  std::set<Index> may_diverge;
};

/// For thread loops, all threads of a block must come to each instruction that `suspends` marks.
FissionPlan plan_fission(const FlowGraph& flow, const std::vector<bool>& suspends,
                         const Divergence& divergence);

}  // namespace pitchwise::ptx
