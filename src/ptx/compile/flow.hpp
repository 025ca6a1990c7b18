// Analyses of one function. Each instruction is a node of its flow graph.
#pragma once

#include "ptx/lower/step.hpp"

namespace pitchwise::ptx {

inline constexpr Index nowhere = ~Index{0};

/// The nodes that can be reached from `root`, each after all that were first found through it.
std::vector<Index> post_order(const std::vector<std::vector<Index>>& edges, Index root);

class Flow {
 public:
  /// Throws Failure for an instruction that is not valid.
  Flow(const Module& module, const Function& of_function);

  [[nodiscard]] Index size() const { return static_cast<Index>(facts.size()); }
  [[nodiscard]] bool jumps_back(Index instruction) const;

  /// Where a thread must let others run first, since it may be waiting for one of them.
  [[nodiscard]] std::vector<bool> yield_points() const;

  /// For each instruction that is `wanted`, in ascending order, the registers whose values it or a
  /// later one needs.
  [[nodiscard]] std::vector<std::vector<Index>> live_before(const std::vector<bool>& wanted) const;

  /// For each instruction that is `wanted`, in ascending order, the registers that may have been
  /// written on the way to it since one of the `checkpoints` was begun.
  [[nodiscard]] std::vector<std::vector<Index>> changed_before(
      const std::vector<bool>& wanted, const std::vector<bool>& checkpoints) const;

  /// For each register, the pure instructions that give it its only value, in order. Empty if
  /// there are none, or more than `most`.
  [[nodiscard]] std::vector<std::vector<Index>> recipes(std::size_t most) const;

  const Function& function;
  std::vector<Facts> facts;
  /// The exit is node size().
  std::vector<std::vector<Index>> successors;
  std::vector<std::vector<Index>> predecessors;
  /// By register: the instructions that read it.
  std::vector<std::vector<Index>> readers;

 private:
  /// Spreads each register from its `starts` to the nodes that next(reg, node, open) adds, and
  /// lists for each node that is `wanted` the registers that have come to it.
  template <class Next>
  std::vector<std::vector<Index>> spread(std::vector<std::vector<Index>> starts,
                                         const std::vector<bool>& wanted, const Next& next) const;
};

/// What may differ between the threads of a block.
struct Divergence {
  /// By register.
  std::vector<bool> varying;
  /// By instruction: some threads may come to it more often than others.
  std::vector<bool> divergent;
};

Divergence find_divergence(const Flow& flow);

}  // namespace pitchwise::ptx
