#include "ptx/compile/kernel_plan.hpp"

#include <algorithm>

#include "ptx/compile/inlining.hpp"
#include "ptx/compile/linkage.hpp"

namespace pitchwise::ptx {
namespace {

// Shorter rows of threads fill no vector.
constexpr std::uint32_t least_row_for_fission = 8;

bool any(const std::vector<bool>& flags) { return std::ranges::find(flags, true) != flags.end(); }

// The least fixed point: adds each function for which joins(function, set so far) holds.
template <class Joins>
std::set<Index> closure(const KernelPlan& plan, const Joins& joins) {
  std::set<Index> members;
  for (bool grew = true; std::exchange(grew, false);) {
    // Callees mostly come first this way.
    for (std::size_t i = plan.order.size(); i-- > 0;) {
      const Index function = plan.order[i];
      if (members.contains(function) || !joins(plan.functions.at(function), members)) continue;
      members.insert(function);
      grew = true;
    }
  }
  return members;
}

// An indirect call is taken to reach any function but the kernel.
bool may_call_one_of(const InstructionTraits& traits, const std::set<Index>& functions,
                     Index kernel) {
  if (traits.callee) return functions.contains(*traits.callee);
  return traits.calls_indirectly && functions.size() > functions.count(kernel);
}

void mark_suspending_calls(KernelPlan& plan) {
  const auto reaches = [&](const std::set<Index>& functions) {
    return [&](const InstructionTraits& traits) {
      return may_call_one_of(traits, functions, plan.kernel);
    };
  };
  const auto suspending = closure(plan, [&](const FunctionPlan& function, const auto& so_far) {
    return any(function.yields) || any(function.suspends) ||
           std::ranges::any_of(function.flow.traits, reaches(so_far));
  });
  for (auto& [index, function] : plan.functions) {
    for (Index node = 0; node < function.flow.size(); ++node) {
      if (reaches(suspending)(function.flow.traits[node])) function.suspends[node] = true;
    }
  }
}

bool stack_may_grow(const KernelPlan& plan) {
  for (const auto& [index, function] : plan.functions) {
    if (std::ranges::any_of(function.flow.traits, &InstructionTraits::moves_stack_limit))
      return true;
  }
  const auto bounded = closure(plan, [](const FunctionPlan& each, const std::set<Index>& so_far) {
    const Function& function = each.flow.function;
    return !function.calls_indirectly && std::ranges::all_of(function.callees, [&](Index callee) {
      return so_far.contains(callee);
    });
  });
  return !bounded.contains(plan.kernel);
}

// LLVM would inline a chain of calls into one block, however long, and its time for a block grows
// with the square of the length. So long chains are cut.
void limit_inlining(KernelPlan& plan) {
  constexpr std::size_t most_levels = 8;
  // For each function that has been met, how many levels may be inlined along with it.
  std::map<Index, std::size_t> levels;
  // Depth first, with each function's number of callees that have been visited.
  std::vector<std::pair<Index, std::size_t>> path;
  for (const Index root : plan.order) {
    if (levels.emplace(root, 0).second) path.emplace_back(root, 0);
    while (!path.empty()) {
      const auto [index, visited] = path.back();
      FunctionPlan& function = plan.functions.at(index);
      const std::vector<Index>& callees = function.flow.function.callees;
      if (visited < callees.size()) {
        ++path.back().second;
        if (levels.emplace(callees[visited], 0).second) path.emplace_back(callees[visited], 0);
        continue;
      }
      std::size_t below = 0;
      for (const Index callee : callees) below = std::max(below, levels[callee]);
      function.may_be_inlined = below < most_levels;
      levels[index] = function.may_be_inlined ? below + 1 : 0;
      path.pop_back();
    }
  }
}

const Instruction* exit_in_callee(const KernelPlan& plan) {
  for (const auto& [index, function] : plan.functions) {
    const auto& body = function.flow.function.body;
    const auto found = std::ranges::find(body, "exit", &Instruction::opcode);
    if (index != plan.kernel && found != body.end()) return &*found;
  }
  return nullptr;
}

// Loops need all threads of a block to come to the same suspensions, in the kernel's own body.
std::string find_obstacle(const Module& module, const KernelPlan& plan,
                          const Divergence& divergence) {
  const FunctionPlan& kernel = plan.functions.at(plan.kernel);
  const auto because = [&](const Instruction& instruction, const char* reason) {
    return fmt::format("{} at {} {}", full_name(instruction), describe(module, instruction),
                       reason);
  };
  if (!any(kernel.yields) && !any(kernel.suspends)) return {};
  for (Index node = 0; node < kernel.flow.size(); ++node) {
    const Instruction& instruction = kernel.flow.function.body[node];
    const Site& site = kernel.flow.traits[node].site;
    if (kernel.yields[node] || site.request == Request::yield) {
      return because(instruction, "may be waiting for another thread");
    }
    if (!kernel.suspends[node]) continue;
    if (site.request == Request::none) return because(instruction, "leads to synchronisation");
    if (is_barrier(site.request) && !site.plain_barrier) {
      return because(instruction, "may be for a part of the block");
    }
    if (divergence.divergent[node] ||
        (instruction.guard && divergence.varying[*instruction.guard])) {
      return because(instruction, "may be skipped by some threads");
    }
  }
  if (const Instruction* found = exit_in_callee(plan))
    return because(*found, "may end some threads early");
  return {};
}

// A loop can resume only in the kernel's own body. Each state costs a copy of that to compile.
bool suits_warps(const FunctionPlan& kernel) {
  constexpr std::size_t most_copied_instructions = 60'000;
  std::size_t states = 1;
  for (Index node = 0; node < kernel.flow.size(); ++node) {
    if (kernel.suspends[node] && kernel.flow.traits[node].site.request == Request::none)
      return false;
    states += (kernel.suspends[node] ? 1U : 0U) + (kernel.yields[node] ? 1U : 0U);
  }
  return states * kernel.flow.size() <= most_copied_instructions;
}

// The host counts no iterations for a warp, so all live registers are spilled at these points.
FissionPlan plan_warp_fission(const FunctionPlan& kernel, const Divergence& divergence) {
  std::vector<bool> stops = kernel.suspends;
  for (Index node = 0; node < kernel.flow.size(); ++node)
    stops[node] = stops[node] || kernel.yields[node];
  FissionPlan fission = plan_fission(kernel.flow, stops, divergence);
  for (FissionPoint& point : fission.points) point.remat = {};
  fission.may_diverge.clear();
  return fission;
}

}  // namespace

KernelPlan::KernelPlan(const Module& module, Index of_kernel, Mode wanted,
                       const std::optional<base::Extent3>& block, bool allows_warps)
    : kernel(of_kernel), mode(wanted) {
  if (mode == Mode::loops && !module.functions[kernel].callees.empty()) {
    inlined = std::make_shared<Function>(with_calls_inlined(module, module.functions[kernel]));
  }
  order = functions_of(module, kernel, inlined.get());
  for (const Index index : order) {
    FunctionPlan made{
        FlowGraph(module, index == kernel && inlined ? *inlined : module.functions[index]), {}, {}};
    made.yields = made.flow.yield_points();
    for (Index node = 0; node < made.flow.size(); ++node) {
      made.suspends.push_back(made.flow.traits[node].site.request != Request::none);
      // A probing run sees memory that the first run has changed, so a loop may never end. Yielding
      // at each backward jump lets the host abandon it.
      if (mode == Mode::probing && made.flow.jumps_back(node)) made.yields[node] = true;
    }
    functions.emplace(index, std::move(made));
  }
  mark_suspending_calls(*this);
  limit_inlining(*this);
  stack_may_grow = ptx::stack_may_grow(*this);
  if (mode != Mode::loops) return;
  FunctionPlan& own = functions.at(kernel);
  Divergence divergence = find_divergence(own.flow);
  obstacle = find_obstacle(module, *this, divergence);
  if (!obstacle.empty()) {
    const bool may_use_warps = allows_warps && block && suits_warps(own);
    lacks_whole_warps = may_use_warps && (*block)[0] % base::warp_size != 0;
    mode = may_use_warps && !lacks_whole_warps ? Mode::warps : Mode::resumable;
    if (mode == Mode::warps) own.fission = plan_warp_fission(own, divergence);
    // No register is shared by the block, since its warps stand at different places.
    divergence.varying.assign(divergence.varying.size(), true);
  } else if (block && (*block)[0] >= least_row_for_fission && exit_in_callee(*this) == nullptr) {
    own.fission = plan_fission(own.flow, own.suspends, divergence);
  }
  varying = std::move(divergence.varying);
}

}  // namespace pitchwise::ptx
