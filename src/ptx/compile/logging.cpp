#include "ptx/compile/logging.hpp"

#include <algorithm>

namespace pitchwise::ptx {
namespace {

std::vector<Index> successors_within(const FunctionPlan& kernel, Index node) {
  if (node == kernel.flow.size()) return {};
  if (kernel.suspends[node] && !kernel.flow.function.body[node].guard) return {};
  std::vector<Index> nodes = kernel.flow.successors[node];
  std::erase_if(nodes, [&](Index next) { return kernel.fission.numbers.contains(next); });
  return nodes;
}

// The in-degree of each instruction of a region, counting only edges within the region.
std::map<Index, std::size_t> count_ways_in(const FunctionPlan& kernel, Index first) {
  std::map<Index, std::size_t> ways_in{{first, 0}};
  for (std::vector<Index> worklist{first}; !worklist.empty();) {
    const Index node = worklist.back();
    worklist.pop_back();
    for (const Index next : successors_within(kernel, node)) {
      if (ways_in[next]++ == 0 && next != first) worklist.push_back(next);
    }
  }
  return ways_in;
}

// A topological sort. Instructions in or after a loop are left out, and keep an in-degree above 0.
std::vector<Index> take_in_order(const FunctionPlan& kernel, Index first,
                                 std::map<Index, std::size_t>& ways_in) {
  std::vector<Index> order;
  if (ways_in[first] == 0) order.push_back(first);
  for (std::size_t done = 0; done < order.size(); ++done) {
    for (const Index next : successors_within(kernel, order[done])) {
      if (--ways_in[next] == 0) order.push_back(next);
    }
  }
  return order;
}

}  // namespace

std::optional<LoggedAccesses> plan_logging(const FunctionPlan& kernel, Index first,
                                           const WatchPlan& watch) {
  const FlowGraph& flow = kernel.flow;
  std::map<Index, std::size_t> ways_in = count_ways_in(kernel, first);
  const std::vector<Index> order = take_in_order(kernel, first, ways_in);
  LoggedAccesses logged;
  bool may_write_own_memory_unseen = false;
  for (const auto& [node, ways_left] : ways_in) {
    if (node == flow.size()) continue;
    const InstructionTraits& traits = flow.traits[node];
    if (traits.fence || (traits.tracks_copies && watch.finds_races) || traits.callee ||
        traits.calls_indirectly)
      return std::nullopt;
    if (!traits.access) continue;
    const MemoryAccess& access = watch.accesses[watch.number_of(flow.function.body[node])];
    // An atomic in shared memory that only counts gives no order, to this block or to another.
    const bool only_counts = access.space == Space::shared && !access.is_tested && !watch.has_flags;
    if ((traits.orders && !only_counts) || (access.column != 0 && ways_left > 0))
      return std::nullopt;
    logged.checks_own_memory |= access.is_in_own_memory();
    may_write_own_memory_unseen |= access.space == Space::generic && access.writes();
  }
  // The recorder would set that write's marks only after compiled code has looked at them.
  if (logged.checks_own_memory && may_write_own_memory_unseen) return std::nullopt;
  for (const Index node : order) {
    if (node == flow.size() || !flow.traits[node].access) continue;
    const std::uint32_t number = watch.number_of(flow.function.body[node]);
    if (watch.accesses[number].column != 0) logged.in_order.push_back(number);
  }
  return logged;
}

bool loops_within_region(const FunctionPlan& kernel, Index node) {
  return count_ways_in(kernel, node).at(node) > 0;
}

}  // namespace pitchwise::ptx
