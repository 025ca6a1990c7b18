// Atomics and fences. All are sequentially consistent, whatever order and scope they name.
#include "ptx/lower/addresses.hpp"
#include "ptx/lower/formats.hpp"
#include "ptx/lower/lanes.hpp"
#include "ptx/lower/opcodes.hpp"

namespace pitchwise::ptx {
namespace {

enum class Operation : std::uint8_t {
  bit_and,
  bit_or,
  bit_xor,
  exch,
  cas,
  add,
  inc,
  dec,
  min,
  max
};

std::string_view types_for(Operation operation) {
  if (operation == Operation::cas) return "b16 b32 b64 b128";
  if (operation == Operation::exch) return "b32 b64 b128";
  if (operation < Operation::exch) return "b32 b64";
  if (operation == Operation::add) return "u32 u64 s32 s64 f32 f64 f16 f16x2 bf16 bf16x2";
  return operation < Operation::min ? "u32" : "u32 u64 s32 s64";
}

Type take_element_type(InstructionContext& ctx, Operation operation, Space space, unsigned count) {
  if (count == 1) return ctx.take_type(types_for(operation));
  if (space == Space::shared) ctx.refuse("shared memory has no atomics on vectors");
  if (operation != Operation::add && operation < Operation::min) {
    ctx.refuse("only .add, .min and .max take vectors");
  }
  const Type type = ctx.take_type(operation == Operation::add ? "f32 f16 f16x2 bf16 bf16x2"
                                                              : "f16 f16x2 bf16 bf16x2");
  const unsigned width = count * type.width;
  if (width > 128) ctx.refuse("a vector has at most 128 bits, not {}", width);
  return type;
}

// An atomic operation on one element. Its values are integers of the type's width.
struct Atomic {
  InstructionContext& ctx;
  Operation operation;
  Type type;
  Space space;
  Values in;
  Value pointer;

  // As in LLVM's atomicrmw.
  [[nodiscard]] std::string name() const {
    constexpr std::array names{"and", "or",        "xor",       "xchg", "",
                               "add", "uinc_wrap", "udec_wrap", "min",  "max"};
    const bool is_unsigned = operation >= Operation::min && !type.is_signed();
    return fmt::format("{}{}", is_unsigned ? "u" : "",
                       names.at(static_cast<std::size_t>(operation)));
  }

  [[nodiscard]] Value updated_real(const Value& old) const {
    Ir& ir = ctx.ir;
    // Sums of f32 flush subnormal numbers, except in shared memory.
    Value keeps_subnormals = constant(1, type != f32 || space == Space::shared ? 1 : 0);
    if (type == f32 && space == Space::generic) {
      keeps_subnormals = lies_in(ctx, ir.bits(pointer), Space::shared);
    }
    const Type part = type.lane();
    const auto flushed = [&](const Value& real) {
      return ir.select(keeps_subnormals, real, flush(ir, real, part));
    };
    Values lanes;
    for (unsigned lane = 0; lane < type.lanes; ++lane) {
      const auto term = [&](const Value& whole) {
        return flushed(decode(ir, lane_of(ir, whole, type, lane), part));
      };
      const Values terms{term(old), term(in[0])};
      const Value result = operation == Operation::add
                               ? calculate(ir, Arithmetic::add, terms, part, Rounding::nearest)
                               : extreme(ir, operation == Operation::min, terms[0], terms[1]);
      lanes.push_back(encode(ir, flushed(result), part));
    }
    return ir.concatenate(lanes);
  }

  [[nodiscard]] Value updated(const Value& old) const {
    Ir& ir = ctx.ir;
    if (type.is_real()) return updated_real(old);
    switch (operation) {
      case Operation::exch:
        return in[0];
      case Operation::cas:
        return ir.select(ir.compare("eq", old, in[0]), in[1], old);
      case Operation::inc:
        return ir.select(ir.compare("uge", old, in[0]), 0, ir.op("add", old, 1));
      case Operation::dec:
        return ir.intrinsic("umin", {ir.op("sub", old, 1), in[0]});
      case Operation::min:
      case Operation::max:
        return ir.intrinsic(fmt::format("{}{}", type.is_signed() ? "s" : "", name()), {old, in[0]});
      default:
        return ir.op(name(), old, in[0]);
    }
  }

  // A block runs on one host thread, so shared memory needs no real atomics. The accesses are
  // volatile to keep LLVM from vectorising them.
  [[nodiscard]] Value within_block() const {
    const Value old = ctx.ir.emit(in[0].type, "load volatile {}, {}", in[0].type, pointer.typed());
    ctx.ir.line("store volatile {}, {}", updated(old).typed(), pointer.typed());
    return old;
  }

