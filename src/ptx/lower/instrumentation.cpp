#include "ptx/lower/instrumentation.hpp"

#include <cstddef>

#include "ptx/lower/addresses.hpp"

namespace pitchwise::ptx {
namespace {

// A thread keeps one read of unwritten bytes in 32 bits until its region ends: the access's
// number plus 1, above the offset.
constexpr unsigned kept_offset_bits = 19;
static_assert(base::max_local_bytes <= std::size_t{1} << kept_offset_bits);

void set_marks(Ir& ir, const Value& start, const Value& bytes, std::uint8_t mark) {
  ir.call(
      "void", "@llvm.memset.p0.i64",
      {ir.offset(predefined::pointer("%marks"), start), constant(8, mark), bytes, constant(1, 0)});
}

// LLVM must assume that the log aliases the kernel's memory, so it keeps this store before the
// access. An access that faults has therefore been logged.
void enter(Ir& ir, const CodegenState& codegen, const char* row, std::uint32_t column,
           const Value& value) {
  ir.store(value, ir.offset(predefined::pointer(row),
                            column * column_cells(codegen.block) * (value.width() / 8)));
}

class AccessWatcher {
 public:
  AccessWatcher(InstructionContext& ctx, std::span<const Value> stored)
      : ctx_(ctx),
        ir_(ctx.ir),
        watch_(*ctx.codegen.watch),
        number_(watch_.number_of(ctx.instruction)),
        access_(watch_.accesses[number_]),
        stored_(stored) {}

  void watch(Space named, const Value& address) {
    if (!access_.is_in_own_memory()) return record(address);
    const Value offset = named == Space::generic
                             ? ir_.op("sub", address, ir_.bits(origin_of(ctx_, access_.space)))
                             : address;
    const Value in_variable = ir_.op("sub", offset, variable_start());
    const Value outside = is_outside(in_variable);
    const Value misaligned = ir_.compare("ne", ir_.op("and", offset, access_.bytes - 1), 0);
    suspect(bad_address_column, ir_.op("or", outside, misaligned), in_variable);
    ir_.when(ir_.invert(outside), [&] {
      if (access_.space == Space::shared || watch_.has_local_variables)
        use_marks(offset, in_variable);
      if (access_.column != 0) record(offset);
    });
  }

 private:
  Value variable_start() {
    if (!access_.variable) return constant(64, 0);
    const Value offset = constant(64, watch_.variables[*access_.variable].offset);
    return access_.space == Space::local ? ir_.op("add", predefined::frame(), offset) : offset;
  }

  Value is_outside(const Value& in_variable) {
    const auto leaves = [&](const Value& size) {
      return ir_.compare("uge", in_variable, ir_.intrinsic("usub.sat", {size, access_.bytes - 1}));
    };
    const Value shared_bytes{"i64", "%shared_bytes"};
    if (access_.variable) {
      const OwnVariable& variable = watch_.variables[*access_.variable];
      return leaves(variable.size ? constant(64, *variable.size)
                                  : ir_.intrinsic("usub.sat", {shared_bytes, variable.offset}));
    }
    if (access_.space == Space::local) return leaves({"i64", "%stack_bytes"});
    // The static size is tried first, since LLVM can often prove that an offset stays within it.
    return ir_.op("and", leaves(constant(64, ctx_.codegen.static_shared_bytes)),
                  leaves(shared_bytes));
  }

  // Marks are loaded and stored just as the data is, so they vectorise where that does.
  void use_marks(const Value& offset, const Value& in_variable) {
    const Value marks = ir_.offset(
        predefined::pointer(access_.space == Space::shared ? "%shared_marks" : "%marks"), offset);
    const unsigned piece = std::min(access_.element_bytes, 8U);
    if (access_.needs_value) {
      Value all = constant(8 * piece, ~std::uint64_t{0});
      for (unsigned at = 0; at < access_.bytes; at += piece)
        all = ir_.op("and", all, ir_.load(all.type, ir_.offset(marks, at)));
      suspect(unwritten_column, ir_.compare("eq", all, -1), in_variable);
    }
    for (unsigned at = 0; access_.writes() && at < access_.bytes; at += piece)
      ir_.store(constant(8 * piece, 0), ir_.offset(marks, at));
  }

  void suspect(std::uint32_t column, const Value& is_suspect, const Value& in_variable) {
    const Value cell = ir_.concatenate({ir_.resize(in_variable, 32), constant(32, number_)});
    ir_.when(predefined::logs(), [&] {
      const bool fits = number_ < UINT32_MAX >> kept_offset_bits &&
                        (access_.variable || access_.space == Space::shared);
      if (column == bad_address_column || !fits)
        return ir_.when(is_suspect, [&] { enter(ir_, ctx_.codegen, "%log_row", column, cell); });
      // A maximum is much cheaper than a store under a mask, and most reads need this check. LLVM
      // would
      // turn a chain of selects into branches.
      const Value kept = predefined::pointer("%unwritten");
      const Value packed = ir_.op("add", ir_.resize(in_variable, 32),
                                  constant(32, (number_ + 1) << kept_offset_bits));
      ir_.store(ir_.intrinsic("umax", {ir_.load("i32", kept), ir_.select(is_suspect, packed, 0)}),
                kept);
    });
    ir_.when(ir_.op("and", is_suspect, ir_.invert(predefined::logs())), [&] {
      ir_.call_host(
          "void", services::record_suspect,
          {predefined::pointer("%info"), constant(32, column), cell, predefined::thread()}, "cold");
    });
  }

