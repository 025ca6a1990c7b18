// Registers are allocas, which LLVM promotes to SSA values. At a suspension the live registers that
// have changed are spilled, except those that are cheap to rematerialise. In thread loops,
// rematerialising also lets the vectoriser see addresses as functions of the thread's index.
#include "ptx/compile/function.hpp"

#include <algorithm>
#include <cstddef>

#include "ptx/compile/logging.hpp"
#include "ptx/compile/slot_sharing.hpp"
#include "ptx/lower/instrumentation.hpp"
#include "ptx/lower/opcodes.hpp"

namespace pitchwise::ptx {
namespace {

class FunctionWriter {
 public:
  FunctionWriter(Ir& ir, CodegenState& codegen, const KernelPlan& plan, Index index)
      : ir_(ir),
        codegen_(codegen),
        plan_(plan),
        index_(index),
        own_(plan.functions.at(index)),
        function_(own_.flow.function),
        in_loops_(plan.has_regions() && function_.is_kernel),
        defining_slices_(own_.flow.defining_slices(in_loops_ ? 64 : 3)) {
    std::vector<bool> resumes = own_.yields;
    for (const FissionPoint& point : own_.fission.points) {
      resumes[point.node] = true;
      codegen_.add_site({.request = Request::fission, .instruction = &function_.body[point.node]});
      rematerialised_.insert(point.remat.registers.begin(), point.remat.registers.end());
    }
    std::vector<bool> may_suspend = resumes;
    std::vector<bool> must_suspend = resumes;
    for (Index node = 0; node < own_.flow.size(); ++node) {
      if (!own_.suspends[node]) continue;
      resumes[node + 1] = may_suspend[node] = true;
      const bool requests = own_.flow.traits[node].site.request != Request::none;
      if (requests && !function_.body[node].guard) must_suspend[node] = true;
    }
    live_ = own_.flow.live_before(resumes);
    changed_ = own_.flow.changed_before(may_suspend, must_suspend);
    lay_out();
  }

  FunctionNeeds write() && {
    begin();
    std::vector<bool> is_target(own_.flow.size());
    for (const Index target : function_.labels) is_target[target] = true;
    for (Index node = 0; node < own_.flow.size(); ++node) {
      if (is_target[node]) {
        ir_.jump(predefined::label(node));
        ir_.start(predefined::label(node));
      }
      instruction(node);
    }
    ir_.line("unreachable");
    end();
    return std::move(needs_);
  }

 private:
  [[nodiscard]] bool takes_uniform_word(Index reg) const {
    return in_loops_ && !plan_.varying[reg] && function_.registers[reg].width <= 64;
  }
  // Narrow registers are spilled as 32 bits, which vectorises better.
  [[nodiscard]] std::string saved_type(Index reg) const {
    return function_.registers[reg].width < 32 ? "i32" : ir_type(function_.registers[reg]);
  }
  [[nodiscard]] std::size_t saved_bytes(Index reg) const {
    return Value(saved_type(reg), "").width() / 8;
  }

  void lay_out() {
    // In thread loops each spilled register has a column, with one cell for each thread.
    const std::size_t rows = column_cells(codegen_.block);
    if (!own_.fission.may_diverge.empty()) needs_.spill_bytes = rows * sizeof(diverged_state);
    frame_bytes_ = function_.frame_bytes;
    std::set<Index> uniforms;
    for (const std::vector<Index>& live : live_) {
      for (const Index reg : live) {
        if (!defining_slices_[reg].empty() || slots_.contains(reg)) continue;
        if (takes_uniform_word(reg)) {
          uniforms.insert(reg);
        } else if (in_loops_) {
          slots_[reg] =
              std::exchange(needs_.spill_bytes, needs_.spill_bytes + (rows * saved_bytes(reg)));
        } else {
          slots_[reg] = round_up(frame_bytes_, saved_bytes(reg));
          frame_bytes_ = slots_[reg] + saved_bytes(reg);
        }
      }
    }
    // Every region copies all uniform words, so registers share them where they can. Word 0 holds
    // the state.
    words_ = share_slots(own_.flow, uniforms);
    for (auto& [reg, word] : words_) {
      word += 1;
      needs_.uniform_words = std::max(needs_.uniform_words, word + 1);
    }
    frame_bytes_ = round_up(frame_bytes_, codegen_.module.frame_alignment);
    needs_.stack_bytes = frame_bytes_;
    for (const InstructionTraits& traits : own_.flow.traits) {
      needs_.stack_bytes = std::max(needs_.stack_bytes, frame_bytes_ + traits.outgoing_bytes);
    }
  }

  Value word_of(Index reg) { return ir_.offset(predefined::pointer("%words"), 8 * words_.at(reg)); }

  Value slot_of(Index reg) {
    if (!in_loops_) return ir_.offset(predefined::pointer("%here"), slots_.at(reg));
    const Value row = ir_.op("mul nuw nsw", ir_.resize(predefined::thread(), 64), saved_bytes(reg));
    return ir_.offset(ir_.offset(predefined::pointer("%saves"), slots_.at(reg)), row);
  }

