// The code that uses a thread's cells of the Exchange.
#pragma once

#include "ptx/lower/instruction_context.hpp"

namespace pitchwise::ptx {

/// `column` is an offset in the Exchange, and `width` that of its cells in bits.
inline Value exchange_cell(Ir& ir, std::size_t column, unsigned width) {
  const Value row = ir.op("mul", ir.resize(predefined::thread(), 64), width / 8);
  return ir.offset(ir.offset(predefined::pointer("%exchange"), column), row);
}

inline void put(InstructionContext& ctx, std::size_t column, const Value& value) {
  ctx.ir.store(value, exchange_cell(ctx.ir, column, value.width()));
}

}  // namespace pitchwise::ptx