  Value hash_of_stored() {
    constexpr std::int32_t odd = 0x2545'f491;
    Value hash = constant(32, 0);
    for (const Value& element : stored_) {
      const Value bits = ir_.bits(element);
      for (unsigned at = 0; at < bits.width(); at += 32)
        hash = ir_.op("add", ir_.op("mul", hash, odd),
                      ir_.resize(ir_.field(bits, at, std::min(bits.width(), 32U)), 32));
    }
    return hash;
  }

  void record(const Value& address) {
    const bool has_value = watch_.finds_races && access_.use == base::Use::write;
    const Value value = has_value ? hash_of_stored() : constant(32, 0);
    ir_.when(predefined::logs(), [&] {
      enter(ir_, ctx_.codegen, "%log_row", access_.column, address);
      if (has_value) enter(ir_, ctx_.codegen, "%value_row", access_.column, value);
    });
    ir_.when(ir_.invert(predefined::logs()), [&] {
      ir_.call_host("void", services::record,
                    {predefined::pointer("%info"), constant(32, number_), address,
                     predefined::thread(), value});
    });
  }

  InstructionContext& ctx_;
  Ir& ir_;
  const WatchPlan& watch_;
  std::uint32_t number_;
  const MemoryAccess& access_;
  std::span<const Value> stored_;
};

}  // namespace

void watch_access(InstructionContext& ctx, Space named, const Value& address,
                  std::span<const Value> stored) {
  AccessWatcher(ctx, stored).watch(named, address);
}

void begin_watching(Ir& ir, const Value& own_stack) {
  const auto define = [&](const char* name, std::size_t member, const Value& offset) {
    ir.line("%{} = getelementptr i8, {}, {}", name, predefined::info(ir, "ptr", member).typed(),
            offset.typed());
  };
  const Value thread = ir.resize(predefined::thread(), 64);
  define("log_row", offsetof(BlockInfo, log),
         ir.op("mul nuw nsw", thread, sizeof(*BlockInfo::log)));
  define("value_row", offsetof(BlockInfo, logged_values),
         ir.op("mul nuw nsw", thread, sizeof(*BlockInfo::logged_values)));
  define("shared_marks", offsetof(BlockInfo, shared_marks), constant(64, 0));
  define("marks", offsetof(BlockInfo, local_marks), own_stack);
  ir.line("%shared_bytes = add {}, 0",
          predefined::info(ir, "i64", offsetof(BlockInfo, shared_bytes)).typed());
}

void write_end_of_region(Ir& ir, const CodegenState& codegen) {
  ir.line(
      "define internal void @end_region(ptr %info, i32 %thread, ptr %unwritten) alwaysinline {{");
  begin_watching(ir, constant(64, 0));
  const Value kept = ir.load("i32", predefined::pointer("%unwritten"));
  ir.when(ir.compare("ne", kept, 0), [&] {
    const Value number = ir.op("sub", ir.op("lshr", kept, kept_offset_bits), 1);
    enter(ir, codegen, "%log_row", unwritten_column,
          ir.concatenate({ir.op("and", kept, (1U << kept_offset_bits) - 1), number}));
  });
  ir.line("ret void\n}}");
}

void mark_frame(Ir& ir, const WatchPlan& watch, const Function& function) {
  if (!watch.has_local_variables) return;
  set_marks(ir, predefined::frame(), constant(64, function.frame_bytes), 0);
  for (const OwnVariable& variable : watch.variables) {
    if (variable.function == &function)
      mark_unwritten(ir, watch, ir.op("add", predefined::frame(), variable.offset),
                     constant(64, variable.size.value_or(0)));
  }
}

void mark_unwritten(Ir& ir, const WatchPlan& watch, const Value& start, const Value& bytes) {
  if (watch.has_local_variables) set_marks(ir, start, bytes, unwritten_mark);
}

void burn_fuel(Ir& ir, const Value& site) {
  const Value fuel = ir.offset(predefined::pointer("%exchange"), offsetof(Exchange, fuel));
  const Value left = ir.op("sub", ir.load("i32", fuel), 1);
  ir.store(left, fuel);
  ir.when(ir.compare("eq", left, 0), [&] {
    ir.call_host("void", services::still_running,
                 {predefined::pointer("%info"), site, predefined::thread()}, "cold");
  });
}

}  // namespace pitchwise::ptx
