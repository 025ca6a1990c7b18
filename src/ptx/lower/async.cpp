// cp.async and mbarrier. A copy is made at once. Only the checker knows that it is still in flight.
#include <algorithm>

#include "ptx/lower/addresses.hpp"
#include "ptx/lower/expansion.hpp"
#include "ptx/lower/opcodes.hpp"

namespace pitchwise::ptx {
namespace {

// Compilers give a masked copy its size by `selp size, 16, 0, p`.
bool is_all_or_nothing(const Function& function, const Operand& size, std::uint64_t bytes) {
  const auto is_either = [&](const Operand& each) {
    return each.kind == Operand::Kind::integer && (each.value == 0 || each.value == bytes);
  };
  if (size.kind != Operand::Kind::reg) return is_either(size);
  const auto is_size = [&](const Operand& each) {
    return each.kind == Operand::Kind::reg && each.index == size.index;
  };
  bool is_selected = false;
  for (const Instruction& each : function.body) {
    if (each.operands.empty() ||
        (!is_size(each.operands[0]) && std::ranges::none_of(each.operands[0].items, is_size)))
      continue;
    is_selected = each.opcode == "selp" && each.operands.size() == 4 &&
                  is_either(each.operands[1]) && is_either(each.operands[2]);
    if (!is_selected) return false;
  }
  return is_selected && size.value == 0 &&
         std::ranges::none_of(function.parameters,
                              [&](const Slot& slot) { return slot.reg == size.index; });
}

// Adds the first `size` bytes at `source` to `words`, if those are fewer than `bytes`. Each bit of
// the size is one aligned load.
void load_part(Expansion& out, const Operand& source, const Operand& size, std::uint64_t bytes,
               const Operands& words) {
  for (std::uint64_t piece = bytes / 2; piece > 0; piece /= 2) {
    const auto bits = [&](std::uint64_t mask) {
      return out.compute(b32, "and.b32", {size, Expansion::number(mask)});
    };
    const Operand is_there = out.compute(pred, "setp.ne.u32", {bits(piece), Expansion::number(0)});
    const Operand offset = bits(bytes - (2 * piece));
    const Operand place = out.compute(b64, "mad.wide.u32", {offset, Expansion::number(1), source});
    const Operand value = out.compute(b64, "mov.b64", {Expansion::number(0)});
    out.emit(fmt::format("ld.global.u{}", 8 * piece), {value, Expansion::at(place)}, is_there);
    // A shift by 64 or more gives 0, and so does one that has wrapped below 0.
    for (std::uint64_t first_bit = 0; const Operand& word : words) {
      const Operand by = out.compute(
          b32, "mad.lo.s32", {offset, Expansion::number(8), Expansion::number(0 - first_bit)});
      out.emit("or.b64", {word, word, out.compute(b64, "shl.b64", {value, by})});
      first_bit += 64;
    }
  }
}

void expand_copy(Expansion& out) {
  InstructionContext& ctx = out.ctx;
  const bool skips_l1 = ctx.take_one("ca cg") == 1;
  if (ctx.take_space() != Space::shared || ctx.take_space() != Space::global)
    ctx.refuse("it copies only from global to shared memory");
  const std::size_t hints = take_cache_hints(ctx);
  ctx.expect_operands(3 + hints, 4 + hints);
  const std::uint64_t bytes = ctx[2].kind == Operand::Kind::integer ? ctx[2].value : 0;
  if (bytes != 16 && (skips_l1 || (bytes != 4 && bytes != 8)))
    ctx.refuse(ctx[2].location,
               fmt::format("its size must be the constant {}", skips_l1 ? "16" : "4, 8 or 16"));

  Space global = Space::global;
  const Operand source = out.pointer(ctx[1], global);
  Operands words;
  while (8 * words.size() < bytes)
    words.push_back(out.compute(b64, "mov.b64", {Expansion::number(0)}));
  std::optional<Operand> is_whole;
  if (ctx.operand_count() > 3 + hints) {
    const Operand& size = ctx[3];
    if (size.kind == Operand::Kind::integer && size.value > bytes)
      ctx.refuse(size.location, fmt::format("it cannot take {} of {} bytes", size.value, bytes));
    if (size.kind == Operand::Kind::reg && ctx.function.registers[size.index].is_predicate()) {
      is_whole = out.compute(pred, "not.pred", {size});
    } else {
      is_whole = out.compute(pred, "setp.eq.u32", {size, Expansion::number(bytes)});
      if (!is_all_or_nothing(ctx.function, size, bytes)) load_part(out, source, size, bytes, words);
    }
  }
  const std::string type = bytes == 16 ? "v2.b64" : fmt::format("b{}", 8 * bytes);
  out.emit("ld.global." + type, {Expansion::vector(words), Expansion::at(source)}, is_whole);
  out.emit(fmt::format("st.shared.{}.{}", async_modifier, type),
           {ctx[0], Expansion::vector(words)});
}

void tell_detector(InstructionContext& ctx, AsyncEvent event, const Value& operand,
                   const Value& condition = constant(1, 1)) {
  ctx.traits.tracks_copies = true;
  if (ctx.codegen.watch == nullptr || !ctx.codegen.watch->finds_races) return;
  ctx.ir.when(condition, [&] {
    ctx.ir.call_host("void", services::record_async,
                     {predefined::pointer("%info"), constant(32, static_cast<unsigned>(event)),
                      operand, predefined::thread()});
  });
}

// Its operands are an AsyncEvent, and that event's.
void copy_groups(InstructionContext& ctx) {
  ctx.traits.pure = false;
  tell_detector(ctx, static_cast<AsyncEvent>(ctx[0].value), ctx.read(1, u64));
}

// From the lowest bit on, an mbarrier holds its pending count, its expected count, and its phase.
constexpr unsigned arrival_bits = 20;
constexpr std::uint64_t arrival_mask = (1U << arrival_bits) - 1;
constexpr unsigned phase_bit = 63;

class MemoryBarrier {
 public:
  explicit MemoryBarrier(InstructionContext& ctx)
      : ctx_(ctx), ir_(ctx.ir), space_(ctx.take_space()) {
    if (space_ != Space::shared && space_ != Space::generic)
      ctx.refuse("it works only on shared memory");
    ctx.take_type("b64");
  }

