// Branches, calls, and the ways to end.
#include "ptx/lower/lanes.hpp"
#include "ptx/lower/opcodes.hpp"

namespace pitchwise::ptx {
namespace {

std::string target_of(InstructionContext& ctx, const Operand& label) {
  if (label.kind != Operand::Kind::label) ctx.refuse(label.location, "a label is needed here");
  ctx.traits.targets.push_back(ctx.function.labels[label.index]);
  ctx.traits.falls_through = false;
  ctx.traits.pure = false;
  return predefined::label(ctx.traits.targets.back());
}

void branch(InstructionContext& ctx) {
  ctx.take("uni");
  ctx.expect_operands(1);
  ctx.ir.jump(target_of(ctx, ctx[0]));
  ctx.ir.reopen();
}

void branch_by_index(InstructionContext& ctx) {
  ctx.take_one("idx");
  ctx.take("uni");
  ctx.expect_operands(2);
  if (ctx[1].kind != Operand::Kind::list)
    ctx.refuse(ctx[1].location, "a .branchtargets is needed here");
  std::string cases;
  for (std::size_t i = 0; const Operand& label : ctx[1].items) {
    cases += fmt::format("i32 {}, label %{} ", i++, target_of(ctx, label));
  }
  const std::string beyond = ctx.ir.new_label();
  ctx.ir.line("switch {}, label %{} [{}]", ctx.read(0, u32).typed(), beyond, cases);
  ctx.ir.start(beyond);
  ctx.stop(Cause::invalid_call);
}

// ret and exit.
void finish(InstructionContext& ctx) {
  const bool returns = ctx.instruction.opcode == "ret";
  if (returns) ctx.take("uni");
  ctx.expect_operands(0);
  for (const Slot& slot : ctx.function.results) {
    if (!slot.reg) continue;
    const Value value = ctx.read_register(*slot.reg);
    ctx.ir.store(value, ctx.ir.offset(predefined::pointer("%here"), slot.offset));
  }
  ctx.traits.exits_function = true;
  ctx.traits.falls_through = false;
  ctx.leave(constant(32, returns && !ctx.function.is_kernel ? returned : exited));
}

// trap and brkpt, which has no debugger to go to.
void trap(InstructionContext& ctx) {
  ctx.expect_operands(0);
  ctx.traits.falls_through = false;
  ctx.stop(Cause::trap);
}

// call (results), target, (arguments), prototype
class Call {
 public:
  explicit Call(InstructionContext& ctx) : ctx_(ctx), ir_(ctx.ir) {
    ctx.take("uni");
    ctx.expect_operands(1, 4);
    std::size_t next = 0;
    const auto take = [&](Operand::Kind kind) {
      return next < ctx.operand_count() && ctx[next].kind == kind ? &ctx[next++] : nullptr;
    };
    const Operand* results = take(Operand::Kind::list);
    const Operand* named = take(Operand::Kind::function);
    target_ = named != nullptr ? named : take(Operand::Kind::reg);
    const Operand* arguments = take(Operand::Kind::list);
    if (named == nullptr && take(Operand::Kind::prototype) == nullptr)
      take(Operand::Kind::variable);
    if (target_ == nullptr || next != ctx.operand_count()) {
      ctx.refuse("expected (results), a declared function or a register, then (arguments)");
    }
    if (named != nullptr) callee_ = &ctx.codegen.module.functions[named->index];
    results_ = lay_out(results, callee_ != nullptr ? &callee_->results : nullptr, "results");
    arguments_ =
        lay_out(arguments, callee_ != nullptr ? &callee_->parameters : nullptr, "arguments");
    ctx.traits.outgoing_bytes = top_;
    if (callee_ == nullptr) check_unsized_targets();
  }

