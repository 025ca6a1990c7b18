// Loads, stores and address conversions.
#include "ptx/lower/addresses.hpp"
#include "ptx/lower/lanes.hpp"
#include "ptx/lower/opcodes.hpp"

namespace pitchwise::ptx {
namespace {

// The modifiers and registers of a load or a store.
struct Access {
  Access(InstructionContext& ctx, bool stores)
      : space(ctx.take_space()),
        semantics(take_order(ctx, space)),
        ordered(semantics.order != Order::weak) {
    const bool is_fresh = !stores && ctx.take("cv") && space != Space::local;
    const bool skips_l1 = ctx.take_any(stores ? "cg wt" : "cg") && space != Space::local;
    if (!ordered && (is_fresh || skips_l1)) semantics.order = Order::uncached;
    ordered |= is_fresh;
    ctx.take_any(stores ? "wb cs" : "ca cs lu");
    if (!stores) ctx.take("nc");
    const std::size_t hints = take_cache_hints(ctx);
    const unsigned count = ctx.take_vector();
    type = ctx.take_type("b8 b16 b32 b64 b128 u8 u16 u32 u64 s8 s16 s32 s64 f32 f64");
    ctx.expect_operands(2 + hints);
    elements = ctx.elements(stores ? 1 : 0, count);
    if (width() > 256) ctx.refuse("a vector has at most 256 bits, not {}", width());
  }

  [[nodiscard]] unsigned width() const {
    return type.width * static_cast<unsigned>(elements.size());
  }
  // Programs count on an ordered vector being moved in one piece. Hosts with AVX or Armv8.4 do so
  // for 16 aligned bytes, though LLVM has no atomic of that size without a library.
  [[nodiscard]] std::string wide_type() const { return fmt::format("<{} x i64>", width() / 64); }

  Space space;
  Semantics semantics;
  /// Whether other threads must see it at once.
  bool ordered;
  Type type;
  std::span<const Operand> elements;
};

Value ordered_load(Ir& ir, const Access& access, const Value& pointer) {
  const std::string whole = integer_type(access.width());
  if (access.width() <= 64) {
    return ir.emit(whole, "load atomic volatile {}, {} acquire, align {}", whole, pointer.typed(),
                   access.width() / 8);
  }
  const Value vector = ir.emit(access.wide_type(), "load volatile {}, {}, align 1",
                               access.wide_type(), pointer.typed());
  ir.line("fence acquire");
  return ir.bitcast(vector, whole);
}

void ordered_store(Ir& ir, const Access& access, const Value& whole, const Value& pointer) {
  if (access.width() <= 64) {
    return ir.line("store atomic volatile {}, {} release, align {}", whole.typed(), pointer.typed(),
                   access.width() / 8);
  }
  ir.line("fence release");
  ir.line("store volatile {}, {}, align 1", ir.bitcast(whole, access.wide_type()).typed(),
          pointer.typed());
}

void load(InstructionContext& ctx) {
  Ir& ir = ctx.ir;
  const Access access(ctx, false);
  const Type type = access.type;
  const base::Use use = access.ordered ? base::Use::poll : base::Use::read;
  const Value pointer = pointer_for(
      ctx, ctx[1], access.space, {use, access.width() / 8, type.bytes(), true, access.semantics});
  ctx.traits.polls = access.ordered;
  const Value whole = access.ordered ? ordered_load(ir, access, pointer) : 0;
  for (unsigned i = 0; i < access.elements.size(); ++i) {
    const Value value = access.ordered
                            ? ir.field(whole, i * type.width, type.width)
                            : ir.load(ir_type(type), ir.offset(pointer, i * type.bytes()));
    ctx.write(access.elements[i], type, value, InstructionContext::Fit::wider);
  }
}

void store(InstructionContext& ctx) {
  Ir& ir = ctx.ir;
  const bool is_async = ctx.take(async_modifier);
  const Access access(ctx, true);
  Values values;
  for (const Operand& element : access.elements) {
    values.push_back(ctx.read(element, access.type, InstructionContext::Fit::wider));
  }
  const base::Use use = access.ordered ? base::Use::signal : base::Use::write;
  MemoryAccess described{use, access.width() / 8, access.type.bytes(), false, access.semantics};
  described.is_async = is_async;
  const Value pointer = pointer_for(ctx, ctx[0], access.space, described, values);
  if (access.ordered) return ordered_store(ir, access, ir.concatenate(values), pointer);
  for (std::size_t i = 0; i < values.size(); ++i) {
    ir.store(values[i], ir.offset(pointer, i * access.type.bytes()));
  }
}

// A hint with no effect that a program could see.
void prefetch(InstructionContext& ctx) {
  const Space space = ctx.take_space();
  ctx.take_one("L1 L2 L2::evict_last L2::evict_normal");
  ctx.expect_operands(1);
  check_address(ctx, ctx[0], space);
}

// A policy is opaque, and only ever a hint.
void create_policy(InstructionContext& ctx) {
  ctx.ignore("fractional range cvt global L2");
  const Type type = ctx.take_type("b64");
  ctx.expect_operands(1, 4);
  ctx.write(type, constant(64, 0));
}

Space take_window(InstructionContext& ctx) {
  const Space space = ctx.take_space();
  if (space == Space::generic) ctx.refuse("it needs a state space");
  return space;
}

void convert_address(InstructionContext& ctx) {
  Ir& ir = ctx.ir;
  const bool to_space = ctx.take("to");
  const Space space = take_window(ctx);
  const Type type = ctx.take_type("u64");
  ctx.expect_operands(2);
  const bool is_computed = ctx[1].kind == Operand::Kind::reg;
  ctx.means_kernel_parameters |= is_computed;
  Value address = address_in(ctx, ctx[1], to_space ? Space::generic : space);
  if (space == Space::constant && !to_space && is_computed) {
    // Compilers widen a short address with zeros first.
    address = ir.select(ir.compare("ule", address, UINT32_MAX),
                        whole_constant_address(ctx, address), address);
  }
  if (space == Space::global || space == Space::constant) return ctx.write(type, address);
  const Value origin = origin_of(ctx, space);
  ctx.traits.is_varying |= origin.text == "%stack";
  ctx.write(type, ir.op(to_space ? "sub" : "add", address, ir.bits(origin)));
}

void is_in_space(InstructionContext& ctx) {
  const Space space = take_window(ctx);
  ctx.expect_operands(2);
  ctx.write(pred, lies_in(ctx, address_in(ctx, ctx[1], Space::generic), space));
}

}  // namespace

Opcodes memory_opcodes() {
  static constexpr auto opcodes = std::to_array<Opcode>({
      {"ld", load},
      {"ldu", load},
      {"st", store},
      {"cvta", convert_address},
      {"isspacep", is_in_space},
      {"createpolicy", create_policy},
      {"prefetch", prefetch},
      {"prefetchu", prefetch},
  });
  return opcodes;
}

}  // namespace pitchwise::ptx