  // An invalid one expects nothing, so it never completes.
  void initialise(bool is_valid) {
    ctx_.expect_operands(is_valid ? 2 : 1);
    const Value count = is_valid ? count_at(1) : constant(64, 0);
    const Value state = ir_.op("or", count, ir_.op("shl", count, arrival_bits));
    store(state,
          pointer_for(ctx_, ctx_[0], space_, {base::Use::write, 8, 8, false, {}}, {&state, 1}));
  }

  void arrive(bool drops) {
    const Semantics semantics = semantics_of("release", Order::release);
    const bool has_count = ctx_.take("noComplete");
    ctx_.expect_operands(has_count ? 3 : 2, 3);
    const Value count = ctx_.operand_count() == 3 ? count_at(2) : constant(64, 1);
    const Value pointer =
        pointer_for(ctx_, ctx_[1], space_, {base::Use::update, 8, 8, true, semantics});
    const Value before = load(pointer);
    const Value state = drops ? ir_.op("sub", before, ir_.op("shl", count, arrival_bits)) : before;
    const Value pending = ir_.op("and", ir_.op("sub", state, count), arrival_mask);
    const Value renewed =
        ir_.op("xor", ir_.op("and", ir_.op("lshr", state, arrival_bits), arrival_mask),
               std::uint64_t{1} << phase_bit);
    const Value rest = ir_.op("and", state, ~arrival_mask);
    const Value completes = ir_.compare("eq", pending, 0);
    store(ir_.op("xor", rest, ir_.select(completes, renewed, pending)), pointer);
    tell_detector(ctx_, AsyncEvent::complete_phase, ir_.bits(pointer), completes);
    ctx_.write(b64, before);
  }

