#include "ptx/compile/loop_nest.hpp"

#include <algorithm>

namespace pitchwise::ptx {

LoopNest::LoopNest(const FlowGraph& flow)
    : order(post_order(flow.successors, 0)),
      rank(flow.size() + 1, no_index),
      innermost_(flow.size() + 1, no_index),
      outer_(flow.size(), no_index) {
  std::erase(order, flow.size());
  std::ranges::reverse(order);
  for (Index position = 0; position < order.size(); ++position) rank[order[position]] = position;
  for (std::size_t position = order.size(); reducible_ && position-- > 0;)
    gather(flow, order[position]);
}

// Walks back from the header's back edges. Inner loops have been gathered, and count as one node.
void LoopNest::gather(const FlowGraph& flow, Index header) {
  std::vector<Index> worklist = flow.predecessors[header];
  std::erase_if(worklist, [&](Index node) { return rank[node] < rank[header]; });
  while (reducible_ && !worklist.empty()) {
    Index node = worklist.back();
    worklist.pop_back();
    if (rank[node] == no_index) continue;
    innermost_[header] = header;
    if (innermost_[node] != no_index) node = around(node).back();
    if (node == header) continue;
    reducible_ = rank[node] > rank[header];
    (is_header(node) ? outer_ : innermost_)[node] = header;
    worklist.insert(worklist.end(), flow.predecessors[node].begin(), flow.predecessors[node].end());
  }
}

std::vector<Index> LoopNest::around(Index node) const {
  std::vector<Index> headers;
  for (Index loop = innermost_[node]; loop != no_index; loop = outer_[loop])
    headers.push_back(loop);
  return headers;
}

bool LoopNest::holds(Index header, Index node) const {
  Index loop = innermost_[node];
  while (loop != no_index && loop != header) loop = outer_[loop];
  return loop == header;
}

}  // namespace pitchwise::ptx