  void save(Index reg, const Value& to) {
    const Value value = ir_.load(ir_type(function_.registers[reg]), predefined::reg(reg));
    ir_.store(ir_.cast("zext", value, saved_type(reg)), to);
  }

  void restore(Index reg, const Value& from) {
    const Value value = ir_.load(saved_type(reg), from);
    ir_.store(ir_.cast("trunc", value, ir_type(function_.registers[reg])), predefined::reg(reg));
  }

  // Each exit has its own `ret`. LLVM would have to prune a shared exit block again for every
  // region.
  void leave(const Value& code) { ir_.line("ret {}", code.typed()); }

  void save_all(Index node, const std::vector<Index>& registers) {
    for (const Index reg : registers) {
      const bool is_stale =
          rematerialised_.contains(reg) || std::ranges::binary_search(changed_[node], reg);
      if (slots_.contains(reg) && is_stale) save(reg, slot_of(reg));
    }
  }

  void restore_all(const std::vector<Index>& registers) {
    std::set<Index> definitions;
    for (const Index reg : registers) {
      if (slots_.contains(reg)) restore(reg, slot_of(reg));
      if (words_.contains(reg)) restore(reg, word_of(reg));
      definitions.insert(defining_slices_[reg].begin(), defining_slices_[reg].end());
    }
    for (const Index definition : definitions)
      lower(codegen_, function_, function_.body[definition], ir_);
  }

  void start_resuming(std::uint32_t state) {
    needs_.states.push_back(state);
    ir_.start(fmt::format("resume{}", state));
  }

  // In thread loops the return code is also the state to resume from. A resumable thread keeps its
  // state in the frame, since a caller returns its callee's code.
  void suspend(Index node, const std::vector<Index>& live, const Value& code) {
    const auto state =
        static_cast<std::uint32_t>(in_loops_ ? codegen_.sites.size() - 1 : needs_.states.size());
    save_all(node, live);
    if (!in_loops_) ir_.store(constant(32, state), predefined::pointer("%here"));
    leave(code);
    start_resuming(state);
    restore_all(live);
  }

  void advance_induction(const InductionVariable& induction) {
    const Type type = function_.registers[induction.reg];
    const auto read = [&](Index reg) { return ir_.load(ir_type(type), predefined::reg(reg)); };
    Value increment = constant(type.width, 0);
    for (const auto& [operand, negative] : induction.terms) {
      increment =
          ir_.op(negative ? "sub" : "add", increment,
                 operand->kind == Operand::Kind::reg ? read(operand->index)
                                                     : constant(type.width, operand->value));
    }
    const std::size_t offset = own_.fission.numbers.at(induction.header) * sizeof(std::uint64_t);
    const Value iterations = ir_.load("i64", ir_.offset(predefined::pointer("%rounds"), offset));
    const Value total_increment = ir_.op("mul", increment, ir_.resize(iterations, type.width));
    ir_.store(ir_.op("add", read(induction.reg), total_increment), predefined::reg(induction.reg));
  }

  // A thread spills at a fission point even if it does not stop there, since later points spill
  // only what has changed since.
  void write_fission_point(Index number) {
    const FissionPoint& point = own_.fission.points[number];
    const Value state = constant(32, first_fission_point + number);
    std::vector<Index> others;
    std::ranges::set_difference(live_[point.node], point.remat.registers,
                                std::back_inserter(others));
    save_all(point.node, others);
    const std::string onward = ir_.new_label();
    const std::string stop = ir_.new_label();
    ir_.branch(ir_.compare("ult", state, {"i32", "%first_stop"}), onward, stop);
    ir_.start(stop);
    leave(state);

    start_resuming(first_fission_point + number);
    for (const auto& [node, induction] : point.remat.moves) {
      if (induction) {
        advance_induction(*induction);
      } else {
        lower(codegen_, function_, function_.body[node], ir_);
      }
    }
    restore_all(others);
    ir_.jump(onward);
    ir_.start(onward);
  }

  // In thread loops the host counts the iterations of a loop that spans regions, unless a thread
  // that has diverged finishes it alone.
  void count_iteration(Index node) {
    const auto burn = [&] {
      burn_fuel(ir_, codegen_.add_site({.instruction = &function_.body[node]}));
    };
    if (!in_loops_ || loops_within_region(own_, node)) return burn();
    ir_.when(ir_.compare("ne", {"i32", "%first_stop"}, first_fission_point), burn);
  }

  void instruction(Index node) {
    const Instruction& instruction = function_.body[node];
    if (own_.fission.numbers.contains(node)) write_fission_point(own_.fission.numbers.at(node));
    if (own_.yields[node]) {
      suspend(node, live_[node],
              codegen_.add_site({.request = Request::yield, .instruction = &instruction}));
    }
    if (codegen_.watch != nullptr && own_.flow.jumps_back(node)) count_iteration(node);
    Exits exits{.suspend = {}, .leave = [&](const Value& code) { leave(code); }};
    exits.suspend = [&](const Value& code) {
      if (!own_.suspends[node]) {
        ir_.line("unreachable");
        return ir_.reopen();
      }
      std::vector<Index> live = live_[node + 1];
      for (const Index reg : own_.flow.traits[node].writes) std::erase(live, reg);
      suspend(node, live, code);
    };
    lower(codegen_, function_, instruction, ir_, exits);
    // A uniform word is stored at each write and not at suspensions, so that threads which stop at
    // different points still agree on all words.
    for (const Index reg : own_.flow.traits[node].writes) {
      if (!words_.contains(reg)) continue;
      const Value value = ir_.load(ir_type(function_.registers[reg]), predefined::reg(reg));
      ir_.store(ir_.resize(ir_.bits(value), 64), word_of(reg));
    }
  }

