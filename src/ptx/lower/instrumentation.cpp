#include "ptx/lower/instrumentation.hpp"

#include <cstddef>

namespace pitchwise::ptx {
namespace {

// LLVM must assume that the log aliases the kernel's memory, so it keeps this store before the
// access. An access that faults has therefore been logged.
void enter(InstructionContext& ctx, std::size_t column, const Value& address) {
  Ir& ir = ctx.ir;
  const Value cell = ir.op("add nuw nsw", ir.resize(predefined::thread(), 64),
                           column * column_cells(ctx.codegen.block));
  ir.store(address, ir.offset(predefined::pointer("%log"), ir.op("mul nuw nsw", cell, 8)));
}

// The static size is tried first, since LLVM can often prove that an offset stays within it.
Value is_shared_violation(InstructionContext& ctx, const Value& offset, unsigned bytes) {
  Ir& ir = ctx.ir;
  const auto leaves = [&](const Value& size) {
    return ir.compare("uge", offset, ir.intrinsic("usub.sat", {size, bytes - 1}));
  };
  const Value outside = ir.op("and", leaves(constant(64, ctx.codegen.static_shared_bytes)),
                              leaves({"i64", "%shared_bytes"}));
  return ir.op("or", outside, ir.compare("ne", ir.op("and", offset, bytes - 1), 0));
}

}  // namespace

void watch_access(InstructionContext& ctx, const MemoryAccess& access, const Value& address) {
  Ir& ir = ctx.ir;
  const std::size_t number = ctx.codegen.accesses.size();
  ctx.codegen.accesses.push_back(access);
  const auto report = [&] {
    ir.when(predefined::logs(), [&] {
      enter(ctx, column_of(number), address);
      if (access.is_shared) enter(ctx, shared_violation_column, address);
    });
    ir.when(ir.invert(predefined::logs()), [&] {
      ir.call_host(
          "void", services::record,
          {predefined::pointer("%info"), constant(32, number), address, predefined::thread()},
          access.is_shared ? "cold" : "");
    });
  };
  if (!access.is_shared) return report();
  ir.when(is_shared_violation(ctx, address, access.bytes), report);
}

}  // namespace pitchwise::ptx
