// Loads, stores and address conversions.
#include "ptx/lower/addresses.hpp"
#include "ptx/lower/lanes.hpp"
#include "ptx/lower/opcodes.hpp"

namespace pitchwise::ptx {
namespace {

// The modifiers and registers of a load or a store.
struct Access {
  Access(Step& step, bool stores) : space(step.take_space()), ordered(take_order(step, space)) {
    ordered |= !stores && step.take("cv") && space != Space::local;  // a fresh value each time
    step.take_any(stores ? "wb cg cs wt" : "ca cg cs lu");
    if (!stores) step.take("nc");
    const std::size_t hints = take_cache_hints(step);
    const unsigned count = step.take_vector();
    type = step.take_type("b8 b16 b32 b64 b128 u8 u16 u32 u64 s8 s16 s32 s64 f32 f64");
    step.expect_operands(2 + hints);
    elements = step.elements(stores ? 1 : 0, count);
    if (width() > 256) step.refuse("a vector has at most 256 bits, not {}", width());
  }

  [[nodiscard]] unsigned width() const {
    return type.width * static_cast<unsigned>(elements.size());
  }
  // Programs count on an ordered vector being moved in one piece. Hosts with AVX or Armv8.4 do so
  // for 16 aligned bytes, though LLVM has no atomic of that size without a library.
  [[nodiscard]] std::string wide_type() const { return fmt::format("<{} x i64>", width() / 64); }

  Space space;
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

void load(Step& step) {
  Ir& ir = step.ir;
  const Access access(step, false);
  const Type type = access.type;
  const base::Use use = access.ordered ? base::Use::poll : base::Use::read;
  const Value pointer = pointer_for(step, step[1], access.space, {use, access.width() / 8, true});
  step.facts.polls = access.ordered;
  const Value whole = access.ordered ? ordered_load(ir, access, pointer) : 0;
  for (unsigned i = 0; i < access.elements.size(); ++i) {
    const Value value = access.ordered
                            ? ir.field(whole, i * type.width, type.width)
                            : ir.load(ir_type(type), ir.offset(pointer, i * type.bytes()));
    step.write(access.elements[i], type, value, Step::Fit::wider);
  }
}

void store(Step& step) {
  Ir& ir = step.ir;
  const Access access(step, true);
  Values values;
  for (const Operand& element : access.elements) {
    values.push_back(step.read(element, access.type, Step::Fit::wider));
  }
  const base::Use use = access.ordered ? base::Use::signal : base::Use::write;
  const Value pointer = pointer_for(step, step[0], access.space, {use, access.width() / 8, false});
  if (access.ordered) return ordered_store(ir, access, ir.concatenate(values), pointer);
  for (std::size_t i = 0; i < values.size(); ++i) {
    ir.store(values[i], ir.offset(pointer, i * access.type.bytes()));
  }
}

// A hint with no effect that a program could see.
void prefetch(Step& step) {
  const Space space = step.take_space();
  step.take_one("L1 L2 L2::evict_last L2::evict_normal");
  step.expect_operands(1);
  check_address(step, step[0], space);
}

// A policy is opaque, and only ever a hint.
void create_policy(Step& step) {
  step.ignore("fractional range cvt global L2");
  const Type type = step.take_type("b64");
  step.expect_operands(1, 4);
  step.write(type, constant(64, 0));
}

Space take_window(Step& step) {
  const Space space = step.take_space();
  if (space == Space::generic) step.refuse("it needs a state space");
  return space;
}

void convert_address(Step& step) {
  Ir& ir = step.ir;
  const bool to_space = step.take("to");
  const Space space = take_window(step);
  const Type type = step.take_type("u64");
  step.expect_operands(2);
  const bool is_computed = step[1].kind == Operand::Kind::reg;
  step.means_kernel_parameters |= is_computed;
  Value address = address_in(step, step[1], to_space ? Space::generic : space);
  if (space == Space::constant && !to_space && is_computed) {
    // Compilers widen a short address with zeros first.
    address = ir.select(ir.compare("ule", address, UINT32_MAX),
                        whole_constant_address(step, address), address);
  }
  if (space == Space::global || space == Space::constant) return step.write(type, address);
  const Value origin = origin_of(step, space);
  step.facts.varies |= origin.text == "%stack";
  step.write(type, ir.op(to_space ? "sub" : "add", address, ir.bits(origin)));
}

void is_in_space(Step& step) {
  const Space space = take_window(step);
  step.expect_operands(2);
  step.write(pred, lies_in(step, address_in(step, step[1], Space::generic), space));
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
