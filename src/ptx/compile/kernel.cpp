#include "ptx/compile/kernel.hpp"

#include <cstddef>

#include "ptx/compile/function.hpp"
#include "ptx/compile/linkage.hpp"
#include "ptx/compile/purposes.hpp"

namespace pitchwise::ptx {
namespace {

// The loop over a block's threads for one stretch.
struct ThreadLoop {
  std::uint32_t state;
  /// As Stretch::apart.
  bool is_apart;
  /// Whether threads may end it in different states.
  bool may_part;
  bool logs;

  [[nodiscard]] std::string name() const {
    return fmt::format("{}{}", is_apart ? "apart" : "loop", state);
  }
};

// The instruction that a loop goes on with.
Index resumes_at(const Function& kernel, const Site& site) {
  if (site.instruction == nullptr) return 0;
  const auto node = static_cast<Index>(site.instruction - kernel.body.data());
  return site.request == Request::cut ? node : node + 1;
}

// Described so that loads from them can leave loops and conditions.
std::string launch_parameters(const Setting& setting) {
  return fmt::format(
      "ptr noalias align {} dereferenceable({}) %info, ptr noalias dereferenceable({}) %params",
      alignof(BlockInfo), sizeof(BlockInfo), std::max<std::size_t>(setting.parameter_bytes, 1));
}

// A pointer that names no function is a fault, and never a jump.
void write_indirect(Ir& ir, const Setting& setting, const KernelPlan& plan) {
  ir.line("define internal i32 @indirect({}, i64 %frame, i64 %target, i32 %site) nounwind {{",
          context_parameters);
  std::vector<Value> arguments = given::context();
  arguments.push_back(given::frame());
  for (const Index index : plan.order) {
    if (!setting.module.functions[index].address_is_taken) continue;
    ir.when(ir.compare("eq", {"i64", "%target"}, pointer_to(index)), [&] {
      ir.line("ret {}", ir.call("i32", given::function(index), arguments).typed());
      ir.reopen();
    });
  }
  emit_stop(ir, Cause::invalid_call, {"i32", "%site"});
  ir.line("unreachable\n}}");
}

void write_thread(Ir& ir, const Setting& setting, Index kernel) {
  ir.line("define i32 @thread({}, i32 %x, i32 %y, i32 %z, i32 %thread) nounwind {{",
          launch_parameters(setting));
  std::vector<Value> arguments = given::context();
  arguments.push_back(constant(64, 0));
  ir.line("ret {}\n}}", ir.call("i32", given::function(kernel), arguments).typed());
}

constexpr std::string_view independent = ", !llvm.access.group !0";

// With its state a constant, only one stretch of the kernel is inlined.
void write_turn(Ir& ir, Index kernel, std::size_t uniform_words, const ThreadLoop& loop) {
  const auto store = [&](const Value& value, const Value& pointer) {
    ir.line("store {}, {}{}", value.typed(), pointer.typed(), independent);
  };
  const auto copy_words = [&](const char* to, const char* from) {
    for (std::size_t word = 1; word < uniform_words; ++word) {
      const Value source = ir.offset(given::pointer(from), 8 * word);
      store(ir.emit("i64", "load i64, {}{}", source.typed(), independent),
            ir.offset(given::pointer(to), 8 * word));
    }
  };
  const auto run = [&] {
    std::vector<Value> arguments = given::context();
    arguments.insert(
        arguments.end(),
        {constant(64, 0), given::pointer("%saves"), given::pointer("%words"),
         given::pointer("%rounds"), constant(32, loop.state),
         constant(32, loop.is_apart ? loop.state + 1 : first_cut), constant(1, loop.logs ? 1 : 0)});
    copy_words("%words", "%before");
    Value state = ir.call("i32", given::function(kernel), arguments, independent);
    // Every thread stores the same, with no condition for the vectoriser to mask.
    copy_words("%after", "%words");
    return state;
  };
  if (!loop.is_apart && !loop.may_part)
    return store(ir.resize(run(), 64), given::pointer("%after"));
  const Value own_state =
      ir.emit("ptr", "getelementptr i32, ptr %saves, {}", ir.resize(given::thread(), 64).typed());
  if (loop.is_apart) {
    const Value state = ir.emit("i32", "load i32, {}{}", own_state.typed(), independent);
    return ir.when(ir.compare("eq", state, loop.state), [&] { store(run(), own_state); });
  }
  const Value state = run();
  store(state, own_state);
  for (const auto& [operation, bits] : {std::pair{"and", "%in_all"}, {"or", "%in_any"}}) {
    ir.store(ir.op(operation, state, ir.load("i32", given::pointer(bits))), given::pointer(bits));
  }
}

// Between suspensions threads may run in any order, which the metadata tells the vectoriser.
void write_loop(Ir& ir, const Setting& setting, const CompiledKernel& compiled, Index kernel,
                const ThreadLoop& loop) {
  const auto words = [](std::size_t count) {
    return fmt::format("ptr noalias align 8 dereferenceable({})",
                       std::max<std::size_t>(8 * count, 1));
  };
  ir.line(
      "define void @{}({}, ptr noalias %saves, {} %before, ptr noalias %after, {} %rounds) "
      "nounwind {{",
      loop.name(), launch_parameters(setting), words(compiled.uniform_words), words(compiled.cuts));
  ir.start("entry");
  ir.line("%words = alloca [{} x i64]", compiled.uniform_words);
  // The bits of the states that threads end in.
  ir.line("%in_all = alloca i32\nstore i32 -1, ptr %in_all");
  ir.line("%in_any = alloca i32\nstore i32 0, ptr %in_any");
  const auto extent = [&](std::size_t axis) {
    if (setting.block) return constant(32, (*setting.block)[axis]);
    return given::info(ir, "i32", offsetof(BlockInfo, block) + (axis * sizeof(std::uint32_t)));
  };
  const std::array extents{extent(0), extent(1), extent(2)};
  for (std::string before = "entry"; const char axis : {'z', 'y', 'x'}) {
    ir.line("br label %along_{0}\nalong_{0}:", axis);
    ir.line("%{0} = phi i32 [0, %{1}], [%next_{0}, %end_{0}]", axis, before);
    before = fmt::format("along_{}", axis);
  }
  const Value row =
      ir.op("add nuw nsw", ir.op("mul nuw nsw", extents[1], {"i32", "%z"}), {"i32", "%y"});
  ir.line("%thread = add nuw nsw {}, %x", ir.op("mul nuw nsw", row, extents[0]).typed());
  write_turn(ir, kernel, compiled.uniform_words, loop);
  ir.jump("end_x");
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const char name = "xyz"[axis];
    ir.line("end_{0}:\n%next_{0} = add nuw nsw i32 %{0}, 1", name);
    const Value more = ir.compare("ult", {"i32", fmt::format("%next_{}", name)}, extents.at(axis));
    ir.line("br {}, label %along_{}, label %end_{}, !llvm.loop !{}", more.typed(), name,
            "yz_"[axis], axis + 1);
  }
  ir.start("end__");
  if (loop.is_apart) {
    ir.store(constant(64, parted), given::pointer("%after"));
  } else if (loop.may_part) {
    const Value state = ir.load("i32", given::pointer("%in_all"));
    const Value agree = ir.compare("eq", state, ir.load("i32", given::pointer("%in_any")));
    ir.store(ir.resize(ir.select(agree, state, constant(32, parted)), 64),
             given::pointer("%after"));
  }
  ir.line("ret void\n}}");
}

// A short loop that is unrolled early is never vectorised.
constexpr std::string_view loop_metadata = R"(
!0 = distinct !{}
!1 = distinct !{!1, !4, !5}
!2 = distinct !{!2, !4, !5}
!3 = distinct !{!3, !4, !5}
!4 = !{!"llvm.loop.parallel_accesses", !0}
!5 = !{!"llvm.loop.unroll.disable"})";

