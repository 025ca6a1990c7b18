// Instructions on packed types work on each lane by itself.
#pragma once

#include "ptx/lower/instruction_context.hpp"

namespace pitchwise::ptx {

using Values = std::vector<Value>;

inline Value lane_of(Ir& ir, const Value& value, Type type, unsigned lane) {
  const Type part = type.lane();
  return ir.bitcast(type.lanes == 1 ? value : ir.field(value, lane * part.width, part.width),
                    ir_type(part));
}

/// For `d, a[, b[, c]]`, all of one type: writes compute(the sources' lane) to each lane of d.
inline void map_lanes(InstructionContext& ctx, Type type, std::size_t sources,
                      const std::function<Value(const Values&)>& compute) {
  ctx.expect_operands(1 + sources);
  Values whole;
  for (std::size_t i = 1; i <= sources; ++i) whole.push_back(ctx.read(i, type));
  Values results;
  for (unsigned lane = 0; lane < type.lanes; ++lane) {
    Values parts;
    for (const Value& value : whole) parts.push_back(lane_of(ctx.ir, value, type, lane));
    results.push_back(compute(parts));
  }
  ctx.write(type, type.lanes == 1 ? results[0] : ctx.ir.concatenate(results));
}

/// An integer that is signed or not, clamped to the range of `to` and given its width.
inline Value saturate(Ir& ir, const Value& value, bool is_signed, Type to) {
  const std::uint64_t most = ~std::uint64_t{0} >> (64 - to.width + (to.is_signed() ? 1 : 0));
  Value result = value;
  if (is_signed && (!to.is_signed() || to.width < value.width())) {
    result = ir.intrinsic("smax", {result, to.is_signed() ? ~most : 0});
  }
  if (to.width < value.width() || (to.width == value.width() && to.is_signed() && !is_signed)) {
    result = ir.intrinsic(is_signed ? "smin" : "umin", {result, most});
  }
  return ir.resize(result, to.width, is_signed);
}

}  // namespace pitchwise::ptx
