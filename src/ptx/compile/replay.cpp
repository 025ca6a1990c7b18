// A value that has just one source on all ways to its use is dominated by that source. So a slice
// lies on one path, and running it in order gives each of its instructions the right operands.
#include "ptx/compile/replay.hpp"

#include <algorithm>

namespace pitchwise::ptx {
namespace {

constexpr std::size_t longest_slice = 64;

// A move, a sum or a difference of integers that wraps around.
bool is_linear(const Instruction& instruction) {
  if (instruction.guard || instruction.modifiers.size() != 1) return false;
  const std::optional<Type> type = type_named(instruction.modifiers[0]);
  const std::string_view opcode = instruction.opcode;
  return type && !type->is_real() && type->lanes == 1 &&
         (opcode == "mov" || opcode == "add" || opcode == "sub") &&
         std::ranges::all_of(instruction.operands, [](const Operand& operand) {
           return !operand.negated &&
                  (operand.kind == Operand::Kind::reg || operand.kind == Operand::Kind::integer);
         });
}

}  // namespace

Replays::Replays(const Flow& flow, const LoopNest& nest, const std::vector<bool>& stepped)
    : flow_(flow), nest_(nest) {
  for (const Index node : nest.order) {
    const std::vector<Index>& writes = flow.facts[node].writes;
    for (const Index header : nest.around(node)) {
      if (stepped[header]) written_[header].insert(writes.begin(), writes.end());
    }
  }
  for (const Index node : nest.order) {
    if (stepped[node]) {
      for (const Index reg : written_[node]) add_induction(node, reg);
    }
    if (flow.facts[node].pure) add_instruction(node);
  }
}

bool Replays::is_carried(Index node, Index reg) const {
  const auto loop = written_.find(node);
  return loop != written_.end() && loop->second.contains(reg);
}

// The one source of what a register holds after any of these instructions.
std::optional<Replays::Source> Replays::source_after(std::vector<Index> open, Index reg) const {
  std::optional<Source> found;
  for (std::set<Index> seen; !open.empty();) {
    const Index node = open.back();
    open.pop_back();
    if (nest_.rank[node] == nowhere || !seen.insert(node).second) continue;
    const bool writes = std::ranges::count(flow_.facts[node].writes, reg) > 0;
    if (writes || is_carried(node, reg)) {
      if (found) return std::nullopt;
      found = {nest_.rank[node], writes ? nowhere : reg};
    } else if (node == 0) {
      return std::nullopt;
    } else {
      open.insert(open.end(), flow_.predecessors[node].begin(), flow_.predecessors[node].end());
    }
  }
  return found;
}

std::optional<Replays::Source> Replays::source_before(Index node, Index reg) const {
  if (is_carried(node, reg)) return Source{nest_.rank[node], reg};
  return node == 0 ? std::nullopt : source_after(flow_.predecessors[node], reg);
}

bool Replays::extend(Slice& slice, const std::optional<Source>& source) const {
  const auto found = source ? slices_.find(*source) : slices_.end();
  if (found == slices_.end()) return false;
  slice.insert(found->second.begin(), found->second.end());
  return slice.size() <= longest_slice;
}

void Replays::add_instruction(Index node) {
  const Source own{nest_.rank[node], nowhere};
  Slice slice{own};
  for (const Index reg : flow_.facts[node].reads) {
    if (!extend(slice, source_before(node, reg))) return;
  }
  slices_[own] = std::move(slice);
}

// Follows the value that goes round the loop back to the header.
std::optional<Induction> Replays::find_induction(Index header, Index reg,
                                                 std::vector<Index> latches) const {
  const auto changes = [&](const Operand& operand) {
    return operand.kind == Operand::Kind::reg && is_carried(header, operand.index);
  };
  Induction induction{header, reg, {}};
  std::optional<Source> source = source_after(std::move(latches), reg);
  while (source && source->second == nowhere) {
    const Index node = nest_.order[source->first];
    const Instruction& instruction = flow_.function.body[node];
    if (!is_linear(instruction)) return std::nullopt;
    const std::vector<Operand>& in = instruction.operands;
    const std::size_t carried = instruction.opcode == "add" && changes(in[2]) ? 2 : 1;
    if (!changes(in[carried])) return std::nullopt;
    if (in.size() == 3) {
      if (changes(in[3 - carried])) return std::nullopt;
      induction.terms.push_back({&in[3 - carried], instruction.opcode == "sub"});
    }
    source = source_before(node, in[carried].index);
  }
  if (source != Source{nest_.rank[header], reg}) return std::nullopt;
  return induction;
}

void Replays::add_induction(Index header, Index reg) {
  if (header == 0 || flow_.function.registers[reg].is_real()) return;
  std::vector<Index> entries;
  std::vector<Index> latches;
  for (const Index node : flow_.predecessors[header]) {
    (nest_.holds(header, node) ? latches : entries).push_back(node);
  }
  std::optional<Induction> induction = find_induction(header, reg, std::move(latches));
  const Source own{nest_.rank[header], reg};
  Slice slice{own};
  if (!induction || !extend(slice, source_after(entries, reg))) return;
  for (const auto& [operand, negative] : induction->terms) {
    if (operand->kind != Operand::Kind::reg) continue;
    if (!extend(slice, source_after(entries, operand->index))) return;
  }
  slices_[own] = std::move(slice);
  inductions_[own] = std::move(*induction);
}

Replay Replays::before(Index node, const std::vector<Index>& wanted) const {
  // Threads leave a loop in different rounds.
  const auto still_holds = [&](const Source& source) {
    return source.second == nowhere || nest_.holds(nest_.order[source.first], node);
  };
  Replay replay;
  Slice all;
  for (const Index reg : wanted) {
    Slice slice;
    if (!extend(slice, source_before(node, reg)) || !std::ranges::all_of(slice, still_holds)) {
      continue;
    }
    all.merge(slice);
    replay.registers.push_back(reg);
  }
  for (const Source& source : all) {
    replay.moves.push_back({nest_.order[source.first], std::nullopt});
    if (source.second != nowhere) replay.moves.back().induction = inductions_.at(source);
  }
  return replay;
}

}  // namespace pitchwise::ptx
