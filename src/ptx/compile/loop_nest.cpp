#include "ptx/compile/loop_nest.hpp"

#include <algorithm>

namespace pitchwise::ptx {

LoopNest::LoopNest(const Flow& flow)
    : order(post_order(flow.successors, 0)),
      rank(flow.size() + 1, nowhere),
      innermost_(flow.size() + 1, nowhere),
      outer_(flow.size(), nowhere) {
  std::erase(order, flow.size());
  std::ranges::reverse(order);
  for (Index place = 0; place < order.size(); ++place) rank[order[place]] = place;
  for (std::size_t place = order.size(); reducible_ && place-- > 0;) gather(flow, order[place]);
}

// Walks back from the jumps to the header. Inner loops have been gathered, and count as one node.
void LoopNest::gather(const Flow& flow, Index header) {
  std::vector<Index> open = flow.predecessors[header];
  std::erase_if(open, [&](Index node) { return rank[node] < rank[header]; });
  while (reducible_ && !open.empty()) {
    Index node = open.back();
    open.pop_back();
    if (rank[node] == nowhere) continue;
    innermost_[header] = header;
    if (innermost_[node] != nowhere) node = around(node).back();
    if (node == header) continue;
    reducible_ = rank[node] > rank[header];
    (is_header(node) ? outer_ : innermost_)[node] = header;
    open.insert(open.end(), flow.predecessors[node].begin(), flow.predecessors[node].end());
  }
}

std::vector<Index> LoopNest::around(Index node) const {
  std::vector<Index> headers;
  for (Index loop = innermost_[node]; loop != nowhere; loop = outer_[loop]) headers.push_back(loop);
  return headers;
}

bool LoopNest::holds(Index header, Index node) const {
  Index loop = innermost_[node];
  while (loop != nowhere && loop != header) loop = outer_[loop];
  return loop == header;
}

}  // namespace pitchwise::ptx
