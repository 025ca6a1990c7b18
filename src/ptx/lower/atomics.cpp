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
  if (operation == Operation::cas) return "b16 b32 b64";
  if (operation < Operation::cas) return "b32 b64";
  if (operation == Operation::add) return "u32 u64 s32 s64 f32 f64 f16 f16x2 bf16 bf16x2";
  return operation < Operation::min ? "u32" : "u32 u64 s32 s64";
}

// Its values are integers of the type's width.
struct Atomic {
  Step& step;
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

  [[nodiscard]] Value real_sum(const Value& old) const {
    Ir& ir = step.ir;
    // Sums of f32 flush subnormal numbers, except in shared memory.
    Value keeps_subnormals = constant(1, type != f32 || space == Space::shared ? 1 : 0);
    if (type == f32 && space == Space::generic) {
      keeps_subnormals = lies_in(step, ir.bits(pointer), Space::shared);
    }
    const Type part = type.lane();
    const auto flushed = [&](const Value& real) {
      return ir.select(keeps_subnormals, real, flush(ir, real, part));
    };
    Values lanes;
    for (unsigned lane = 0; lane < type.lanes; ++lane) {
      const auto term = [&](const Value& whole) {
        return flushed(decode(ir, ir.bitcast(lane_of(ir, whole, type, lane), ir_type(part)), part));
      };
      const Value sum =
          calculate(ir, Arithmetic::add, {term(old), term(in[0])}, part, Rounding::nearest);
      lanes.push_back(encode(ir, flushed(sum), part));
    }
    return ir.concatenate(lanes);
  }

  [[nodiscard]] Value updated(const Value& old) const {
    Ir& ir = step.ir;
    if (type.is_real()) return real_sum(old);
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

  // A block runs on one host thread. Being volatile keeps this out of vector loops.
  [[nodiscard]] Value within_block() const {
    const Value old = step.ir.emit(in[0].type, "load volatile {}, {}", in[0].type, pointer.typed());
    step.ir.line("store volatile {}, {}", updated(old).typed(), pointer.typed());
    return old;
  }

  [[nodiscard]] Value exchange_if(const Value& expected, const Value& desired) const {
    const Value pair =
        step.ir.emit(fmt::format("{{{}, i1}}", expected.type), "cmpxchg {}, {}, {} seq_cst seq_cst",
                     pointer.typed(), expected.typed(), desired.typed());
    return step.ir.emit(expected.type, "extractvalue {}, 0", pair.typed());
  }

  [[nodiscard]] Value between_blocks() const {
    Ir& ir = step.ir;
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

// atom and red.
void update(Step& step) {
  const std::size_t first = step.instruction.opcode == "atom" ? 1 : 0;
  const Space space = step.take_space();
  if (space > Space::shared || space == Space::constant)
    step.refuse("this state space has no atomics");
  step.take_any("relaxed acquire release acq_rel");
  step.take_any("cta cluster gpu sys");
  const std::size_t hints = take_cache_hints(step);
  const auto operation =
      static_cast<Operation>(step.take_one("and or xor exch cas add inc dec min max"));
  const Type type = step.take_type(types_for(operation));
  if (type.is_half()) step.take_one("noftz");
  const std::size_t sources = operation == Operation::cas ? 2 : 1;
  step.expect_operands(first + 1 + sources + hints);
  Values in;
  for (std::size_t i = 1; i <= sources; ++i) in.push_back(step.ir.bits(step.read(first + i, type)));
  const bool swaps = operation == Operation::exch || operation == Operation::cas;
  const MemoryAccess access{swaps ? base::Use::swap : base::Use::update, type.bytes(),
                            operation != Operation::exch};
  const Atomic atomic{step,  operation, type,
                      space, in,        pointer_for(step, step[first], space, access)};
  const Value old = space == Space::shared ? atomic.within_block() : atomic.between_blocks();
  step.facts.polls = first == 1 && step[0].kind != Operand::Kind::sink;
  if (first == 1) step.write(type, old);
}

// membar and fence.
void fence(Step& step) {
  step.take_any("sc acq_rel acquire release");
  const bool of_aliases = step.take("proxy") && step.take_one("alias") == 0;
  const bool within_block = !of_aliases && step.take_one("cta cluster gpu gl sys") == 0;
  step.expect_operands(0);
  step.facts.pure = false;
  step.facts.polls = true;
  step.ir.line("fence {} seq_cst", within_block ? R"(syncscope("singlethread"))" : "");
}

constexpr auto opcodes = std::to_array<Opcode>({
    {"atom", update},
    {"red", update},
    {"membar", fence},
    {"fence", fence},
});

}  // namespace

Opcodes atomic_opcodes() { return opcodes; }

}  // namespace pitchwise::ptx
