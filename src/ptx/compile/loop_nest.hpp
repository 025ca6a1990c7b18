// The loops in a function's own flow of control. Each is named by its header: the one instruction
// through which it is entered.
#pragma once

#include "ptx/compile/flow.hpp"

namespace pitchwise::ptx {

class LoopNest {
 public:
  explicit LoopNest(const Flow& flow);

  /// If not, some loop has several ways in, and nothing else here holds.
  [[nodiscard]] bool is_reducible() const { return reducible_; }
  [[nodiscard]] bool is_header(Index node) const { return innermost_[node] == node; }
  /// The loops that hold a node, from the inside out.
  [[nodiscard]] std::vector<Index> around(Index node) const;
  [[nodiscard]] bool holds(Index header, Index node) const;

  /// The nodes that can be reached, each after all that lead to it other than by going round.
  std::vector<Index> order;
  /// By node: its place in that order, or `nowhere`.
  std::vector<Index> rank;

 private:
  void gather(const Flow& flow, Index header);

  std::vector<Index> innermost_;
  /// By header.
  std::vector<Index> outer_;
  bool reducible_ = true;
};

}  // namespace pitchwise::ptx