  [[nodiscard]] Value exchange_if(const Value& expected, const Value& desired) const {
    const Value pair =
        ctx.ir.emit(fmt::format("{{{}, i1}}", expected.type), "cmpxchg {}, {}, {} seq_cst seq_cst",
                    pointer.typed(), expected.typed(), desired.typed());
    return ctx.ir.emit(expected.type, "extractvalue {}, 0", pair.typed());
  }

  [[nodiscard]] Value between_blocks() const {
    Ir& ir = ctx.ir;
    const std::string& word = in[0].type;
    if (operation == Operation::cas) return exchange_if(in[0], in[1]);
    if (!type.is_real()) {
      return ir.emit(word, "atomicrmw {} {}, {} seq_cst", name(), pointer.typed(), in[0].typed());
    }
    const std::string again = ir.new_label();
    const std::string done = ir.new_label();
    ir.jump(again);
    ir.start(again);
    const Value old = ir.emit(word, "load atomic {}, {} monotonic, align {}", word, pointer.typed(),
                              type.bytes());
    ir.branch(ir.compare("eq", exchange_if(old, updated(old)), old), done, again);
    ir.start(done);
    return old;
  }
};

// atom and red. A vector is atomic only element by element, as the ISA allows.
void update(InstructionContext& ctx) {
  const std::size_t first = ctx.instruction.opcode == "atom" ? 1 : 0;
  const Space space = ctx.take_space();
  if (space > Space::shared || space == Space::constant)
    ctx.refuse("this state space has no atomics");
  const Semantics semantics = take_semantics(ctx, Order::unnamed);
  const std::size_t hints = take_cache_hints(ctx);
  const auto operation =
      static_cast<Operation>(ctx.take_one("and or xor exch cas add inc dec min max"));
  const unsigned count = ctx.take_vector();
  const Type type = take_element_type(ctx, operation, space, count);
  if (type.is_half()) ctx.take_one("noftz");
  const std::size_t sources = operation == Operation::cas ? 2 : 1;
  ctx.expect_operands(first + 1 + sources + hints);
  std::vector<Values> in(count);
  for (std::size_t source = 1; source <= sources; ++source) {
    for (std::size_t i = 0; const Operand& element : ctx.elements(first + source, count)) {
      in[i++].push_back(ctx.ir.bits(ctx.read(element, type)));
    }
  }
  const bool swaps = operation == Operation::exch || operation == Operation::cas;
  const MemoryAccess access{swaps ? base::Use::swap : base::Use::update, count * type.bytes(),
                            type.bytes(), operation != Operation::exch, semantics};
  const Value pointer = pointer_for(ctx, ctx[first], space, access);
  const bool returns = first == 1 && ctx[0].kind != Operand::Kind::sink;
  ctx.traits.polls = returns;
  for (std::size_t i = 0; i < count; ++i) {
    const Atomic atomic{ctx,   operation, type,
                        space, in[i],     ctx.ir.offset(pointer, i * type.bytes())};
    const Value old = space == Space::shared ? atomic.within_block() : atomic.between_blocks();
    if (returns) ctx.write(ctx.elements(0, count)[i], type, old);
  }
}

// membar and fence.
void fence(InstructionContext& ctx) {
  ctx.take_any("sc acq_rel acquire release");
  const bool of_aliases = ctx.take("proxy") && ctx.take_one("alias") == 0;
  const bool within_block = !of_aliases && ctx.take_one("cta cluster gpu gl sys") == 0;
  ctx.expect_operands(0);
  ctx.traits.pure = false;
  ctx.traits.polls = true;
  if (!of_aliases) {
    const Scope scope = within_block ? Scope::block : Scope::device;
    ctx.traits.fence = scope;

    if (ctx.codegen.watch != nullptr && ctx.codegen.watch->has_flags) {
      ctx.ir.call_host("void", services::record_fence,
                       {predefined::pointer("%info"), constant(32, static_cast<unsigned>(scope)),
                        predefined::thread()});
    }
  }
  ctx.ir.line("fence {} seq_cst", within_block ? R"(syncscope("singlethread"))" : "");
}

}  // namespace

Opcodes atomic_opcodes() {
  static constexpr auto opcodes = std::to_array<Opcode>({
      {"atom", update},
      {"red", update},
      {"membar", fence},
      {"fence", fence},
  });
  return opcodes;
}

}  // namespace pitchwise::ptx