  void lower() {
    ctx_.traits.pure = false;
    ctx_.traits.is_varying = true;
    ctx_.traits.stays_scalar = true;
    for (const Passed& argument : arguments_) copy(argument, true);
    if (callee_ != nullptr && !callee_->is_defined) {
      call_service();
    } else {
      call_function();
    }
    for (const Passed& result : results_) copy(result, false);
  }

 private:
  struct Passed {
    const Operand& operand;
    Slot slot;
  };

  [[nodiscard]] Value in_callee_frame(std::size_t offset) const {
    return ir_.offset(predefined::pointer("%stack"),
                      ir_.op("add", predefined::callee_frame(), offset));
  }

  [[nodiscard]] Slot slot_for(const Operand& operand, const Slot* declared) const {
    if (operand.kind == Operand::Kind::variable) {
      const Variable& variable = ctx_.codegen.module.variables[operand.index];
      const bool in_frame = variable.storage == Variable::Storage::frame;
      if (variable.space != Space::param || !in_frame || operand.value != 0 ||
          !operand.items.empty()) {
        ctx_.refuse(operand.location,
                    fmt::format("{} is not a .param of this function's own", variable.name));
      }
      return {top_, variable.size, {}};
    }
    Type type = operand.kind == Operand::Kind::single ? f32 : Type{Type::Kind::bits, 64};
    if (operand.kind == Operand::Kind::reg) {
      type = ctx_.function.registers[operand.index];
    } else if (declared != nullptr) {
      type = declared->type;
    }
    return {top_, type.bytes(), type};
  }

  std::vector<Passed> lay_out(const Operand* list, const std::vector<Slot>* declared,
                              const char* what) {
    const std::size_t count = list != nullptr ? list->items.size() : 0;
    const bool omits_unsized =
        declared != nullptr && declared->size() == count + 1 && declared->back().is_unsized;
    if (declared != nullptr && declared->size() != count && !omits_unsized) {
      ctx_.refuse("{} has {} {}, but the call {}", callee_->name, declared->size(), what, count);
    }
    std::vector<Passed> passed;
    for (std::size_t i = 0; i < count; ++i) {
      const Slot* wanted = declared != nullptr ? &(*declared)[i] : nullptr;
      const Slot slot = slot_for(list->items[i], wanted);
      if (wanted != nullptr &&
          (wanted->is_unsized ? slot.size > wanted->size : slot.size != wanted->size)) {
        ctx_.refuse(list->items[i].location, fmt::format("this has {} bytes, where {} takes {}",
                                                         slot.size, callee_->name, wanted->size));
      }
      passed.push_back({list->items[i], slot});
      top_ += slot_bytes(slot.size);
      if (top_ > base::max_local_bytes)
        ctx_.refuse("its {} take more than {} bytes", what, base::max_local_bytes);
    }
    return passed;
  }

  // An indirect call may go to any function with as many parameters, so the argument must fit them
  // all.
  void check_unsized_targets() const {
    if (arguments_.empty() || arguments_.back().slot.size <= unsized_parameter_bytes) return;
    for (const Function& each : ctx_.codegen.module.functions) {
      if (each.parameters.size() != arguments_.size() || !each.parameters.back().is_unsized)
        continue;
      ctx_.refuse("its last argument has {} bytes, where {} takes {}", arguments_.back().slot.size,
                  each.name, unsized_parameter_bytes);
    }
  }

  void copy(const Passed& passed, bool to_callee) {
    const Value theirs = in_callee_frame(passed.slot.offset);
    const Type type = passed.slot.type;
    if (passed.operand.kind == Operand::Kind::variable) {
      const Value ours =
          ir_.offset(predefined::pointer("%stack"), ctx_.address_of_variable(passed.operand));
      ir_.call("void", "@llvm.memcpy.p0.p0.i64",
               {to_callee ? theirs : ours, to_callee ? ours : theirs,
                constant(64, passed.slot.size), constant(1, 0)});
    } else if (to_callee) {
      ir_.store(ctx_.read(passed.operand, type), theirs);
    } else {
      ctx_.write(passed.operand, type, ir_.load(ir_type(type), theirs));
    }
  }

