#include "ptx/compile/kernel.hpp"

#include <cstddef>

#include "ptx/compile/function.hpp"
#include "ptx/compile/linkage.hpp"
#include "ptx/compile/matrix_products.hpp"
#include "ptx/compile/watch_planner.hpp"
#include "ptx/lower/instrumentation.hpp"

namespace pitchwise::ptx {
namespace {

// The loop over a block's threads for one parallel region.
struct ThreadLoop {
  std::uint32_t state;
  /// Whether this is ParallelRegion::diverged.
  bool is_diverged;
  /// Whether threads may end it in different states.
  bool may_diverge;
  bool logs;

  [[nodiscard]] std::string name() const {
    return fmt::format("{}{}", is_diverged ? "apart" : "loop", state);
  }
};

// The instruction that a loop goes on with.
Index resumes_at(const Function& kernel, const Site& site) {
  if (site.instruction == nullptr) return 0;
  const auto node = static_cast<Index>(site.instruction - kernel.body.data());
  return site.request == Request::fission ? node : node + 1;
}

// The attributes let LLVM hoist loads from these pointers out of loops and conditions.
std::string launch_parameters(const CodegenState& codegen) {
  return fmt::format(
      "ptr noalias align {} dereferenceable({}) %info, ptr noalias dereferenceable({}) %params",
      alignof(BlockInfo), sizeof(BlockInfo), std::max<std::size_t>(codegen.parameter_bytes, 1));
}

// A pointer that names no function is a fault, and never a jump.
void write_indirect(Ir& ir, const CodegenState& codegen, const KernelPlan& plan) {
  ir.line("define internal i32 @indirect({}, i64 %frame, i64 %target, i32 %site) nounwind {{",
          common_parameters);
  std::vector<Value> arguments = predefined::common_arguments();
  arguments.push_back(predefined::frame());
  for (const Index index : plan.order) {
    if (!codegen.module.functions[index].address_is_taken) continue;
    ir.when(ir.compare("eq", {"i64", "%target"}, pointer_to(index)), [&] {
      ir.line("ret {}", ir.call("i32", predefined::function(index), arguments).typed());
      ir.reopen();
    });
  }
  emit_stop(ir, Cause::invalid_call, {"i32", "%site"});
  ir.line("unreachable\n}}");
}

void write_thread(Ir& ir, const CodegenState& codegen, Index kernel) {
  ir.line("define i32 @thread({}, i32 %x, i32 %y, i32 %z, i32 %thread) nounwind {{",
          launch_parameters(codegen));
  std::vector<Value> arguments = predefined::common_arguments();
  arguments.push_back(constant(64, 0));
  ir.line("ret {}\n}}", ir.call("i32", predefined::function(kernel), arguments).typed());
}

constexpr std::string_view independent = ", !llvm.access.group !0";

// With its state a constant, only one region of the kernel is inlined.
void write_loop_body(Ir& ir, Index kernel, std::size_t uniform_words, const ThreadLoop& loop) {
  const auto store = [&](const Value& value, const Value& pointer) {
    ir.line("store {}, {}{}", value.typed(), pointer.typed(), independent);
  };
  const auto copy_words = [&](const char* to, const char* from) {
    for (std::size_t word = 1; word < uniform_words; ++word) {
      const Value source = ir.offset(predefined::pointer(from), 8 * word);
      store(ir.emit("i64", "load i64, {}{}", source.typed(), independent),
            ir.offset(predefined::pointer(to), 8 * word));
    }
  };
  const auto run = [&] {
    std::vector<Value> arguments = predefined::common_arguments();
    arguments.insert(arguments.end(),
                     {constant(64, 0), predefined::pointer("%saves"), predefined::pointer("%words"),
                      predefined::pointer("%rounds"), constant(32, loop.state),
                      constant(32, loop.is_diverged ? loop.state + 1 : first_fission_point),
                      constant(1, loop.logs ? 1 : 0), predefined::pointer("%unwritten")});
    if (loop.logs) store(constant(32, 0), predefined::pointer("%unwritten"));
    copy_words("%words", "%before");
    Value state = ir.call("i32", predefined::function(kernel), arguments, independent);
    // Here, where all ways meet, so that LLVM does not move the checks under the conditions of
    // each.
    if (loop.logs)
      ir.call(
          "void", "@end_region",
          {predefined::pointer("%info"), predefined::thread(), predefined::pointer("%unwritten")},
          independent);
    // Every thread stores the same, with no condition for the vectoriser to mask.
    copy_words("%after", "%words");
    return state;
  };
  if (!loop.is_diverged && !loop.may_diverge)
    return store(ir.resize(run(), 64), predefined::pointer("%after"));
  const Value cell = ir.emit("ptr", "getelementptr i32, ptr %saves, {}",
                             ir.resize(predefined::thread(), 64).typed());
  if (loop.is_diverged) {
    const Value state = ir.emit("i32", "load i32, {}{}", cell.typed(), independent);
    return ir.when(ir.compare("eq", state, loop.state), [&] { store(run(), cell); });
  }
  const Value state = run();
  store(state, cell);
  for (const auto& [operation, bits] : {std::pair{"and", "%in_all"}, {"or", "%in_any"}}) {
    ir.store(ir.op(operation, state, ir.load("i32", predefined::pointer(bits))),
             predefined::pointer(bits));
  }
}

// Between suspensions threads may run in any order, which the metadata tells the vectoriser.
void write_loop(Ir& ir, const CodegenState& codegen, const CompiledKernel& compiled, Index kernel,
                const ThreadLoop& loop) {
  const auto words = [](std::size_t count) {
    return fmt::format("ptr noalias align 8 dereferenceable({})",
                       std::max<std::size_t>(8 * count, 1));
  };
  ir.line(
      "define void @{}({}, ptr noalias %saves, {} %before, ptr noalias %after, {} %rounds) "
      "nounwind {{",
      loop.name(), launch_parameters(codegen), words(compiled.uniform_words),
      words(compiled.fission_points));
  ir.start("entry");
  ir.line("%unwritten = alloca i32\n%words = alloca [{} x i64]", compiled.uniform_words);
  // The AND and the OR of the states that threads end in. They are equal if all threads agree.
  ir.line("%in_all = alloca i32\nstore i32 -1, ptr %in_all");
  ir.line("%in_any = alloca i32\nstore i32 0, ptr %in_any");
  const auto extent = [&](std::size_t axis) {
    if (codegen.block) return constant(32, (*codegen.block)[axis]);
    return predefined::info(ir, "i32", offsetof(BlockInfo, block) + (axis * sizeof(std::uint32_t)));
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
  write_loop_body(ir, kernel, compiled.uniform_words, loop);
  ir.jump("end_x");
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const char name = "xyz"[axis];
    ir.line("end_{0}:\n%next_{0} = add nuw nsw i32 %{0}, 1", name);
    const Value more = ir.compare("ult", {"i32", fmt::format("%next_{}", name)}, extents.at(axis));
    ir.line("br {}, label %along_{}, label %end_{}, !llvm.loop !{}", more.typed(), name,
            "yz_"[axis], axis + 1);
  }
  ir.start("end__");
  if (loop.is_diverged) {
    ir.store(constant(64, diverged_state), predefined::pointer("%after"));
  } else if (loop.may_diverge) {
    const Value state = ir.load("i32", predefined::pointer("%in_all"));
    const Value agree = ir.compare("eq", state, ir.load("i32", predefined::pointer("%in_any")));
    ir.store(ir.resize(ir.select(agree, state, constant(32, diverged_state)), 64),
             predefined::pointer("%after"));
  }
  ir.line("ret void\n}}");
}

Value call_in_state(Ir& ir, Index kernel, const Value& state, std::uint32_t first_stop,
                    std::string_view attributes) {
  const Value unused = predefined::pointer("null");
  std::vector<Value> arguments = predefined::common_arguments();
  arguments.insert(arguments.end(), {constant(64, 0), predefined::pointer("%saves"), unused, unused,
                                     state, constant(32, first_stop), constant(1, 0), unused});
  return ir.call("i32", predefined::function(kernel), arguments, attributes);
}

Value own_state(Ir& ir) {
  return ir.emit("ptr", "getelementptr i32, ptr %states, {}",
                 ir.resize(predefined::thread(), 64).typed());
}

void write_lane(Ir& ir, const CodegenState& codegen, Index kernel) {
  ir.line(
      "define i32 @lane({}, ptr noalias %saves, ptr noalias %states, i32 %x, i32 %y, i32 %z, i32 "
      "%thread) nounwind {{",
      launch_parameters(codegen));
  const Value state = call_in_state(ir, kernel, ir.load("i32", own_state(ir)), UINT32_MAX, "");
  ir.store(state, own_state(ir));
  ir.line("ret {}\n}}", state.typed());
}

void write_warp(Ir& ir, const CodegenState& codegen, Index kernel, std::uint32_t state) {
  ir.line(
      "define i32 @warp{}({}, ptr noalias %saves, ptr noalias %states, i32 %first_x, i32 %y, i32 "
      "%z, i32 %first) nounwind {{",
      state, launch_parameters(codegen));
  ir.line("entry:\nbr label %along\nalong:");
  ir.line("%lane = phi i32 [0, %entry], [%next, %along]");
  ir.line(
      "%all_before = phi i32 [-1, %entry], [%in_all, %along]\n%any_before = phi i32 [0, %entry], "
      "[%in_any, %along]");
  // The masks change nothing, but tell LLVM that indices are small.
  constexpr std::uint32_t whole_warps = base::max_block_threads - base::warp_size;
  ir.line("%x = add nuw nsw {}, %lane", ir.op("and", {"i32", "%first_x"}, whole_warps).typed());
  ir.line("%thread = add nuw nsw {}, %lane", ir.op("and", {"i32", "%first"}, whole_warps).typed());
  const Value next =
      call_in_state(ir, kernel, constant(32, state), first_fission_point, independent);
  ir.line("store {}, {}{}", next.typed(), own_state(ir).typed(), independent);
  ir.line("%in_all = and {0}, %all_before\n%in_any = or {0}, %any_before", next.typed());
  ir.line("%next = add nuw nsw i32 %lane, 1");
  ir.line("br {}, label %along, label %end, !llvm.loop !1\nend:",
          ir.compare("ult", {"i32", "%next"}, base::warp_size).typed());
  const Value common{"i32", "%in_all"};
  ir.line("ret {}\n}}", ir.select(ir.compare("eq", common, {"i32", "%in_any"}), common,
                                  constant(32, diverged_state))
                            .typed());
}

// A short loop that is unrolled early is never vectorised.
constexpr std::string_view loop_metadata = R"(
!0 = distinct !{}
!1 = distinct !{!1, !4, !5}
!2 = distinct !{!2, !4, !5}
!3 = distinct !{!3, !4, !5}
!4 = !{!"llvm.loop.parallel_accesses", !0}
!5 = !{!"llvm.loop.unroll.disable"})";

std::vector<ThreadLoop> plan_loops(const FunctionPlan& kernel, const CodegenState& codegen,
                                   std::span<const std::uint32_t> states,
                                   std::vector<ParallelRegion>& regions) {
  std::vector<ThreadLoop> loops;
  regions.resize(codegen.sites.size());
  for (const std::uint32_t state : states) {
    const Site& site = codegen.sites[state];
    const Index first = resumes_at(kernel.flow.function, site);
    if (codegen.watch != nullptr)
      regions[state].logged = plan_logging(kernel, first, *codegen.watch);
    loops.push_back({state, false, kernel.fission.may_diverge.contains(first),
                     regions[state].logged.has_value()});
    if (site.request == Request::fission &&
        kernel.fission.points[state - first_fission_point].is_divergent) {
      loops.push_back({state, true, true, false});
    }
  }
  return loops;
}

}  // namespace

