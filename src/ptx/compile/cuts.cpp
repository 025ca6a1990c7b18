#include "ptx/compile/cuts.hpp"

#include <algorithm>

#include "ptx/compile/strides.hpp"

namespace pitchwise::ptx {
namespace {

class Cutter {
 public:
  Cutter(const Flow& flow, const std::vector<bool>& suspends, const Divergence& divergence)
      : flow_(flow),
        suspends_(suspends),
        divergent_(divergence.divergent),
        nest_(flow),
        can_end_(flow.size() + 1),
        stepped_(flow.size()),
        is_cut_(flow.size()) {
    for (const Index node : post_order(flow.predecessors, flow.size())) can_end_[node] = true;
  }

  Cuts plan() && {
    if (!nest_.is_reducible() || meets_within_a_divergent_loop()) return {};
    choose_loops();
    cut_stepped_loops();
    cut_off_scalar_instructions();
    cut_where_threads_meet();
    const std::vector<Index> nodes = in_order();
    if (nodes.empty()) return {};
    const Replays replays(flow_, nest_, stepped_);
    const std::vector<std::vector<Index>> live = flow_.live_before(is_cut_);
    Cuts cuts{.all = {}, .numbers = {}, .may_part = ways_to_divergent_cuts()};
    for (const Index node : nodes) {
      cuts.numbers[node] = static_cast<Index>(cuts.all.size());
      cuts.all.push_back({node, divergent_[node], replays.before(node, live[node])});
    }
    return cuts;
  }

 private:
  // Threads would meet there in different rounds.
  [[nodiscard]] bool meets_within_a_divergent_loop() const {
    return std::ranges::any_of(nest_.order, [&](Index node) {
      return can_end_[node] && !divergent_[node] &&
             std::ranges::any_of(nest_.around(node), [&](Index loop) { return divergent_[loop]; });
    });
  }

  // Stepping pays where neighbours share cache lines, and for plain arithmetic. A thread that walks
  // through memory of its own is better left to do so.
  void choose_loops() {
    const std::vector<Spacing> spacing = guess_spacing(flow_, nest_);
    std::set<Index> with_close_accesses;
    std::set<Index> not_plain;
    for (const Index node : nest_.order) {
      const std::vector<Index> loops = nest_.around(node);
      if (loops.empty()) continue;
      const Facts& facts = flow_.facts[node];
      if (suspends_[node]) synchronising_.insert(loops.begin(), loops.end());
      if (spacing[node] == Spacing::close) with_close_accesses.insert(loops[0]);
      if (spacing[node] == Spacing::scattered || facts.stays_scalar) not_plain.insert(loops[0]);
      not_plain.insert(loops.begin() + 1, loops.end());
    }
    for (const Index node : nest_.order) {
      if (!nest_.is_header(node) || !can_end_[node]) continue;
      if (not_plain.contains(node) && !with_close_accesses.contains(node)) continue;
      for (const Index loop : nest_.around(node)) stepped_[loop] = !synchronising_.contains(loop);
    }
  }

  // Nothing is gained by waiting in order to end.
  void cut_before(Index node) {
    if (node == flow_.size() || !can_end_[node]) return;
    if (!flow_.facts[node].leaves || flow_.facts[node].falls_through) is_cut_[node] = true;
  }

  void cut_stepped_loops() {
    for (const Index node : nest_.order) {
      if (stepped_[node]) cut_before(node);
      for (const Index loop : nest_.around(node)) {
        for (const Index next : flow_.successors[node]) {
          if (stepped_[loop] && !nest_.holds(loop, next)) cut_before(next);
        }
      }
    }
  }

  // One atomic or call would keep its whole stretch scalar. Parting them costs saving what is live.
  void cut_off_scalar_instructions() {
    constexpr std::size_t least_work = 32;
    const auto cut_unless_in_own_loop = [&](Index node) {
      const auto is_open = [&](Index loop) {
        return stepped_[loop] || synchronising_.contains(loop);
      };
      if (std::ranges::all_of(nest_.around(node), is_open)) cut_before(node);
    };
    std::size_t work = 0;
    Index after_scalar = nowhere;
    for (const Index node : nest_.order) {
      if (is_cut_[node] || suspends_[node]) {
        work = 0;
        after_scalar = nowhere;
      }
      if (flow_.facts[node].stays_scalar) {
        if (std::exchange(work, 0) >= least_work) cut_unless_in_own_loop(node);
        after_scalar = node + 1;
      } else if (++work == least_work && after_scalar != nowhere) {
        cut_unless_in_own_loop(after_scalar);
      }
    }
  }

  [[nodiscard]] std::vector<Index> divergent_cuts() const {
    std::vector<Index> nodes = nest_.order;
    std::erase_if(nodes, [&](Index node) { return !is_cut_[node] || !divergent_[node]; });
    return nodes;
  }

  // The registers that all threads share may change from there on.
  void cut_where_threads_meet() {
    std::vector<bool> seen(flow_.size());
    for (std::vector<Index> open = divergent_cuts(); !open.empty();) {
      const Index node = open.back();
      open.pop_back();
      if (node == flow_.size() || seen[node]) continue;
      seen[node] = true;
      if (divergent_[node]) {
        open.insert(open.end(), flow_.successors[node].begin(), flow_.successors[node].end());
      } else {
        cut_before(node);
      }
    }
  }

  [[nodiscard]] std::set<Index> ways_to_divergent_cuts() const {
    std::set<Index> found;
    for (std::vector<Index> open = divergent_cuts(); !open.empty();) {
      const Index node = open.back();
      open.pop_back();
      for (const Index before : flow_.predecessors[node]) {
        if (suspends_[before] && !flow_.function.body[before].guard) continue;
        if (found.insert(before).second && !is_cut_[before]) open.push_back(before);
      }
    }
    return found;
  }

  [[nodiscard]] std::vector<Index> in_order() const {
    std::map<std::vector<Index>, Index> by_position;
    for (const Index node : nest_.order) {
      if (!is_cut_[node]) continue;
      std::vector<Index> position{nest_.is_header(node) ? nowhere : nest_.rank[node]};
      for (const Index loop : nest_.around(node))
        position.insert(position.begin(), nest_.rank[loop]);
      by_position[position] = node;
    }
    std::vector<Index> nodes;
    nodes.reserve(by_position.size());
    for (const auto& [position, node] : by_position) nodes.push_back(node);
    return nodes;
  }

  const Flow& flow_;
  const std::vector<bool>& suspends_;
  const std::vector<bool>& divergent_;
  LoopNest nest_;
  // All by instruction. Divergence takes no account of paths that cannot end, so none is cut.
  std::vector<bool> can_end_;
  std::vector<bool> stepped_;
  std::vector<bool> is_cut_;
  /// Headers.
  std::set<Index> synchronising_;
};

}  // namespace

Cuts plan_cuts(const Flow& flow, const std::vector<bool>& suspends, const Divergence& divergence) {
  return Cutter(flow, suspends, divergence).plan();
}

}  // namespace pitchwise::ptx
