#include "ptx/compile/inlining.hpp"

#include <algorithm>
#include <set>

#include "ptx/compile/parameter_uses.hpp"
#include "ptx/lower/opcodes.hpp"

namespace pitchwise::ptx {
namespace {

constexpr std::size_t most_growth = 4000;
constexpr std::size_t most_depth = 32;

class Inliner {
 public:
  Inliner(const Module& module, const Function& kernel) : module_(module), made_(kernel) {
    made_.body.clear();
    made_.callees.clear();
    Copy own{kernel, uses_of(kernel), 0, 0, 0};
    append_body(own, 0);
  }

  Function finish() && { return std::move(made_); }

 private:
  /// One copy of a function, and where its registers, labels and frame begin in the kernel's.
  struct Copy {
    const Function& function;
    const ParameterUses& uses;
    Index registers;
    Index labels;
    std::size_t frame;
    /// The .param variables that are promoted to registers, and their registers by variable and
    /// offset.
    std::set<Index> promoted = {};
    std::map<std::pair<Index, std::uint64_t>, Index> parameter_registers = {};
  };

  const ParameterUses& uses_of(const Function& function) {
    return uses_.try_emplace(&function, module_, function).first->second;
  }

  static Operand reg(Index index) { return {.kind = Operand::Kind::reg, .index = index}; }

  // The register for what a parameter holds from some byte on.
  Operand parameter_register(Copy& copy, Index variable, std::uint64_t offset) {
    const auto [found, is_new] = copy.parameter_registers.try_emplace(
        {variable, offset}, static_cast<Index>(made_.registers.size()));
    if (is_new) made_.registers.push_back(b64);
    return reg(found->second);
  }

  static Operand moved(const Copy& copy, Operand operand) {
    if (operand.kind == Operand::Kind::reg) operand.index += copy.registers;
    if (operand.kind == Operand::Kind::label) operand.index += copy.labels;
    for (Operand& item : operand.items) item = moved(copy, std::move(item));
    return operand;
  }

  static Instruction moved(const Copy& copy, Instruction instruction) {
    for (Operand& operand : instruction.operands) operand = moved(copy, std::move(operand));
    if (instruction.guard) *instruction.guard += copy.registers;
    instruction.frame_offset = copy.frame;
    return instruction;
  }

  // The new instruction takes its location and its guard from `model`.
  void append_copy(Instruction model, Type type, Operand to, Operand from) {
    model.opcode = copy_opcode;
    model.modifiers = {name_of(type)};
    model.operands = {std::move(to), std::move(from)};
    made_.body.push_back(std::move(model));
  }

  void append_jump(Instruction model, Index label) {
    model.opcode = "bra";
    model.modifiers.clear();
    model.operands = {{.kind = Operand::Kind::label, .index = label}};
    made_.body.push_back(std::move(model));
  }

  Index new_label() {
    made_.labels.push_back(0);
    return static_cast<Index>(made_.labels.size() - 1);
  }
  void bind_label(Index label) { made_.labels[label] = static_cast<Index>(made_.body.size()); }

  const Function* choose_callee(const Copy& caller, const Instruction& call) {
    const CallOperands operands(call);
    if (!operands.callee) return nullptr;
    const Function& callee = module_.functions[*operands.callee];
    if (!callee.is_defined || growth_ + callee.body.size() > most_growth ||
        path_.size() >= most_depth || std::ranges::count(path_, &callee) > 0 ||
        std::ranges::count(callee.callees, *operands.callee) > 0 ||
        !caller.uses.can_pass_in_registers(operands, uses_of(callee))) {
      return nullptr;
    }
    growth_ += callee.body.size();
    return &callee;
  }

  void pass(Copy& caller, const Instruction& call, const Operand& operand, Copy& callee,
            const Slot& slot, bool is_result) {
    const auto append = [&](Type type, const Operand& outer, const Operand& inner) {
      append_copy(call, type, is_result ? outer : inner, is_result ? inner : outer);
    };
    if (slot.reg) {
      const bool is_word = operand.kind == Operand::Kind::reg && !slot.type.is_predicate();
      return append(is_word ? b64.with_width(slot.type.width) : slot.type, operand,
                    reg(callee.registers + *slot.reg));
    }
    const std::optional<Index> inner = callee.uses.variable_of(slot);
    if (!inner) return;
    for (const std::uint64_t offset : is_result ? caller.uses.loaded_offsets(operand.index)
                                                : callee.uses.loaded_offsets(*inner)) {
      append(b64, parameter_register(caller, operand.index, offset),
             parameter_register(callee, *inner, offset));
    }
  }

