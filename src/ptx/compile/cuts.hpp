// Where thread loops end a stretch though the kernel does not synchronise there.
//
// LLVM vectorises only innermost loops. So a loop of the thread's own is stepped: it is cut at its
// header and its exits, and the block runs one round of it for all threads before the next. An
// atomic or a call is cut off from long runs of other work.
#pragma once

#include "ptx/compile/replay.hpp"

namespace pitchwise::ptx {

struct Cut {
  /// Threads stop before this instruction.
  Index node;
  /// Whether some may stand here while others stand elsewhere.
  bool is_divergent;
  Replay replay;
};

struct Cuts {
  /// When threads stand at several, those at the earliest must go on first. The header of a loop
  /// thus comes after the cuts within it, and a place where threads meet after those on the way.
  std::vector<Cut> all;
  /// By instruction, its place among those.
  std::map<Index, Index> numbers;
  /// The instructions from which threads may come to different cuts.
  std::set<Index> may_part;
};

/// For a kernel whose threads all come to the instructions that it `suspends` in.
Cuts plan_cuts(const Flow& flow, const std::vector<bool>& suspends, const Divergence& divergence);

}  // namespace pitchwise::ptx