  void begin() {
    const char* const attribute = own_.may_be_inlined ? "" : "noinline";
    ir_.line("define internal i32 {}({}, i64 %frame{}) nounwind {} {{",
             predefined::function(index_), common_parameters,
             in_loops_ ? ", ptr %saves, ptr %words, ptr %rounds, i32 %state, "
                         "i32 %first_stop, i1 %logs, ptr %unwritten"
                       : "",
             function_.is_kernel ? "alwaysinline" : attribute);
    for (Index reg = 0; reg < function_.registers.size(); ++reg) {
      const std::string type = ir_type(function_.registers[reg]);
      ir_.line("{0} = alloca {1}\nstore {1} zeroinitializer, ptr {0}", predefined::reg(reg).text,
               type);
    }
    for (const auto& [name, offset] : {std::pair{"zero", offsetof(BlockInfo, zero)},
                                       {"shared", offsetof(BlockInfo, shared)},
                                       {"stacks", offsetof(BlockInfo, stacks)},
                                       {"exchange", offsetof(BlockInfo, exchange)}}) {
      ir_.line("%{} = load ptr, {}", name,
               ir_.offset(predefined::pointer("%info"), offset).typed());
    }

    if (!in_loops_) ir_.line("%logs = or i1 false, false\n%unwritten = alloca i32");
    ir_.line("%stack_bytes = load i64, ptr @stack_bytes");
    const Value own_stack =
        ir_.op("mul", ir_.resize(predefined::thread(), 64), {"i64", "%stack_bytes"});
    ir_.line("%stack = getelementptr i8, ptr %stacks, {}", own_stack.typed());
    if (codegen_.watch != nullptr) begin_watching(ir_, own_stack);
    ir_.line("%here = getelementptr i8, ptr %stack, i64 %frame");
    ir_.line("%callee_frame = add i64 %frame, {}", frame_bytes_);
    ir_.jump("dispatch");

    ir_.start("start");
    if (plan_.stack_may_grow) {
      if (function_.is_kernel) predefined::set_stack_limit(ir_, {"i64", "%stack_bytes"});
      const Value top = ir_.op("add", predefined::frame(), needs_.stack_bytes);
      const Value host_top = ir_.bits(ir_.call("ptr", "@llvm.frameaddress.p0", {constant(32, 0)}));
      const Value host_limit = predefined::info(ir_, "i64", offsetof(BlockInfo, host_stack_limit));
      const Value full = ir_.op("or", ir_.compare("ugt", top, predefined::stack_limit(ir_)),
                                ir_.compare("ult", host_top, host_limit));
      ir_.when(full, [&] {
        emit_stop(ir_, Cause::stack_overflow,
                  codegen_.add_site({.instruction = function_.body.data()}));
      });
    }
    if (codegen_.watch != nullptr) mark_frame(ir_, *codegen_.watch, function_);
    for (const Slot& slot : function_.parameters) {
      if (!slot.reg) continue;
      const Value value =
          ir_.load(ir_type(slot.type), ir_.offset(predefined::pointer("%here"), slot.offset));
      ir_.store(value, predefined::reg(*slot.reg));
    }
  }

  void end() {
    ir_.start("dispatch");
    std::string cases;
    for (const std::uint32_t state : std::span(needs_.states).subspan(1)) {
      cases += fmt::format("i32 {0}, label %resume{0} ", state);
    }
    const Value state =
        in_loops_ ? Value("i32", "%state") : ir_.load("i32", predefined::pointer("%here"));
    ir_.line("switch {}, label %start [{}]\n}}", state.typed(), cases);
  }

  Ir& ir_;
  CodegenState& codegen_;
  const KernelPlan& plan_;
  Index index_;
  const FunctionPlan& own_;
  const Function& function_;
  bool in_loops_;
  std::vector<std::vector<Index>> defining_slices_;
  std::vector<std::vector<Index>> live_;
  std::vector<std::vector<Index>> changed_;
  // Registers that some fission point rematerialises, and so does not spill.
  std::set<Index> rematerialised_;
  // Where each saved register goes: into the frame or the spill area, or else into a uniform word.
  std::map<Index, std::size_t> slots_;
  std::map<Index, std::size_t> words_;
  std::size_t frame_bytes_ = 0;
  FunctionNeeds needs_;
};

}  // namespace

FunctionNeeds write_function(Ir& ir, CodegenState& codegen, const KernelPlan& plan, Index index) {
  return FunctionWriter(ir, codegen, plan, index).write();
}

}  // namespace pitchwise::ptx
