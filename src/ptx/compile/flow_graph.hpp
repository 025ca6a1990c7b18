// Analyses of one function. Each instruction is a node of its flow graph.
#pragma once

#include "ptx/lower/instruction_context.hpp"

namespace pitchwise::ptx {

inline constexpr Index no_index = ~Index{0};

/// The nodes that can be reached from `root`, in depth-first post-order.
std::vector<Index> post_order(const std::vector<std::vector<Index>>& edges, Index root);

class FlowGraph {
 public:
  /// Throws Failure for an instruction that is not valid.
  FlowGraph(const Module& module, const Function& of_function);

  [[nodiscard]] Index size() const { return static_cast<Index>(traits.size()); }
  [[nodiscard]] bool jumps_back(Index instruction) const;

  /// Where a thread must let others run first, since it may be waiting for one of them.
  [[nodiscard]] std::vector<bool> yield_points() const;

  /// Liveness: for each `wanted` instruction, the registers that are live before it, in ascending
  /// order.
  [[nodiscard]] std::vector<std::vector<Index>> live_before(const std::vector<bool>& wanted) const;

  /// For each `wanted` instruction, the registers that may have been written since the start of the
  /// last `checkpoints` instruction on the way to it, in ascending order.
  [[nodiscard]] std::vector<std::vector<Index>> changed_before(
      const std::vector<bool>& wanted, const std::vector<bool>& checkpoints) const;

  /// For each register with only one definition, the pure instructions that compute it, in order.
  /// Empty if it cannot be rematerialised, or that takes more than `most`.
  [[nodiscard]] std::vector<std::vector<Index>> defining_slices(std::size_t most) const;

  const Function& function;
  std::vector<InstructionTraits> traits;
  /// The exit is node size().
  std::vector<std::vector<Index>> successors;
  std::vector<std::vector<Index>> predecessors;
  /// By register: the instructions that read it.
  std::vector<std::vector<Index>> readers;

 private:
  /// By instruction: whether it may be in a loop, of this function or of a caller.
  [[nodiscard]] std::vector<bool> may_repeat() const;
  [[nodiscard]] bool only_spins(Index first, Index last) const;

  /// Propagates each register from its `starts` to the nodes that next(reg, node, worklist) adds,
  /// and lists for each `wanted` node the registers that have arrived there.
  template <class Next>
  std::vector<std::vector<Index>> propagate(std::vector<std::vector<Index>> starts,
                                            const std::vector<bool>& wanted,
                                            const Next& next) const;
};

/// What may differ between the threads of a block.
struct Divergence {
  /// By register.
  std::vector<bool> varying;
  /// By instruction: some threads may come to it more often than others.
  std::vector<bool> divergent;
};

Divergence find_divergence(const FlowGraph& flow);

}  // namespace pitchwise::ptx
