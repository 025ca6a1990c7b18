#include "ptx/compile/loop_fission.hpp"

#include <algorithm>

#include "ptx/compile/strides.hpp"

namespace pitchwise::ptx {
namespace {

class FissionPlanner {
 public:
  FissionPlanner(const FlowGraph& flow, const std::vector<bool>& suspends,
                 const Divergence& divergence)
      : flow_(flow),
        suspends_(suspends),
        divergent_(divergence.divergent),
        nest_(flow),
        can_end_(flow.size() + 1),
        interchanged_(flow.size()),
        is_point_(flow.size()) {
    for (const Index node : post_order(flow.predecessors, flow.size())) can_end_[node] = true;
  }

  FissionPlan plan() && {
    if (!nest_.is_reducible() || reconverges_in_a_divergent_loop()) return {};
    choose_loops();
    split_interchanged_loops();
    isolate_scalar_instructions();
    split_at_reconvergence();
    const std::vector<Index> nodes = in_order();
    if (nodes.empty()) return {};
    const Rematerialiser rematerialiser(flow_, nest_, interchanged_);
    const std::vector<std::vector<Index>> live = flow_.live_before(is_point_);
    FissionPlan fission{.points = {}, .numbers = {}, .may_diverge = paths_to_divergent_points()};
    for (const Index node : nodes) {
      fission.numbers[node] = static_cast<Index>(fission.points.size());
      fission.points.push_back({node, divergent_[node], rematerialiser.before(node, live[node])});
    }
    return fission;
  }

 private:
  // Threads would come to such a point in different iterations, so it cannot be a fission point.
  [[nodiscard]] bool reconverges_in_a_divergent_loop() const {
    return std::ranges::any_of(nest_.order, [&](Index node) {
      return can_end_[node] && !divergent_[node] &&
             std::ranges::any_of(nest_.around(node), [&](Index loop) { return divergent_[loop]; });
    });
  }

  // Interchange pays where neighbouring threads share cache lines, and for plain arithmetic. A loop
  // in which each thread scans memory of its own is faster as it is.
  void choose_loops() {
    const std::vector<AccessPattern> patterns = guess_access_patterns(flow_, nest_);
    std::set<Index> with_coalesced_accesses;
    std::set<Index> not_plain;
    for (const Index node : nest_.order) {
      const std::vector<Index> loops = nest_.around(node);
      if (loops.empty()) continue;
      const InstructionTraits& traits = flow_.traits[node];
      if (suspends_[node]) synchronising_.insert(loops.begin(), loops.end());
      if (patterns[node] == AccessPattern::coalesced) with_coalesced_accesses.insert(loops[0]);
      if (patterns[node] == AccessPattern::scattered || traits.stays_scalar)
        not_plain.insert(loops[0]);
      not_plain.insert(loops.begin() + 1, loops.end());
    }
    for (const Index node : nest_.order) {
      if (!nest_.is_header(node) || !can_end_[node]) continue;
      if (not_plain.contains(node) && !with_coalesced_accesses.contains(node)) continue;
      for (const Index loop : nest_.around(node))
        interchanged_[loop] = !synchronising_.contains(loop);
    }
  }

  // No point goes before an unconditional exit: a thread gains nothing by stopping there.
  void split_before(Index node) {
    if (node == flow_.size() || !can_end_[node]) return;
    if (!flow_.traits[node].exits_function || flow_.traits[node].falls_through)
      is_point_[node] = true;
  }

  void split_interchanged_loops() {
    for (const Index node : nest_.order) {
      if (interchanged_[node]) split_before(node);
      for (const Index loop : nest_.around(node)) {
        for (const Index next : flow_.successors[node]) {
          if (interchanged_[loop] && !nest_.holds(loop, next)) split_before(next);
        }
      }
    }
  }

  // One atomic or call would keep its whole region scalar. A fission point costs spilling the live
  // registers, so it pays only beside a long run of other work.
  void isolate_scalar_instructions() {
    constexpr std::size_t least_work = 32;
    const auto split_unless_in_serial_loop = [&](Index node) {
      const auto is_open = [&](Index loop) {
        return interchanged_[loop] || synchronising_.contains(loop);
      };
      if (std::ranges::all_of(nest_.around(node), is_open)) split_before(node);
    };
    std::size_t work = 0;
    Index after_scalar = no_index;
    for (const Index node : nest_.order) {
      if (is_point_[node] || suspends_[node]) {
        work = 0;
        after_scalar = no_index;
      }
      if (flow_.traits[node].stays_scalar) {
        if (std::exchange(work, 0) >= least_work) split_unless_in_serial_loop(node);
        after_scalar = node + 1;
      } else if (++work == least_work && after_scalar != no_index) {
        split_unless_in_serial_loop(after_scalar);
      }
    }
  }

  [[nodiscard]] std::vector<Index> divergent_points() const {
    std::vector<Index> nodes = nest_.order;
    std::erase_if(nodes, [&](Index node) { return !is_point_[node] || !divergent_[node]; });
    return nodes;
  }

  // Diverged threads must wait where they reconverge, since the code from there on may write
  // uniform registers, of which the block has only one copy.
  void split_at_reconvergence() {
    std::vector<bool> seen(flow_.size());
    for (std::vector<Index> worklist = divergent_points(); !worklist.empty();) {
      const Index node = worklist.back();
      worklist.pop_back();
      if (node == flow_.size() || seen[node]) continue;
      seen[node] = true;
      if (divergent_[node]) {
        worklist.insert(worklist.end(), flow_.successors[node].begin(),
                        flow_.successors[node].end());
      } else {
        split_before(node);
      }
    }
  }

  [[nodiscard]] std::set<Index> paths_to_divergent_points() const {
    std::set<Index> found;
    for (std::vector<Index> worklist = divergent_points(); !worklist.empty();) {
      const Index node = worklist.back();
      worklist.pop_back();
      for (const Index before : flow_.predecessors[node]) {
        if (suspends_[before] && !flow_.function.body[before].guard) continue;
        if (found.insert(before).second && !is_point_[before]) worklist.push_back(before);
      }
    }
    return found;
  }

  [[nodiscard]] std::vector<Index> in_order() const {
    std::map<std::vector<Index>, Index> by_position;
    for (const Index node : nest_.order) {
      if (!is_point_[node]) continue;
      std::vector<Index> position{nest_.is_header(node) ? no_index : nest_.rank[node]};
      for (const Index loop : nest_.around(node))
        position.insert(position.begin(), nest_.rank[loop]);
      by_position[position] = node;
    }
    std::vector<Index> nodes;
    nodes.reserve(by_position.size());
    for (const auto& [position, node] : by_position) nodes.push_back(node);
    return nodes;
  }

  const FlowGraph& flow_;
  const std::vector<bool>& suspends_;
  const std::vector<bool>& divergent_;
  LoopNest nest_;
  // All indexed by instruction. Divergence analysis ignores paths that cannot reach the exit, so
  // those get no fission points.
  std::vector<bool> can_end_;
  std::vector<bool> interchanged_;
  std::vector<bool> is_point_;
  /// The headers of the loops that contain a suspension.
  std::set<Index> synchronising_;
};

}  // namespace

FissionPlan plan_fission(const FlowGraph& flow, const std::vector<bool>& suspends,
                         const Divergence& divergence) {
  return FissionPlanner(flow, suspends, divergence).plan();
}

}  // namespace pitchwise::ptx