  void call_service() {
    const auto has = [&](std::string_view name, std::size_t results, std::size_t arguments) {
      return callee_->name == name && results_.size() == results && arguments_.size() == arguments;
    };
    const auto argument = [&](std::size_t index, const char* type) {
      return ir_.load(type, in_callee_frame(arguments_[index].slot.offset));
    };
    if (has("vprintf", 1, 2) || has("vprintf", 0, 2)) {
      const Value count =
          ir_.call_host("i32", services::print, {argument(0, "ptr"), argument(1, "ptr")});
      if (!results_.empty()) ir_.store(count, in_callee_frame(results_[0].slot.offset));
    } else if (has("malloc", 1, 1)) {
      ctx_.traits.uses_heap = true;
      ir_.store(ir_.call_host("i64", services::allocate,
                              {predefined::pointer("%info"), argument(0, "i64")}),
                in_callee_frame(results_[0].slot.offset));
    } else if (has("free", 0, 1)) {
      ctx_.traits.uses_heap = true;
      // A probing run would free again what the first run has freed.
      if (ctx_.codegen.probes) return;
      ir_.call_host("void", services::deallocate,
                    {predefined::pointer("%info"), argument(0, "i64"), ctx_.fault_site(),
                     predefined::thread()});
    } else if (has("__assertfail", 0, 5)) {
      ctx_.traits.falls_through = false;
      ir_.call_host("void", services::fail_assertion,
                    {argument(0, "ptr"), argument(1, "ptr"), argument(2, "i32"), argument(3, "ptr"),
                     ctx_.fault_site(), predefined::thread()},
                    "cold noreturn");
    } else {
      ctx_.refuse(
          "{} has no body in this module or in one linked to it, and the software device does not "
          "supply it",
          callee_->name);
    }
  }

  // A callee that has suspended is called again to resume it. Its frame's header tells it where,
  // and for an indirect call also holds the target.
  void call_function() {
    if (callee_ != nullptr && callee_->is_kernel) ctx_.refuse("{} is a kernel", callee_->name);
    ir_.store(constant(32, returned), in_callee_frame(0));
    if (callee_ != nullptr) {
      ctx_.traits.callee = target_->index;
    } else {
      ctx_.traits.calls_indirectly = true;
      ir_.store(ctx_.read(*target_, u64), in_callee_frame(frame_target_offset));
    }
    const std::string again = ir_.new_label();
    ir_.jump(again);
    ir_.start(again);
    Values arguments = predefined::common_arguments();
    arguments.push_back(predefined::callee_frame());
    if (callee_ == nullptr) {
      arguments.push_back(ir_.load("i64", in_callee_frame(frame_target_offset)));
      arguments.push_back(ctx_.fault_site());
    }
    const Value code = ir_.call(
        "i32", callee_ != nullptr ? predefined::function(target_->index) : "@indirect", arguments);
    ir_.when(ir_.compare("eq", code, exited), [&] { ctx_.leave(code); });
    ir_.when(ir_.compare("ugt", code, exited), [&] {
      ctx_.suspend(code);
      ir_.jump(again);
      ir_.reopen();
    });
  }

  InstructionContext& ctx_;
  Ir& ir_;
  const Operand* target_ = nullptr;
  const Function* callee_ = nullptr;
  std::size_t top_ = frame_header_bytes;
  std::vector<Passed> results_;
  std::vector<Passed> arguments_;
};

void call(InstructionContext& ctx) { Call(ctx).lower(); }

}  // namespace

Opcodes control_opcodes() {
  static constexpr auto opcodes = std::to_array<Opcode>({
      {"bra", branch},
      {"brx", branch_by_index},
      {"call", call},
      {"ret", finish},
      {"exit", finish},
      {"trap", trap},
      {"brkpt", trap},
  });
  return opcodes;
}

}  // namespace pitchwise::ptx