  void append_call(Copy& caller, Instruction call, const Function& function) {
    Copy callee{function, uses_of(function), static_cast<Index>(made_.registers.size()),
                static_cast<Index>(made_.labels.size()),
                round_up(caller.frame + caller.function.frame_bytes, module_.frame_alignment)};
    made_.registers.insert(made_.registers.end(), function.registers.begin(),
                           function.registers.end());
    made_.labels.resize(made_.labels.size() + function.labels.size());
    made_.frame_bytes = std::max(made_.frame_bytes, callee.frame + function.frame_bytes);
    made_.calls_indirectly |= function.calls_indirectly;
    for (const auto* slots : {&function.results, &function.parameters}) {
      for (const Slot& slot : *slots) {
        if (const auto variable = callee.uses.variable_of(slot)) callee.promoted.insert(*variable);
      }
    }

    const Index returned_to = new_label();
    const Index skipped_to = new_label();
    call.guard_negated = !call.guard_negated;
    if (call.guard) append_jump(call, skipped_to);
    call.guard.reset();
    const CallOperands operands(call);
    for (std::size_t i = 0; i < operands.arguments.size(); ++i) {
      pass(caller, call, operands.arguments[i], callee, function.parameters[i], false);
    }
    path_.push_back(&function);
    append_body(callee, returned_to);
    path_.pop_back();
    bind_label(returned_to);
    for (std::size_t i = 0; i < operands.results.size(); ++i) {
      pass(caller, call, operands.results[i], callee, function.results[i], true);
    }
    bind_label(skipped_to);
  }

  // Decided before the body is copied, since the stores of a call's arguments come before the call.
  std::map<const Instruction*, const Function*> choose_calls(Copy& copy) {
    std::map<const Instruction*, const Function*> chosen;
    for (const Instruction& call : copy.function.body) {
      const Function* callee = call.opcode == "call" ? choose_callee(copy, call) : nullptr;
      if (callee == nullptr) continue;
      chosen[&call] = callee;
      const CallOperands operands(call);
      for (const auto list : {operands.results, operands.arguments}) {
        for (const Operand& operand : list) {
          if (operand.kind == Operand::Kind::variable) copy.promoted.insert(operand.index);
        }
      }
    }
    return chosen;
  }

  void append_instruction(Copy& copy, Instruction instruction) {
    const std::optional<ParameterAccess> access = parameter_access(instruction);
    if (access && copy.promoted.contains(access->variable)) {
      for (std::uint64_t offset = access->offset; const Operand& element : access->elements) {
        const Operand held = parameter_register(copy, access->variable, offset);
        append_copy(instruction, access->type, access->stores ? held : element,
                    access->stores ? element : held);
        offset += access->type.bytes();
      }
      return;
    }
    if (instruction.opcode == "call") {
      const std::optional<Index> callee = CallOperands(instruction).callee;
      if (callee && module_.functions[*callee].is_defined) made_.callees.push_back(*callee);
    }
    made_.body.push_back(std::move(instruction));
  }

  void append_body(Copy& copy, Index returned_to) {
    const auto calls = choose_calls(copy);
    std::vector<Index> starts;
    for (const Instruction& original : copy.function.body) {
      starts.push_back(static_cast<Index>(made_.body.size()));
      Instruction instruction = moved(copy, original);
      if (calls.contains(&original)) {
        append_call(copy, std::move(instruction), *calls.at(&original));
      } else if (original.opcode == "ret" && !copy.function.is_kernel) {
        append_jump(std::move(instruction), returned_to);
      } else {
        append_instruction(copy, std::move(instruction));
      }
    }
    for (Index label = copy.labels; const Index target : copy.function.labels) {
      made_.labels[label++] = starts[target];
    }
  }

  const Module& module_;
  Function made_;
  std::map<const Function*, ParameterUses> uses_;
  /// The calls that are being replaced.
  std::vector<const Function*> path_;
  std::size_t growth_ = 0;
};

}  // namespace

Function with_calls_inlined(const Module& module, const Function& kernel) {
  return Inliner(module, kernel).finish();
}

}  // namespace pitchwise::ptx
