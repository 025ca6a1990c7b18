#include "ptx/compile/linkage.hpp"

#include <algorithm>
#include <set>

#include "ptx/lower/expansion.hpp"
#include "ptx/lower/opcodes.hpp"

namespace pitchwise::ptx {
namespace {

// A table of virtual functions may name one that is defined nowhere. A call through that faults, as
// does one through a kernel's address.
void take_address(Function& function) {
  function.address_is_taken = function.is_defined && !function.is_kernel;
}

void check_instructions(Module& module, Function& function) {
  CodegenState codegen{module};
  Ir unused;
  std::set<Index> callees;
  std::set<Index> shared;
  for (const Instruction& instruction : function.body) {
    InstructionTraits traits;
    try {
      traits = lower(codegen, function, instruction, unused);
    } catch (const Failure& failure) {
      const auto file = module.file_of(instruction);
      if (!file) throw;
      throw Failure(failure.cause(),
                    fmt::format("{} (from {}:{})", failure.what(), *file, instruction.source.line));
    }
    unused.clear();
    if (traits.callee) callees.insert(*traits.callee);
    function.calls_indirectly |= traits.calls_indirectly;
    function.uses_heap |= traits.uses_heap;
    shared.insert(traits.shared_variables.begin(), traits.shared_variables.end());
    for (const Index index : traits.functions_pointed_to) take_address(module.functions[index]);
  }
  function.callees.assign(callees.begin(), callees.end());
  function.shared_variables.assign(shared.begin(), shared.end());
}

void check_initialiser(Module& module, const Variable& variable) {
  for (const Variable::Pointer& pointer : variable.pointers) {
    const Operand& target = pointer.target;
    if (target.kind == Operand::Kind::function) {
      take_address(module.functions[target.index]);
    } else if (module.variables[target.index].storage != Variable::Storage::module) {
      reject(target.location, "{} is .extern, and no linked module defines it", target.name);
    }
  }
}

// A caller is refused with its callee. An indirect call may go to any function whose address is
// taken. One that cannot run would refuse every kernel with such a call, so it is no target.
void spread_refusals(Module& module) {
  const auto is_refused = [&](Index index) { return !module.functions[index].refusal.empty(); };
  for (bool grew = true; std::exchange(grew, false);) {
    for (Function& function : module.functions) {
      const auto callee = std::ranges::find_if(function.callees, is_refused);
      if (function.refusal.empty() && callee != function.callees.end()) {
        function.refusal = module.functions[*callee].refusal;
        grew = true;
      }
      if (!function.refusal.empty()) function.address_is_taken = false;
    }
  }
}

base::KernelInfo info_of(const Module& module, Index index) {
  const Function& kernel = module.functions[index];
  const std::vector<Index> functions = functions_of(module, index);
  base::KernelInfo info;
  info.name = kernel.name;
  if (!kernel.refusal.empty())
    info.refusal = fmt::format("{} cannot run: {}", kernel.name, kernel.refusal);
  for (const Slot& slot : kernel.parameters) {
    info.parameters.push_back({slot.offset, slot.size});
    info.parameter_bytes = slot.offset + slot.size;
  }
  info.shared_bytes = shared_layout(module, functions).static_bytes;
  if (info.shared_bytes > module.info.default_shared_bytes) {
    reject(kernel.location, "{} has {} bytes of static shared memory; the limit is {}", kernel.name,
           info.shared_bytes, module.info.default_shared_bytes);
  }
  info.local_bytes = kernel.frame_bytes - frame_header_bytes;
  info.uses_heap =
      std::ranges::any_of(functions, [&](Index each) { return module.functions[each].uses_heap; });
  info.max_threads = kernel.max_threads;
  info.required_block = kernel.required_block;
  return info;
}

}  // namespace

void check(Module& module) {
  std::string first_refusal;
  for (Function& function : module.functions) {
    try {
      expand_instructions(module, function);
      check_instructions(module, function);
    } catch (const Failure& failure) {
      if (function.refusal.empty()) function.refusal = failure.what();
    }
    if (first_refusal.empty()) first_refusal = function.refusal;
  }
  for (const Variable& variable : module.variables) check_initialiser(module, variable);
  spread_refusals(module);
  for (Index index = 0; index < module.functions.size(); ++index) {
    if (!module.functions[index].is_kernel || !module.functions[index].is_defined) continue;
    module.kernels.push_back(index);
    module.info.kernels.push_back(info_of(module, index));
  }
  const auto can_run = [](const base::KernelInfo& kernel) { return kernel.refusal.empty(); };
  if (!first_refusal.empty() && std::ranges::none_of(module.info.kernels, can_run)) {
    throw Failure(Cause::invalid_ptx, first_refusal);
  }
}

std::vector<Index> functions_of(const Module& module, Index kernel, const Function* rewritten) {
  std::vector<Index> found{kernel};
  std::set<Index> seen{kernel};
  const auto add = [&](Index function) {
    if (seen.insert(function).second) found.push_back(function);
  };
  bool has_indirect_targets = false;
  for (std::size_t next = 0; next < found.size(); ++next) {
    const Function& function =
        next == 0 && rewritten != nullptr ? *rewritten : module.functions[found[next]];
    for (const Index callee : function.callees) add(callee);
    if (!function.calls_indirectly || std::exchange(has_indirect_targets, true)) continue;
    for (Index index = 0; index < module.functions.size(); ++index) {
      if (module.functions[index].address_is_taken) add(index);
    }
  }
  return found;
}

SharedLayout shared_layout(const Module& module, const std::vector<Index>& functions) {
  std::set<Index> used;
  for (const Index function : functions) {
    const auto& own = module.functions[function].shared_variables;
    used.insert(own.begin(), own.end());
  }
  SharedLayout layout;
  std::size_t dynamic_alignment = 16;
  for (const Index index : used) {
    const Variable& variable = module.variables[index];
    if (variable.storage == Variable::Storage::dynamic_shared) {
      dynamic_alignment = std::max(dynamic_alignment, variable.alignment);
    } else {
      layout.offsets[index] = round_up(layout.static_bytes, variable.alignment);
      layout.static_bytes = layout.offsets[index] + variable.size;
    }
  }
  layout.dynamic_offset = round_up(layout.static_bytes, dynamic_alignment);
  for (const Index index : used) layout.offsets.emplace(index, layout.dynamic_offset);
  return layout;
}

std::string describe(const Module& module, const Instruction& instruction) {
  std::string text = fmt::format("line {} of the PTX", instruction.location.line);
  if (const auto file = module.file_of(instruction)) {
    text += fmt::format(" ({}:{})", *file, instruction.source.line);
  }
  return text;
}

}  // namespace pitchwise::ptx
