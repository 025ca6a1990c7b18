// A value varies if it comes from one that does, or is set where threads have parted ways: between
// a varying branch and the first instruction that all its paths come to.
#include <algorithm>

#include "ptx/compile/flow.hpp"

namespace pitchwise::ptx {
namespace {

// Immediate post-dominators, by the iteration of Cooper, Harvey and Kennedy. Paths that end in a
// trap do not count.
std::vector<Index> meeting_points(const Flow& flow) {
  const std::vector<Index> order = post_order(flow.predecessors, flow.size());
  std::vector<std::size_t> rank(flow.size() + 1);
  for (std::size_t i = 0; i < order.size(); ++i) rank[order[i]] = i;
  std::vector<Index> meets(flow.size() + 1, nowhere);
  meets[flow.size()] = flow.size();
  const auto common = [&](Index a, Index b) {
    while (a != b) rank[a] < rank[b] ? a = meets[a] : b = meets[b];
    return a;
  };
  for (bool changed = true; std::exchange(changed, false);) {
    for (std::size_t i = order.size() - 1; i-- > 0;) {
      Index found = nowhere;
      for (const Index next : flow.successors[order[i]]) {
        if (meets[next] != nowhere) found = found == nowhere ? next : common(found, next);
      }
      changed |= std::exchange(meets[order[i]], found) != found;
    }
  }
  return meets;
}

class Spread {
 public:
  explicit Spread(const Flow& flow)
      : flow_(flow),
        meets_(meeting_points(flow)),
        reached_from_(flow.size(), nowhere),
        has_split_(flow.size()),
        found_{std::vector<bool>(flow.readers.size()), std::vector<bool>(flow.size())} {}

  Divergence run() && {
    for (Index node = 0; node < flow_.size(); ++node) {
      if (flow_.facts[node].varies) vary_results(node);
    }
    while (!pending_.empty()) {
      const Index reg = pending_.back();
      pending_.pop_back();
      for (const Index node : flow_.readers[reg]) {
        const bool is_guard = flow_.function.body[node].guard == reg;
        if (is_guard || !flow_.facts[node].agrees) vary_results(node);
        if (flow_.successors[node].size() > 1) split_at(node);
      }
    }
    return std::move(found_);
  }

 private:
  void vary_results(Index node) {
    for (const Index reg : flow_.facts[node].writes) {
      if (found_.varying[reg]) continue;
      found_.varying[reg] = true;
      pending_.push_back(reg);
    }
  }

  void split_at(Index branch) {
    if (has_split_[branch]) return;
    has_split_[branch] = true;
    for (std::vector<Index> open = flow_.successors[branch]; !open.empty();) {
      const Index node = open.back();
      open.pop_back();
      if (node == meets_[branch] || node == flow_.size()) continue;
      if (std::exchange(reached_from_[node], branch) == branch) continue;
      found_.divergent[node] = true;
      vary_results(node);
      open.insert(open.end(), flow_.successors[node].begin(), flow_.successors[node].end());
    }
  }

  const Flow& flow_;
  std::vector<Index> meets_;
  std::vector<Index> reached_from_;
  std::vector<bool> has_split_;
  Divergence found_;
  std::vector<Index> pending_;
};

}  // namespace

Divergence find_divergence(const Flow& flow) { return Spread(flow).run(); }

}  // namespace pitchwise::ptx
