#include "ptx/compile/flow.hpp"

#include <algorithm>

#include "ptx/lower/opcodes.hpp"

namespace pitchwise::ptx {

std::vector<Index> post_order(const std::vector<std::vector<Index>>& edges, Index root) {
  std::vector<Index> order;
  std::vector<bool> seen(edges.size());
  seen[root] = true;
  std::vector<std::pair<Index, std::size_t>> path{{root, 0}};
  while (!path.empty()) {
    auto& [node, taken] = path.back();
    if (taken == edges[node].size()) {
      order.push_back(node);
      path.pop_back();
    } else if (const Index next = edges[node][taken++]; !seen[next]) {
      seen[next] = true;
      path.emplace_back(next, 0);
    }
  }
  return order;
}

Flow::Flow(const Module& module, const Function& of_function)
    : function(of_function),
      successors(function.body.size() + 1),
      predecessors(function.body.size() + 1),
      readers(function.registers.size()) {
  Setting setting{module};
  Ir unused;
  for (const Instruction& instruction : function.body) {
    const Index node = size();
    const Facts& found = facts.emplace_back(lower(setting, function, instruction, unused));
    unused.clear();
    successors[node] = found.targets;
    if (found.falls_through) successors[node].push_back(node + 1);
    if (found.leaves) successors[node].push_back(static_cast<Index>(function.body.size()));
    for (const Index next : successors[node]) predecessors[next].push_back(node);
    for (const Index reg : found.reads) readers[reg].push_back(node);
  }
}

bool Flow::jumps_back(Index instruction) const {
  return std::ranges::any_of(facts[instruction].targets,
                             [&](Index to) { return to <= instruction; });
}

// Whatever lies on a cycle also lies between some backward jump and its target. Any device function
// may be called in a loop.
std::vector<bool> Flow::yield_points() const {
  std::vector<bool> result(size());
  Index loop_start = function.is_kernel ? size() : 0;
  for (Index node = size(); node-- > 0;) {
    const Facts& here = facts[node];
    for (const Index target : here.targets) loop_start = std::min(loop_start, target);
    const bool result_is_unused =
        !here.writes.empty() &&
        std::ranges::all_of(here.writes, [&](Index reg) { return readers[reg].empty(); });
    result[node] = here.in_lockstep || (here.polls && !result_is_unused && loop_start <= node);
  }
  return result;
}

template <class Next>
std::vector<std::vector<Index>> Flow::spread(std::vector<std::vector<Index>> starts,
                                             const std::vector<bool>& wanted,
                                             const Next& next) const {
  std::vector<std::vector<Index>> reached(size());
  if (std::ranges::find(wanted, true) == wanted.end()) return reached;
  std::vector<Index> last_seen(size(), nowhere);
  for (Index reg = 0; reg < starts.size(); ++reg) {
    for (std::vector<Index>& open = starts[reg]; !open.empty();) {
      const Index node = open.back();
      open.pop_back();
      if (node == size() || std::exchange(last_seen[node], reg) == reg) continue;
      if (wanted[node]) reached[node].push_back(reg);
      next(reg, node, open);
    }
  }
  return reached;
}

std::vector<std::vector<Index>> Flow::live_before(const std::vector<bool>& wanted) const {
  return spread(readers, wanted, [&](Index reg, Index node, std::vector<Index>& open) {
    for (const Index before : predecessors[node]) {
      const bool defines =
          !function.body[before].guard && std::ranges::count(facts[before].writes, reg) > 0;
      if (!defines) open.push_back(before);
    }
  });
}

std::vector<std::vector<Index>> Flow::changed_before(const std::vector<bool>& wanted,
                                                     const std::vector<bool>& checkpoints) const {
  // By register, the instructions that follow a write to it.
  std::vector<std::vector<Index>> starts(readers.size());
  for (const Slot& slot : function.parameters) {
    if (slot.reg) starts[*slot.reg].push_back(0);
  }
  for (Index node = 0; node < size(); ++node) {
    for (const Index reg : facts[node].writes) starts[reg].push_back(node + 1);
  }
  return spread(std::move(starts), wanted,
                [&](Index /*reg*/, Index node, std::vector<Index>& open) {
                  if (!checkpoints[node])
                    open.insert(open.end(), successors[node].begin(), successors[node].end());
                });
}

// One pass finds nearly all, since compilers write a definition before its uses.
std::vector<std::vector<Index>> Flow::recipes(std::size_t most) const {
  std::vector<std::size_t> definitions(readers.size());
  for (const Slot& slot : function.parameters) {
    if (slot.reg) ++definitions[*slot.reg];
  }
  for (const Facts& each : facts) {
    for (const Index reg : each.writes) ++definitions[reg];
  }
  std::vector<std::vector<Index>> result(readers.size());
  for (Index node = 0; node < size(); ++node) {
    const Facts& here = facts[node];
    if (!here.pure ||
        std::ranges::any_of(here.writes, [&](Index reg) { return definitions[reg] != 1; }) ||
        std::ranges::any_of(here.reads, [&](Index reg) { return result[reg].empty(); })) {
      continue;
    }
    std::set<Index> steps{node};
    for (const Index reg : here.reads) steps.insert(result[reg].begin(), result[reg].end());
    if (steps.size() > most) continue;
    for (const Index reg : here.writes) result[reg].assign(steps.begin(), steps.end());
  }
  return result;
}

}  // namespace pitchwise::ptx