  void test(bool may_have_time_limit) {
    const Semantics semantics = semantics_of("acquire", Order::acquire);
    const bool by_parity = ctx_.take("parity");
    ctx_.expect_operands(3, may_have_time_limit ? 4 : 3);
    const Value awaited =
        by_parity ? ir_.resize(ctx_.read(2, u32), 1) : ir_.field(ctx_.read(2, b64), phase_bit, 1);
    MemoryAccess access{base::Use::poll, 8, 8, true, semantics};
    access.tests_phase = true;
    const Value state = load(pointer_for(ctx_, ctx_[1], space_, access));
    ctx_.traits.polls = true;
    const Value is_over = ir_.op("xor", ir_.field(state, phase_bit, 1), awaited);
    tell_detector(ctx_, AsyncEvent::see_phase, constant(64, 0), is_over);
    ctx_.write(pred, is_over);
  }

 private:
  Semantics semantics_of(std::string_view name, Order order) {
    const bool is_relaxed = !ctx_.take(name) && ctx_.take("relaxed");
    ctx_.take("cta");
    return {is_relaxed ? Order::relaxed : order, Scope::block};
  }
  Value count_at(std::size_t operand) {
    return ir_.op("and", ir_.resize(ctx_.read(operand, u32), 64), arrival_mask);
  }
  // A block runs on one host thread, so it needs no real atomics.
  Value load(const Value& pointer) {
    return ir_.emit("i64", "load volatile i64, {}", pointer.typed());
  }
  void store(const Value& state, const Value& pointer) {
    ir_.line("store volatile {}, {}", state.typed(), pointer.typed());
  }

  InstructionContext& ctx_;
  Ir& ir_;
  Space space_;
};

void memory_barrier(InstructionContext& ctx) {
  const std::size_t form =
      ctx.take_one("init inval arrive arrive_drop test_wait try_wait pending_count");
  if (form == 6) {
    ctx.take_type("b64");
    ctx.expect_operands(2);
    return ctx.write(u32, ctx.ir.resize(ctx.ir.op("and", ctx.read(1, b64), arrival_mask), 32));
  }
  MemoryBarrier barrier(ctx);
  if (form < 2) return barrier.initialise(form == 0);
  form < 4 ? barrier.arrive(form == 3) : barrier.test(form == 5);
}

}  // namespace

void expand_async_copy(Expansion& out) {
  InstructionContext& ctx = out.ctx;
  ctx.take_one("async");
  if (ctx.take("bulk")) ctx.refuse("bulk copies are not supported");
  const auto tell = [&](AsyncEvent event, std::uint64_t operand = 0) {
    out.emit(std::string(copy_groups_opcode),
             {Expansion::number(static_cast<unsigned>(event)), Expansion::number(operand)});
  };
  if (ctx.take("commit_group")) {
    ctx.expect_operands(0);
    return tell(AsyncEvent::commit_group);
  }
  if (ctx.take("wait_group")) {
    ctx.expect_operands(1);
    if (ctx[0].kind != Operand::Kind::integer)
      ctx.refuse(ctx[0].location, "a constant is needed here");
    return tell(AsyncEvent::wait_for_groups, ctx[0].value);
  }
  if (ctx.take("wait_all")) {
    ctx.expect_operands(0);
    tell(AsyncEvent::commit_group);
    return tell(AsyncEvent::wait_for_groups, 0);
  }
  if (!ctx.take("mbarrier")) return expand_copy(out);
  tell(AsyncEvent::tie_to_barrier);
  // Without .noinc, it first raises the pending count that its arrival lowers.
  ctx.take_one("arrive");
  const Operand count = Expansion::number(ctx.take("noinc") ? 1 : 0);
  const Space space = ctx.take_space();
  ctx.take_type("b64");
  ctx.expect_operands(1);
  out.emit(fmt::format("mbarrier.arrive{}.b64", modifier_for(space)), {{}, ctx[0], count});
}

Opcodes async_opcodes() {
  static constexpr auto opcodes =
      std::to_array<Opcode>({{copy_groups_opcode, copy_groups}, {"mbarrier", memory_barrier}});
  return opcodes;
}

}  // namespace pitchwise::ptx
