#include "ptx/compile/access_classification.hpp"

#include <algorithm>
#include <set>

#include "ptx/compile/origins.hpp"
#include "ptx/lower/opcodes.hpp"

namespace pitchwise::ptx {
namespace {

using base::Use;

constexpr std::int64_t largest_struct = 256;

bool is_copy(const Instruction& instruction) {
  return instruction.opcode == "mov" || instruction.opcode == copy_opcode;
}

// The registers that hold an instruction's results, or what instructions that `passes` make of
// them.
std::set<Index> results_of(const FlowGraph& flow, Index node,
                           bool (*passes)(const Instruction&) = is_copy) {
  std::set<Index> results;
  for (std::vector<Index> worklist = flow.traits[node].writes; !worklist.empty();) {
    const Index reg = worklist.back();
    worklist.pop_back();
    if (!results.insert(reg).second) continue;
    for (const Index reader : flow.readers[reg]) {
      const std::vector<Index>& copies = flow.traits[reader].writes;
      if (passes(flow.function.body[reader]))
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
    return is_copy(use) || (stores_globally && !flow.traits[reader].access->is_in_own_memory() &&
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
    return use.opcode == "atom" && std::ranges::count(use.modifiers, "cas") > 0 &&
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

// Bit-fields are set by loading their word, changing some bits, and storing it again.
bool only_sets_bits(const FlowGraph& flow, Index load) {
  const auto keeps_bits_apart = [](const Instruction& instruction) {
    constexpr std::array<std::string_view, 6> opcodes{"and", "or", "bfi", "lop3", "prmt", "cvt"};
    return is_copy(instruction) || std::ranges::count(opcodes, instruction.opcode) > 0;
  };
  const Operand& from = *address_of(flow.function.body[load]);
  bool is_stored = false;
  bool is_changed = false;
  for (const Index reg : results_of(flow, load, keeps_bits_apart)) {
    for (const Index reader : flow.readers[reg]) {
      const Instruction& use = flow.function.body[reader];
      if (keeps_bits_apart(use)) {
        is_changed |= !is_copy(use);
        continue;
      }
      const Operand* to = use.opcode == "st" ? address_of(use) : nullptr;
      if (to == nullptr ||
          std::tie(to->kind, to->index, to->value) != std::tie(from.kind, from.index, from.value))
        return false;
      is_stored = true;
    }
  }
  return is_stored && is_changed;
}

// By register: these, and all that instructions which `passes` compute them from.
std::vector<bool> with_operands(const FlowGraph& flow, std::vector<Index> worklist,
                                bool (*passes)(const Instruction&)) {
  std::vector<std::vector<Index>> writers(flow.readers.size());
  for (Index node = 0; node < flow.size(); ++node) {
    if (flow.traits[node].access || !passes(flow.function.body[node])) continue;
    for (const Index reg : flow.traits[node].writes) writers[reg].push_back(node);
  }
  std::vector<bool> found(writers.size());
  while (!worklist.empty()) {
    const Index reg = worklist.back();
    worklist.pop_back();
    if (found[reg]) continue;
    found[reg] = true;
    for (const Index node : writers[reg])
      std::ranges::copy(flow.traits[node].reads, std::back_inserter(worklist));
  }
  return found;
}

// Kernels often load whole tiles of shared or local memory, and then pass over the items that lie
// beyond their data. So a value counts only if the thread cannot but compute on it, or store it in
// global memory.
bool is_computed_on(const FlowGraph& flow, Index load) {
  std::set<Index> results(flow.traits[load].writes.begin(), flow.traits[load].writes.end());
  for (Index node = load + 1; node < flow.size() && !results.empty(); ++node) {
    const Instruction& use = flow.function.body[node];
    const InstructionTraits& traits = flow.traits[node];
    const bool reads = !use.guard && std::ranges::any_of(traits.reads, [&](Index reg) {
      return results.contains(reg);
    });
    const bool puts_aside = use.opcode == "st" && !is_among(*address_of(use), results) &&
                            (!traits.access || traits.access->is_in_own_memory());
    if (reads && !is_copy(use) && use.opcode != "selp" && !puts_aside) return true;
    if (!traits.targets.empty() || traits.exits_function) break;
    for (const Index reg : traits.writes) {
      if (reads && is_copy(use)) {
        results.insert(reg);
      } else {
        results.erase(reg);
      }
    }
  }
  return false;
}

// By register: whether what is computed from it goes to memory, an address or a branch, where all
// threads come. A select may throw it away.
std::vector<bool> find_consumed_registers(const FlowGraph& flow) {
  const Divergence divergence = find_divergence(flow);
  std::vector<Index> consumed;
  for (Index node = 0; node < flow.size(); ++node) {
    const InstructionTraits& traits = flow.traits[node];
    const std::optional<Index> guard = flow.function.body[node].guard;
    if (divergence.divergent[node] || (!traits.access && traits.targets.empty())) continue;
    if (guard) {
      consumed.push_back(*guard);
    } else {
      std::ranges::copy(traits.reads, std::back_inserter(consumed));
    }
  }
  return with_operands(flow, std::move(consumed),
                       [](const Instruction& instruction) { return instruction.opcode != "selp"; });
}

// The same for a load, and the instructions up to the next branch.
bool is_consumed_at_once(const FlowGraph& flow, Index load) {
  std::set<Index> results(flow.traits[load].writes.begin(), flow.traits[load].writes.end());
  for (Index node = load + 1; node < flow.size() && !results.empty(); ++node) {
    const Instruction& use = flow.function.body[node];
    const InstructionTraits& traits = flow.traits[node];
    const bool reads =
        std::ranges::any_of(traits.reads, [&](Index reg) { return results.contains(reg); });
    if (!traits.targets.empty() || traits.exits_function) return reads;
    if (reads && traits.access && !use.guard) return true;
    for (const Index reg : traits.writes) {
      if (reads && use.opcode != "selp") {
        results.insert(reg);
      } else {
        results.erase(reg);
      }
    }
  }
  return false;
}

// By register: whether its value may decide a branch. What goes to a call or to the block's own
// memory is lost from sight, and may.
std::vector<bool> find_tested_registers(const FlowGraph& flow) {
  std::vector<Index> worklist;
  for (Index node = 0; node < flow.size(); ++node) {
    const Instruction& instruction = flow.function.body[node];
    const InstructionTraits& traits = flow.traits[node];
    if (instruction.guard) worklist.push_back(*instruction.guard);

    const bool is_put_aside =
        traits.access && traits.access->use == Use::write && traits.access->space != Space::global;
    if (is_put_aside || (!traits.access && traits.writes.empty()) || instruction.opcode == "call") {
      const Operand* address = address_of(instruction);
      std::ranges::copy_if(traits.reads, std::back_inserter(worklist), [&](Index reg) {
        return address == nullptr || !is_among(*address, {reg});
      });
    }
  }
  return with_operands(flow, std::move(worklist), [](const Instruction&) { return true; });
}

// A device function may be called in a loop.
bool may_repeat_at_one_address(const FlowGraph& flow, Index load) {
  if (!flow.function.is_kernel) return true;
  const Operand& address = *address_of(flow.function.body[load]);
  std::vector<bool> seen(flow.size());
  for (std::vector<Index> worklist = flow.successors[load]; !worklist.empty();) {
    const Index node = worklist.back();
    worklist.pop_back();
    if (node == load) return true;
    if (node == flow.size() || seen[node]) continue;
    seen[node] = true;
    const bool moves_address = address.kind == Operand::Kind::reg &&
                               std::ranges::count(flow.traits[node].writes, address.index) > 0;
    if (!moves_address) std::ranges::copy(flow.successors[node], std::back_inserter(worklist));
  }
  return false;
}

void classify_access(const FlowGraph& flow, Index node, bool kernel_releases,
                     MemoryAccess& access) {
  const Instruction& instruction = *access.instruction;
  if (!access.writes() && access.space != Space::local && is_first_guess(flow, node)) {
    access.use = Use::poll;
    access.semantics.order = std::max(access.semantics.order, Order::relaxed);
    return;
  }
  if (!access.writes()) {
    const bool may_be_padding = follows_a_member(flow, instruction) && is_only_moved(flow, node);
    // A look-back scan loads what other blocks may have left, and lets their flags say what counts.
    const bool may_be_unpublished = kernel_releases && access.semantics.order != Order::weak;
    access.needs_value = !may_be_padding && !may_be_unpublished && !only_sets_bits(flow, node) &&
                         (!access.is_in_own_memory() || is_computed_on(flow, node));
  }
  if (access.use <= Use::write) return;
  const bool combines =
      access.use == Use::update || (access.use == Use::swap && is_retried_swap(flow, node));
  access.may_release = access.writes() && (!combines || kernel_releases);
  access.may_acquire = access.use != Use::signal && (!combines || changes_nothing(instruction)) &&
                       !is_only_moved(flow, node);
}

}  // namespace

void classify_accesses(const FlowGraph& flow, bool kernel_releases,
                       std::map<Index, MemoryAccess>& accesses) {
  const std::vector<bool> tested = find_tested_registers(flow);

  const std::vector<bool> consumed = find_consumed_registers(flow);
  const auto key_of = [](const MemoryAccess& access) {
    const Operand& address = *address_of(*access.instruction);
    return std::tuple(address.kind, address.index, address.value);
  };
  std::set<std::tuple<Operand::Kind, Index, std::uint64_t>> polled;
  for (auto& [node, access] : accesses) {
    const auto gives_one_of = [&writes =
                                   flow.traits[node].writes](const std::vector<bool>& registers) {
      return std::ranges::any_of(writes, [&](Index reg) { return registers[reg]; });
    };
    classify_access(flow, node, kernel_releases, access);
    access.is_tested = gives_one_of(tested);
    if (access.is_tested && access.semantics.order == Order::uncached &&
        may_repeat_at_one_address(flow, node))
      polled.insert(key_of(access));
    if (access.is_in_own_memory() && access.needs_value && !access.writes())
      access.is_surely_used = gives_one_of(consumed) || is_consumed_at_once(flow, node);
  }
  // Compilers move the first round of a loop in front of it.
  for (auto& [node, access] : accesses)
    access.spins = access.is_tested && polled.contains(key_of(access));
}

}  // namespace pitchwise::ptx
