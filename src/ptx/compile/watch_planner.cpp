#include "ptx/compile/watch_planner.hpp"

#include <algorithm>

#include "ptx/compile/access_classification.hpp"
#include "ptx/compile/origins.hpp"

namespace pitchwise::ptx {
namespace {

using Accesses = std::map<Index, MemoryAccess>;

// What a kernel does anywhere, in its own body or in its callees.
struct Survey {
  explicit Survey(const KernelPlan& plan) {
    for (const auto& [index, function] : plan.functions) {
      for (Index node = 0; node < function.flow.size(); ++node)
        add(function.flow.function.body[node], function.flow.traits[node]);
    }
  }

  void add(const Instruction& instruction, const InstructionTraits& traits) {
    if (traits.site.request == Request::warp_sync)
      barriers = std::max(barriers, Distance::same_warp);
    if (is_barrier(traits.site.request) && !traits.site.plain_barrier)
      barriers = Distance::same_block;
    release = std::max(release, traits.fence);
    allocates |= traits.moves_stack_limit;
    if (traits.access && traits.access->writes()) {
      const auto [order, scope] = traits.access->semantics;
      signals |= order != Order::weak;
      has_async_copies |= traits.access->is_async;
      if (order >= Order::release) release = std::max(release, std::optional(scope));
    }
    const auto names_own_memory = [](std::string_view name) {
      return space_named(name) == Space::shared || space_named(name) == Space::local;
    };
    has_generic_own_pointers |= instruction.opcode == "cvta" &&
                                std::ranges::any_of(instruction.modifiers, names_own_memory);
  }

  /// How far barriers for a part of the block reach.
  Distance barriers = Distance::same_thread;
  /// The widest scope of a fence or a release.
  std::optional<Scope> release;
  bool signals = false;
  bool allocates = false;
  bool has_async_copies = false;
  bool has_generic_own_pointers = false;
};

// In thread loops all threads are between the same two barriers, so a read of shared memory can
// race only with a write that follows the same barrier.
std::vector<bool> find_beside_shared_writes(const FlowGraph& flow, const Accesses& accesses) {
  const auto is_wall = [&](Index node) {
    return is_barrier(flow.traits[node].site.request) && !flow.function.body[node].guard;
  };
  std::vector<std::vector<Index>> edges = flow.successors;
  std::vector<Index> starts{0};
  for (Index node = 0; node < flow.size(); ++node) {
    if (is_barrier(flow.traits[node].site.request)) starts.push_back(node + 1);
    if (is_wall(node)) edges[node].clear();
  }
  const auto may_write = [&](Index node) {
    if (node == flow.size()) return false;
    const auto access = accesses.find(node);
    if (access == accesses.end())
      return flow.traits[node].callee || flow.traits[node].calls_indirectly;
    return access->second.writes() &&
           (access->second.space == Space::shared || access->second.space == Space::generic);
  };
  std::vector<bool> beside(edges.size());
  for (const Index start : starts) {
    const std::vector<Index> interval = post_order(edges, start);
    if (std::ranges::none_of(interval, may_write)) continue;
    for (const Index node : interval) beside[node] = true;
  }
  return beside;
}

// With source lines, an access that has none may be the compiler's merger of an early return's.
void list_accesses_after_barriers(const FlowGraph& flow, WatchPlan& watch) {
  const std::vector<Instruction>& body = flow.function.body;
  for (Index barrier = 0; barrier < flow.size(); ++barrier) {
    if (flow.traits[barrier].site.plain_barrier != 0 || !flow.traits[barrier].site.is_aligned)
      continue;
    std::vector<bool>& after = watch.after_barrier[&body[barrier]];
    after.resize(watch.accesses.size());
    for (const bool is_forward : {true, false}) {
      for (const Index node :
           post_order(is_forward ? flow.successors : flow.predecessors, barrier)) {
        if (node == flow.size() || !flow.traits[node].access) continue;
        after[watch.number_of(body[node])] =
            is_forward && (body[node].source.line != 0 || body[barrier].source.line == 0);
      }
    }
  }
}

Accesses locate_accesses(const FlowGraph& flow, const CodegenState& codegen, const Survey& survey,
                         WatchPlan& watch) {
  Accesses accesses;
  for (const auto& [node, origin] : find_origins(flow, codegen, watch.variables)) {
    const std::optional<MemoryAccess>& named = flow.traits[node].access;
    if (!named) continue;
    MemoryAccess& access = accesses.emplace(node, *named).first->second;
    const Space space = origin.variable ? watch.variables[*origin.variable].space : Space::generic;
    if (access.space == Space::generic)
      access.space = survey.has_generic_own_pointers ? space : Space::global;
    if (access.space == space) access.variable = origin.variable;
    if (access.writes() && !access.is_in_own_memory())
      watch.written_through.push_back(origin.sources);
  }
  return accesses;
}

}  // namespace

WatchPlan plan_watch(const KernelPlan& plan, const CodegenState& codegen, bool finds_races) {
  const Survey survey(plan);
  WatchPlan watch;
  watch.finds_races = finds_races;
  watch.has_flags = finds_races && survey.release && survey.signals;
  watch.has_async_copies = finds_races && survey.has_async_copies;
  watch.reach = survey.barriers;
  if (watch.has_flags)
    watch.reach = survey.release == Scope::device ? Distance::other_block : Distance::same_block;
  for (const Index index : plan.order) {
    const FlowGraph& flow = plan.functions.at(index).flow;
    Accesses accesses = locate_accesses(flow, codegen, survey, watch);
    classify_accesses(flow, survey.release.has_value(), accesses);
    // A copy may stay in flight across barriers.
    const std::vector<bool> may_race =
        plan.mode == Mode::loops && index == plan.kernel && !watch.has_async_copies
            ? find_beside_shared_writes(flow, accesses)
            : std::vector<bool>(flow.size(), true);
    for (auto& [node, access] : accesses) {
      const bool is_flag = watch.has_flags && access.semantics.order != Order::weak;
      if (!access.is_in_own_memory() ||
          (finds_races && access.space == Space::shared && (may_race[node] || is_flag)))
        access.column = watch.columns++;
      watch.numbers[access.instruction] = static_cast<std::uint32_t>(watch.accesses.size());
      watch.accesses.push_back(access);
      watch.reads_flags |= access.is_tested && access.semantics.order != Order::weak;
    }
    if (plan.mode != Mode::loops) list_accesses_after_barriers(flow, watch);
  }
  watch.has_local_variables = survey.allocates || std::ranges::count(watch.variables, Space::local,
                                                                     &OwnVariable::space) > 0;
  return watch;
}

}  // namespace pitchwise::ptx
