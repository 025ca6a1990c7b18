// Rematerialisation: recomputing registers within an interchanged loop, from the thread's index and
// the iteration count. If an index were spilled and reloaded instead, the vectoriser could not see
// that neighbouring threads use adjacent addresses.
#pragma once

#include <map>

#include "ptx/compile/loop_nest.hpp"

namespace pitchwise::ptx {

/// A register that grows by the same amount, the sum of `terms`, in every iteration of a loop.
struct InductionVariable {
  struct Term {
    /// A constant, or a register that the loop does not write.
    const Operand* operand;
    bool negative;
  };

  Index header;
  Index reg;
  std::vector<Term> terms;
};

/// Run in order, the moves give `registers` the values that they have at some instruction. They may
/// clobber other registers.
struct Rematerialisation {
  /// Runs a pure instruction, or else advances an induction variable by the iterations run so far.
  struct Move {
    Index node;
    std::optional<InductionVariable> induction;
  };

  std::vector<Move> moves;
  /// In ascending order.
  std::vector<Index> registers;
};

class Rematerialiser {
 public:
  /// `interchanged` is indexed by header. All threads in such a loop must be in the same iteration.
  Rematerialiser(const FlowGraph& flow, const LoopNest& nest,
                 const std::vector<bool>& interchanged);

  /// Recomputes as many of the `wanted` registers as possible, with their values before `node`.
  [[nodiscard]] Rematerialisation before(Index node, const std::vector<Index>& wanted) const;

 private:
  /// Where a value is defined: an instruction's rank and `no_index`, or for a loop-carried value
  /// the header's rank and the register. Sources sort in the order of execution.
  using Source = std::pair<Index, Index>;
  /// A backward slice: all that a value is computed from. Empty if it cannot be rematerialised.
  using Slice = std::set<Source>;

  [[nodiscard]] std::optional<Source> source_after(std::vector<Index> worklist, Index reg) const;
  [[nodiscard]] std::optional<Source> source_before(Index node, Index reg) const;
  [[nodiscard]] bool is_carried(Index node, Index reg) const;
  bool extend(Slice& slice, const std::optional<Source>& source) const;
  [[nodiscard]] std::optional<InductionVariable> find_induction(Index header, Index reg,
                                                                std::vector<Index> latches) const;
  void add_induction(Index header, Index reg);
  void add_instruction(Index node);

  const FlowGraph& flow_;
  const LoopNest& nest_;
  /// By the header of an interchanged loop: the registers that its loop writes.
  std::map<Index, std::set<Index>> written_;
  std::map<Source, Slice> slices_;
  std::map<Source, InductionVariable> inductions_;
};

}  // namespace pitchwise::ptx
