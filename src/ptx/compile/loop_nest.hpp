// The natural loops of a function. Each is named by its header: the one instruction through which
// it is entered.
#pragma once

#include "ptx/compile/flow_graph.hpp"

namespace pitchwise::ptx {

class LoopNest {
 public:
  explicit LoopNest(const FlowGraph& flow);

  /// If false, some loop has several entries, and the other members are not valid.
  [[nodiscard]] bool is_reducible() const { return reducible_; }
  [[nodiscard]] bool is_header(Index node) const { return innermost_[node] == node; }
  /// The loops that hold a node, from the inside out.
  [[nodiscard]] std::vector<Index> around(Index node) const;
  [[nodiscard]] bool holds(Index header, Index node) const;

  /// The reachable nodes, in reverse post-order.
  std::vector<Index> order;
  /// By node: its index in `order`, or `no_index`.
  std::vector<Index> rank;

 private:
  void gather(const FlowGraph& flow, Index header);

  std::vector<Index> innermost_;
  /// By header: the header of the enclosing loop.
  std::vector<Index> outer_;
  bool reducible_ = true;
};

}  // namespace pitchwise::ptx
