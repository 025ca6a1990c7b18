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
                                           std::span<const MemoryAccess> accesses) {
  const FlowGraph& flow = kernel.flow;
  // The kernel's own accesses come first, in the order of its body.
  const auto own = accesses.first(static_cast<std::size_t>(std::ranges::count_if(
      flow.traits, [](const InstructionTraits& each) { return each.access.has_value(); })));
  const auto number_of = [&](const MemoryAccess& access) {
    return static_cast<std::uint32_t>(
        std::ranges::lower_bound(own, access.instruction, {}, &MemoryAccess::instruction) -
        own.begin());
  };
  std::map<Index, std::size_t> ways_in = count_ways_in(kernel, first);
  const std::vector<Index> order = take_in_order(kernel, first, ways_in);
  LoggedAccesses logged;
  for (const auto& [node, ways_left] : ways_in) {
    if (node == flow.size()) continue;
    const InstructionTraits& traits = flow.traits[node];
    if (traits.orders || traits.callee || traits.calls_indirectly) return std::nullopt;
    if (!traits.access) continue;
    if (traits.access->is_shared) {
      logged.shared.push_back(number_of(*traits.access));
    } else if (ways_left > 0) {
      return std::nullopt;
    }
  }
  for (const Index node : order) {
    if (node == flow.size()) continue;
    const std::optional<MemoryAccess>& access = flow.traits[node].access;
    if (access && !access->is_shared) logged.global.push_back(number_of(*access));
  }
  return logged;
}

}  // namespace pitchwise::ptx
