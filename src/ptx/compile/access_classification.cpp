#include "ptx/compile/access_classification.hpp"

#include <algorithm>
#include <set>

namespace pitchwise::ptx {
namespace {

using base::Use;

constexpr std::int64_t largest_struct = 256;

const Operand* address_of(const Instruction& instruction) {
  const auto found = std::ranges::find_if(instruction.operands, &Operand::bracketed);
  return found != instruction.operands.end() ? &*found : nullptr;
}

// The registers that hold an instruction's results, or copies of them.
std::set<Index> results_of(const FlowGraph& flow, Index node) {
  std::set<Index> results;
  for (std::vector<Index> worklist = flow.traits[node].writes; !worklist.empty();) {
    const Index reg = worklist.back();
    worklist.pop_back();
    if (!results.insert(reg).second) continue;
    for (const Index reader : flow.readers[reg]) {
      const std::vector<Index>& copies = flow.traits[reader].writes;
      if (flow.function.body[reader].opcode == "mov")
        worklist.insert(worklist.end(), copies.begin(), copies.end());
    }
  }
  return results;
}

bool is_among(const Operand& operand, const std::set<Index>& registers) {
  return operand.kind == Operand::Kind::reg && registers.contains(operand.index);
}

// Whether the instruction's results are only copied or stored to global memory, and never computed
// on.
bool is_only_moved(const FlowGraph& flow, Index node) {
  const std::set<Index> results = results_of(flow, node);
  const auto moves = [&](Index reader) {
    const Instruction& use = flow.function.body[reader];
    const bool stores_globally = use.opcode == "st" && flow.traits[reader].access;
    return use.opcode == "mov" || (stores_globally && !flow.traits[reader].access->is_shared &&
                                   !is_among(*address_of(use), results));
  };
  return std::ranges::all_of(
      results, [&](Index reg) { return std::ranges::all_of(flow.readers[reg], moves); });
}

// Whether a load may be of a struct's padding. A struct is copied by loads at rising offsets from
// one register, and never starts with padding.
bool follows_a_member(const FlowGraph& flow, const Instruction& load) {
  const Operand& address = *address_of(load);
  if (address.kind != Operand::Kind::reg) return false;
  return std::ranges::any_of(flow.readers[address.index], [&](Index reader) {
    const Instruction& other = flow.function.body[reader];
    if (other.opcode != "ld") return false;
    const auto distance = static_cast<std::int64_t>(address.value - address_of(other)->value);
    return distance > 0 && distance < largest_struct;
  });
}

// A compare-and-swap that retries with the value it found, as in an atomic maximum. A lock differs:
// it expects the same value each time.
bool is_retried_swap(const FlowGraph& flow, Index node) {
  const std::vector<Operand>& operands = flow.function.body[node].operands;
  return operands.size() >= 4 && is_among(operands[2], results_of(flow, node));
}

// A compare-and-swap loop starts from a plain load, whose value is only a guess that the swap
// checks.
bool is_first_guess(const FlowGraph& flow, Index load) {
  const std::set<Index> results = results_of(flow, load);
  const auto checks = [&](Index reader) {
    const Instruction& use = flow.function.body[reader];
    return use.opcode == "atom" && is_retried_swap(flow, reader) &&
           is_among(use.operands[2], results);
  };
  return std::ranges::any_of(
      results, [&](Index reg) { return std::ranges::any_of(flow.readers[reg], checks); });
}

// atomicAdd(flag, 0) is a common way to read a flag.
bool changes_nothing(const Instruction& update) {
  const Operand& operand = update.operands.back();
  return operand.kind == Operand::Kind::integer && operand.value == 0;
}

bool releases(const Instruction& instruction) {
  return instruction.opcode == "membar" || instruction.opcode == "fence" ||
         std::ranges::any_of(instruction.modifiers,
                             [](auto name) { return name == "release" || name == "acq_rel"; });
}

void classify_access(const FlowGraph& flow, Index node, bool kernel_releases,
                     MemoryAccess& access) {
  const Instruction& instruction = *access.instruction;
  if (!access.writes() && is_first_guess(flow, node)) {
    access.use = Use::poll;
    return;
  }
  if (access.use == Use::read) {
    access.needs_value = !follows_a_member(flow, instruction) || !is_only_moved(flow, node);
    return;
  }
  if (access.use == Use::write) return;
  const bool combines =
      access.use == Use::update || (access.use == Use::swap && is_retried_swap(flow, node));
  access.may_release = access.writes() && (!combines || kernel_releases);
  access.may_acquire = access.use != Use::signal && (!combines || changes_nothing(instruction)) &&
                       !is_only_moved(flow, node);
}

}  // namespace

void classify_accesses(const KernelPlan& plan, std::span<MemoryAccess> accesses) {
  const bool kernel_releases = std::ranges::any_of(plan.functions, [](const auto& entry) {
    return std::ranges::any_of(entry.second.flow.function.body, releases);
  });
  for (const auto& [index, function] : plan.functions) {
    const std::vector<Instruction>& body = function.flow.function.body;
    for (MemoryAccess& access : accesses) {
      const bool is_its_own = !std::less()(access.instruction, body.data()) &&
                              std::less()(access.instruction, body.data() + body.size());
      if (!is_its_own || access.is_shared || address_of(*access.instruction) == nullptr) continue;
      classify_access(function.flow, static_cast<Index>(access.instruction - body.data()),
                      kernel_releases, access);
    }
  }
}

}  // namespace pitchwise::ptx