CompiledKernel::CompiledKernel(const Module& of_module, std::size_t kernel,
                               std::span<const std::uintptr_t> addresses, const Variant& wanted)
    : module(of_module), info(module.info.kernels[kernel]), variant(wanted) {
  const KernelPlan plan(module, module.kernels[kernel], wanted.mode, wanted.block,
                        wanted.watching == Watching::nothing);
  inlined_ = plan.inlined;
  const bool in_loops = plan.mode == Mode::loops;
  variant.mode = plan.mode;
  // Code that runs thread by thread serves all blocks, but another block may suit warps.
  if (!plan.has_regions() && !plan.lacks_whole_warps) variant.block.reset();
  SharedLayout shared = shared_layout(module, functions_of(module, plan.kernel));
  dynamic_shared_offset = shared.dynamic_offset;
  CodegenState codegen{.module = module,
                       .addresses = addresses,
                       .shared_offsets = std::move(shared.offsets),
                       .static_shared_bytes = shared.static_bytes,
                       .parameter_bytes = info.parameter_bytes,
                       .block = variant.block,
                       .notes_accesses = !plan.has_regions(),
                       .probes = plan.mode == Mode::probing};
  if (wanted.watching != Watching::nothing) {
    watch = plan_watch(plan, codegen, wanted.watching == Watching::races);
    codegen.watch = &watch;
  }
  Ir ir;
  const FunctionNeeds needs = write_function(ir, codegen, plan, plan.kernel);
  stack_may_grow = plan.stack_may_grow;
  // As much as a GPU can be asked for. Pages that are not reached cost nothing.
  stack_bytes = needs.stack_bytes + (stack_may_grow ? base::max_local_bytes : 0);
  for (const Index index : std::span(plan.order).subspan(1)) {
    stack_bytes += write_function(ir, codegen, plan, index).stack_bytes;
  }
  stack_bytes = round_up(stack_bytes, module.frame_alignment);
  ir.line("@stack_bytes = private constant i64 {}", stack_bytes);
  write_indirect(ir, codegen, plan);
  std::vector<ThreadLoop> loops;
  if (in_loops) {
    const FunctionPlan& own = plan.functions.at(plan.kernel);
    fission_points = own.fission.points.size();
    spill_bytes = needs.spill_bytes;
    uniform_words = needs.uniform_words;
    loops = plan_loops(own, codegen, needs.states, regions);
    for (const ThreadLoop& loop : loops) write_loop(ir, codegen, *this, plan.kernel, loop);
    if (codegen.watch != nullptr) write_end_of_region(ir, codegen);
  } else if (plan.mode == Mode::warps) {
    spill_bytes = needs.spill_bytes;
    write_lane(ir, codegen, plan.kernel);
    for (const std::uint32_t state : needs.states) write_warp(ir, codegen, plan.kernel, state);
  } else {
    write_thread(ir, codegen, plan.kernel);
  }
  write_products(ir, codegen.sites);
  if (plan.has_regions()) ir.line("{}", loop_metadata);

  code_ = std::make_unique<MachineCode>(std::move(ir).finish());
  sites = std::move(codegen.sites);
  for (Site& site : sites) {
    if (const std::string name = product_name(site); !name.empty())
      site.multiply = reinterpret_cast<decltype(site.multiply)>(code_->address_of(name));
  }

  if (!plan.has_regions()) thread = reinterpret_cast<ThreadCode>(code_->address_of("thread"));
  if (plan.mode == Mode::warps) {
    lane = reinterpret_cast<WarpCode>(code_->address_of("lane"));
    regions.resize(sites.size());
    for (const std::uint32_t state : needs.states)
      regions[state].warp =
          reinterpret_cast<WarpCode>(code_->address_of(fmt::format("warp{}", state)));
  }
  for (const ThreadLoop& loop : loops) {
    ParallelRegion& region = regions[loop.state];
    (loop.is_diverged ? region.diverged : region.converged) =
        reinterpret_cast<LoopCode>(code_->address_of(loop.name()));
  }
}

}  // namespace pitchwise::ptx
