// Divergence analysis. A value is varying if it is computed from a varying one, or is set under
// divergent control flow: between a varying branch and that branch's immediate post-dominator.
#include <algorithm>

#include "ptx/compile/flow_graph.hpp"

namespace pitchwise::ptx {
namespace {

// Immediate post-dominators, by the iteration of Cooper, Harvey and Kennedy. Paths that end in a
// trap do not count.
std::vector<Index> immediate_post_dominators(const FlowGraph& flow) {
  const std::vector<Index> order = post_order(flow.predecessors, flow.size());
  std::vector<std::size_t> rank(flow.size() + 1);
  for (std::size_t i = 0; i < order.size(); ++i) rank[order[i]] = i;
  std::vector<Index> post_dominators(flow.size() + 1, no_index);
  post_dominators[flow.size()] = flow.size();
  const auto common = [&](Index a, Index b) {
    while (a != b) rank[a] < rank[b] ? a = post_dominators[a] : b = post_dominators[b];
    return a;
  };
  for (bool changed = true; std::exchange(changed, false);) {
    for (std::size_t i = order.size() - 1; i-- > 0;) {
      Index found = no_index;
      for (const Index next : flow.successors[order[i]]) {
        if (post_dominators[next] != no_index)
          found = found == no_index ? next : common(found, next);
      }
      changed |= std::exchange(post_dominators[order[i]], found) != found;
    }
  }
  return post_dominators;
}

class DivergenceAnalysis {
 public:
  explicit DivergenceAnalysis(const FlowGraph& flow)
      : flow_(flow),
        post_dominators_(immediate_post_dominators(flow)),
        reached_from_(flow.size(), no_index),
        has_split_(flow.size()),
        found_{std::vector<bool>(flow.readers.size()), std::vector<bool>(flow.size())} {}

  Divergence run() && {
    for (Index node = 0; node < flow_.size(); ++node) {
      if (flow_.traits[node].is_varying) vary_results(node);
    }
    while (!pending_.empty()) {
      const Index reg = pending_.back();
      pending_.pop_back();
      for (const Index node : flow_.readers[reg]) {
        const bool is_guard = flow_.function.body[node].guard == reg;
        if (is_guard || !flow_.traits[node].is_always_uniform) vary_results(node);
        if (flow_.successors[node].size() > 1) split_at(node);
      }
    }
    return std::move(found_);
  }

 private:
  void vary_results(Index node) {
    for (const Index reg : flow_.traits[node].writes) {
      if (found_.varying[reg]) continue;
      found_.varying[reg] = true;
      pending_.push_back(reg);
    }
  }

  void split_at(Index branch) {
    if (has_split_[branch]) return;
    has_split_[branch] = true;
    for (std::vector<Index> worklist = flow_.successors[branch]; !worklist.empty();) {
      const Index node = worklist.back();
      worklist.pop_back();
      if (node == post_dominators_[branch] || node == flow_.size()) continue;
      if (std::exchange(reached_from_[node], branch) == branch) continue;
      found_.divergent[node] = true;
      vary_results(node);
      worklist.insert(worklist.end(), flow_.successors[node].begin(), flow_.successors[node].end());
    }
  }

  const FlowGraph& flow_;
  std::vector<Index> post_dominators_;
  std::vector<Index> reached_from_;
  std::vector<bool> has_split_;
  Divergence found_;
  std::vector<Index> pending_;
};

}  // namespace

Divergence find_divergence(const FlowGraph& flow) { return DivergenceAnalysis(flow).run(); }

}  // namespace pitchwise::ptx
