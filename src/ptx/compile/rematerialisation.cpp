// A value that has just one source on all ways to its use is dominated by that source. So a slice
// lies on one path, and running it in order gives each of its instructions the right operands.
#include "ptx/compile/rematerialisation.hpp"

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

Rematerialiser::Rematerialiser(const FlowGraph& flow, const LoopNest& nest,
                               const std::vector<bool>& interchanged)
    : flow_(flow), nest_(nest) {
  for (const Index node : nest.order) {
    const std::vector<Index>& writes = flow.traits[node].writes;
    for (const Index header : nest.around(node)) {
      if (interchanged[header]) written_[header].insert(writes.begin(), writes.end());
    }
  }
  for (const Index node : nest.order) {
    if (interchanged[node]) {
      for (const Index reg : written_[node]) add_induction(node, reg);
    }
    if (flow.traits[node].pure) add_instruction(node);
  }
}

bool Rematerialiser::is_carried(Index node, Index reg) const {
  const auto loop = written_.find(node);
  return loop != written_.end() && loop->second.contains(reg);
}

// The one source of what a register holds after any of these instructions.
std::optional<Rematerialiser::Source> Rematerialiser::source_after(std::vector<Index> worklist,
                                                                   Index reg) const {
  std::optional<Source> found;
  for (std::set<Index> seen; !worklist.empty();) {
    const Index node = worklist.back();
    worklist.pop_back();
    if (nest_.rank[node] == no_index || !seen.insert(node).second) continue;
    const bool writes = std::ranges::count(flow_.traits[node].writes, reg) > 0;
    if (writes || is_carried(node, reg)) {
      if (found) return std::nullopt;
      found = {nest_.rank[node], writes ? no_index : reg};
    } else if (node == 0) {
      return std::nullopt;
    } else {
      worklist.insert(worklist.end(), flow_.predecessors[node].begin(),
                      flow_.predecessors[node].end());
    }
  }
  return found;
}

std::optional<Rematerialiser::Source> Rematerialiser::source_before(Index node, Index reg) const {
  if (is_carried(node, reg)) return Source{nest_.rank[node], reg};
  return node == 0 ? std::nullopt : source_after(flow_.predecessors[node], reg);
}

bool Rematerialiser::extend(Slice& slice, const std::optional<Source>& source) const {
  const auto found = source ? slices_.find(*source) : slices_.end();
  if (found == slices_.end()) return false;
  slice.insert(found->second.begin(), found->second.end());
  return slice.size() <= longest_slice;
}

void Rematerialiser::add_instruction(Index node) {
  const Source own{nest_.rank[node], no_index};
  Slice slice{own};
  for (const Index reg : flow_.traits[node].reads) {
    if (!extend(slice, source_before(node, reg))) return;
  }
  slices_[own] = std::move(slice);
}

// Traces the loop-carried value from the latches back to the header.
std::optional<InductionVariable> Rematerialiser::find_induction(Index header, Index reg,
                                                                std::vector<Index> latches) const {
  const auto changes = [&](const Operand& operand) {
    return operand.kind == Operand::Kind::reg && is_carried(header, operand.index);
  };
  InductionVariable induction{header, reg, {}};
  std::optional<Source> source = source_after(std::move(latches), reg);
  while (source && source->second == no_index) {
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

void Rematerialiser::add_induction(Index header, Index reg) {
  if (header == 0 || flow_.function.registers[reg].is_real()) return;
  std::vector<Index> entries;
  std::vector<Index> latches;
  for (const Index node : flow_.predecessors[header]) {
    (nest_.holds(header, node) ? latches : entries).push_back(node);
  }
  std::optional<InductionVariable> induction = find_induction(header, reg, std::move(latches));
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

Rematerialisation Rematerialiser::before(Index node, const std::vector<Index>& wanted) const {
  // An induction variable is usable only inside its loop, since threads leave in different
  // iterations.
  const auto still_holds = [&](const Source& source) {
    return source.second == no_index || nest_.holds(nest_.order[source.first], node);
  };
  Rematerialisation remat;
  Slice all;
  for (const Index reg : wanted) {
    Slice slice;
    if (!extend(slice, source_before(node, reg)) || !std::ranges::all_of(slice, still_holds)) {
      continue;
    }
    all.merge(slice);
    remat.registers.push_back(reg);
  }
  for (const Source& source : all) {
    remat.moves.push_back({nest_.order[source.first], std::nullopt});
    if (source.second != no_index) remat.moves.back().induction = inductions_.at(source);
  }
  return remat;
}

}  // namespace pitchwise::ptx
