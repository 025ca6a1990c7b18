#include "ptx/lower/watching.hpp"

#include <cstddef>

namespace pitchwise::ptx {
namespace {

// LLVM cannot tell the log from the kernel's own memory, so an entry is made before its access
// even if that faults.
void enter(Step& step, std::size_t column, const Value& address) {
  Ir& ir = step.ir;
  const Value cell = ir.op("add nuw nsw", ir.resize(given::thread(), 64),
                           column * column_cells(step.setting.block));
  ir.store(address, ir.offset(given::pointer("%log"), ir.op("mul nuw nsw", cell, 8)));
}

// The static size is tried first, since LLVM can often prove that an offset stays within it.
Value offends_in_shared(Step& step, const Value& offset, unsigned bytes) {
  Ir& ir = step.ir;
  const auto leaves = [&](const Value& size) {
    return ir.compare("uge", offset, ir.intrinsic("usub.sat", {size, bytes - 1}));
  };
  const Value outside = ir.op("and", leaves(constant(64, step.setting.static_shared_bytes)),
                              leaves({"i64", "%shared_bytes"}));
  return ir.op("or", outside, ir.compare("ne", ir.op("and", offset, bytes - 1), 0));
}

}  // namespace

void watch_access(Step& step, const MemoryAccess& access, const Value& address) {
  Ir& ir = step.ir;
  const std::size_t number = step.setting.accesses.size();
  step.setting.accesses.push_back(access);
  const auto report = [&] {
    ir.when(given::logs(), [&] {
      enter(step, column_of(number), address);
      if (access.is_shared) enter(step, alarm_column, address);
    });
    ir.when(ir.invert(given::logs()), [&] {
      ir.call("void", Ir::host_function(services::record),
              {given::pointer("%info"), constant(32, number), address, given::thread()},
              access.is_shared ? "cold" : "");
    });
  };
  if (!access.is_shared) return report();
  ir.when(offends_in_shared(step, address, access.bytes), report);
}

}  // namespace pitchwise::ptx
