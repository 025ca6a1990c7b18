// Working registers out again within a stepped loop, from the thread's index and the loop's round.
// Saved and loaded instead, an index would hide from the vectoriser that neighbours are adjacent.
#pragma once

#include <map>

#include "ptx/compile/loop_nest.hpp"

namespace pitchwise::ptx {

/// A register that gains the same in every round of a loop.
struct Induction {
  struct Term {
    /// A constant, or a register that the loop does not write.
    const Operand* operand;
    bool negative;
  };

  Index header;
  Index reg;
  std::vector<Term> terms;
};

/// Run in order, these bring some registers to the values that they have at some instruction.
/// They may spoil others.
struct Replay {
  /// A pure instruction, or else a jump over the rounds that have been run.
  struct Move {
    Index node;
    std::optional<Induction> induction;
  };

  std::vector<Move> moves;
  /// In ascending order.
  std::vector<Index> registers;
};

class Replays {
 public:
  /// `stepped` is by header. At any time, all threads in such a loop must be in the same round.
  Replays(const Flow& flow, const LoopNest& nest, const std::vector<bool>& stepped);

  /// For as many as may be of the `wanted` registers, as they are before the instruction.
  [[nodiscard]] Replay before(Index node, const std::vector<Index>& wanted) const;

 private:
  /// An instruction's rank and `nowhere`, or a header's rank and a register. They sort as they run.
  using Source = std::pair<Index, Index>;
  /// All that a value comes from. Empty if it cannot be worked out again.
  using Slice = std::set<Source>;

  [[nodiscard]] std::optional<Source> source_after(std::vector<Index> open, Index reg) const;
  [[nodiscard]] std::optional<Source> source_before(Index node, Index reg) const;
  [[nodiscard]] bool is_carried(Index node, Index reg) const;
  bool extend(Slice& slice, const std::optional<Source>& source) const;
  [[nodiscard]] std::optional<Induction> find_induction(Index header, Index reg,
                                                        std::vector<Index> latches) const;
  void add_induction(Index header, Index reg);
  void add_instruction(Index node);

  const Flow& flow_;
  const LoopNest& nest_;
  /// By stepped header: the registers that its loop writes.
  std::map<Index, std::set<Index>> written_;
  std::map<Source, Slice> slices_;
  std::map<Source, Induction> inductions_;
};

}  // namespace pitchwise::ptx