std::vector<ThreadLoop> plan_loops(const FunctionPlan& kernel, const Setting& setting,
                                   std::span<const std::uint32_t> states,
                                   std::vector<Stretch>& stretches) {
  std::vector<ThreadLoop> loops;
  stretches.resize(setting.sites.size());
  for (const std::uint32_t state : states) {
    const Site& site = setting.sites[state];
    const Index first = resumes_at(kernel.flow.function, site);
    if (setting.watches) stretches[state].logged = plan_logging(kernel, first, setting.accesses);
    loops.push_back(
        {state, false, kernel.cuts.may_part.contains(first), stretches[state].logged.has_value()});
    if (site.request == Request::cut && kernel.cuts.all[state - first_cut].is_divergent) {
      loops.push_back({state, true, true, false});
    }
  }
  return loops;
}

}  // namespace

CompiledKernel::CompiledKernel(const Module& of_module, std::size_t kernel,
                               std::span<const std::uintptr_t> addresses, const Variant& wanted)
    : module(of_module), info(module.info.kernels[kernel]), variant(wanted) {
  const KernelPlan plan(module, module.kernels[kernel], wanted.mode, wanted.block);
  inlined_ = plan.inlined;
  const bool in_loops = plan.mode == Mode::loops;
  if (!in_loops) variant = {.mode = plan.mode, .watched = wanted.watched};
  SharedLayout shared = shared_layout(module, functions_of(module, plan.kernel));
  dynamic_shared_offset = shared.dynamic_offset;
  Setting setting{.module = module,
                  .addresses = addresses,
                  .shared_offsets = std::move(shared.offsets),
                  .static_shared_bytes = shared.static_bytes,
                  .parameter_bytes = info.parameter_bytes,
                  .block = variant.block,
                  .notes_accesses = !in_loops,
                  .probes = plan.mode == Mode::probing,
                  .watches = wanted.watched};
  Ir ir;
  const FunctionNeeds needs = write_function(ir, setting, plan, plan.kernel);
  may_recurse = plan.may_recurse;
  // As much as a GPU can be asked for. Pages that are not reached cost nothing.
  stack_bytes = needs.stack_bytes + (may_recurse ? base::max_local_bytes : 0);
  for (const Index index : std::span(plan.order).subspan(1)) {
    stack_bytes += write_function(ir, setting, plan, index).stack_bytes;
  }
  stack_bytes = round_up(stack_bytes, module.frame_alignment);
  ir.line("@stack_bytes = private constant i64 {}", stack_bytes);
  write_indirect(ir, setting, plan);
  std::vector<ThreadLoop> loops;
  if (in_loops) {
    const FunctionPlan& own = plan.functions.at(plan.kernel);
    cuts = own.cuts.all.size();
    saves_bytes = needs.saves_bytes;
    uniform_words = needs.uniform_words;
    loops = plan_loops(own, setting, needs.states, stretches);
    for (const ThreadLoop& loop : loops) write_loop(ir, setting, *this, plan.kernel, loop);
    ir.line("{}", loop_metadata);
  } else {
    write_thread(ir, setting, plan.kernel);
  }

  code_ = std::make_unique<MachineCode>(std::move(ir).finish());
  sites = std::move(setting.sites);
  accesses = std::move(setting.accesses);
  find_purposes(plan, accesses);
  if (!in_loops) thread = reinterpret_cast<ThreadCode>(code_->address_of("thread"));
  for (const ThreadLoop& loop : loops) {
    Stretch& stretch = stretches[loop.state];
    (loop.is_apart ? stretch.apart : stretch.together) =
        reinterpret_cast<LoopCode>(code_->address_of(loop.name()));
  }
}

}  // namespace pitchwise::ptx
