#include "ptx/compile/flow_graph.hpp"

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

FlowGraph::FlowGraph(const Module& module, const Function& of_function)
    : function(of_function),
      successors(function.body.size() + 1),
      predecessors(function.body.size() + 1),
      readers(function.registers.size()) {
  CodegenState codegen{module};
  Ir unused;
  for (const Instruction& instruction : function.body) {
    const Index node = size();
    const InstructionTraits& found =
        traits.emplace_back(lower(codegen, function, instruction, unused));
    unused.clear();
    successors[node] = found.targets;
    if (found.falls_through) successors[node].push_back(node + 1);
    if (found.exits_function) successors[node].push_back(static_cast<Index>(function.body.size()));
    for (const Index next : successors[node]) predecessors[next].push_back(node);
    for (const Index reg : found.reads) readers[reg].push_back(node);
  }
}

bool FlowGraph::jumps_back(Index instruction) const {
  return std::ranges::any_of(traits[instruction].targets,
                             [&](Index to) { return to <= instruction; });
}

// Every instruction on a cycle lies between some backward jump and its target, so one backward scan
// finds them.
std::vector<bool> FlowGraph::may_repeat() const {
  std::vector<bool> result(size());
  Index loop_start = function.is_kernel ? size() : 0;
  for (Index node = size(); node-- > 0;) {
    for (const Index target : traits[node].targets) loop_start = std::min(loop_start, target);
    result[node] = loop_start <= node;
  }
  return result;
}

// Whether these instructions are a loop that changes nothing, so that only another thread can end
// it. A wait on a flag that is not volatile is one.
bool FlowGraph::only_spins(Index first, Index last) const {
  std::set<Index> written;
  std::set<Index> read_first;
  for (Index node = first; node <= last; ++node) {
    const InstructionTraits& here = traits[node];
    const bool only_loads = here.access && here.access->use == base::Use::read;
    if (!here.pure && !only_loads && function.body[node].opcode != "bra") return false;
    if (node < last && std::ranges::count(successors[node], node + 1) == 0) return false;
    for (const Index reg : here.reads) {
      if (!written.contains(reg)) read_first.insert(reg);
    }
    for (const Index reg : here.writes) {
      if (read_first.contains(reg)) return false;
      written.insert(reg);
    }
  }
  return true;
}

// A poll needs a yield only inside a loop.
std::vector<bool> FlowGraph::yield_points() const {
  std::vector<bool> result = may_repeat();
  for (Index node = 0; node < size(); ++node) {
    const InstructionTraits& here = traits[node];
    const bool result_is_unused =
        !here.writes.empty() &&
        std::ranges::all_of(here.writes, [&](Index reg) { return readers[reg].empty(); });
    result[node] = here.in_lockstep || (here.polls && !result_is_unused && result[node]);
    for (const Index target : here.targets) {
      if (target <= node && only_spins(target, node)) result[target] = true;
    }
  }
  return result;
}

template <class Next>
std::vector<std::vector<Index>> FlowGraph::propagate(std::vector<std::vector<Index>> starts,
                                                     const std::vector<bool>& wanted,
                                                     const Next& next) const {
  std::vector<std::vector<Index>> reached(size());
  if (std::ranges::find(wanted, true) == wanted.end()) return reached;
  std::vector<Index> last_seen(size(), no_index);
  for (Index reg = 0; reg < starts.size(); ++reg) {
    for (std::vector<Index>& worklist = starts[reg]; !worklist.empty();) {
      const Index node = worklist.back();
      worklist.pop_back();
      if (node == size() || std::exchange(last_seen[node], reg) == reg) continue;
      if (wanted[node]) reached[node].push_back(reg);
      next(reg, node, worklist);
    }
  }
  return reached;
}

std::vector<std::vector<Index>> FlowGraph::live_before(const std::vector<bool>& wanted) const {
  return propagate(readers, wanted, [&](Index reg, Index node, std::vector<Index>& worklist) {
    for (const Index before : predecessors[node]) {
      const bool defines =
          !function.body[before].guard && std::ranges::count(traits[before].writes, reg) > 0;
      if (!defines) worklist.push_back(before);
    }
  });
}

std::vector<std::vector<Index>> FlowGraph::changed_before(
    const std::vector<bool>& wanted, const std::vector<bool>& checkpoints) const {
  // By register, the instructions that follow a write to it.
  std::vector<std::vector<Index>> starts(readers.size());
  for (const Slot& slot : function.parameters) {
    if (slot.reg) starts[*slot.reg].push_back(0);
  }
  for (Index node = 0; node < size(); ++node) {
    for (const Index reg : traits[node].writes) starts[reg].push_back(node + 1);
  }
  return propagate(
      std::move(starts), wanted, [&](Index /*reg*/, Index node, std::vector<Index>& worklist) {
        if (!checkpoints[node])
          worklist.insert(worklist.end(), successors[node].begin(), successors[node].end());
      });
}

// One pass finds nearly all, since compilers write a definition before its uses.
std::vector<std::vector<Index>> FlowGraph::defining_slices(std::size_t most) const {
  std::vector<std::size_t> definitions(readers.size());
  for (const Slot& slot : function.parameters) {
    if (slot.reg) ++definitions[*slot.reg];
  }
  for (const InstructionTraits& each : traits) {
    for (const Index reg : each.writes) ++definitions[reg];
  }
  std::vector<std::vector<Index>> result(readers.size());
  for (Index node = 0; node < size(); ++node) {
    const InstructionTraits& here = traits[node];
    if (!here.pure ||
        std::ranges::any_of(here.writes, [&](Index reg) { return definitions[reg] != 1; }) ||
        std::ranges::any_of(here.reads, [&](Index reg) { return result[reg].empty(); })) {
      continue;
    }
    std::set<Index> slice{node};
    for (const Index reg : here.reads) slice.insert(result[reg].begin(), result[reg].end());
    if (slice.size() > most) continue;
    for (const Index reg : here.writes) result[reg].assign(slice.begin(), slice.end());
  }
  return result;
}

}  // namespace pitchwise::ptx
