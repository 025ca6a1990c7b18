// Choosing kernels. A region becomes a few passes, each of which is one kernel over some cells.
#pragma once

#include "base/function_ref.hpp"
#include "cpu/engine.hpp"

namespace pitchwise::cpu {

enum class Method : std::uint8_t {
  rows,
  spread,
  deinterleave,
  interleave,
  split,
  repeat,
  shuffle,
  transpose
};

struct Pass {
  /// The cells. The kernel steps along the first axis, and there always is one.
  plan::Region region;
  Cells cells;
  Method method;
  /// Whether the axes were reordered or cut into blocks, to reuse lines or lengthen the calls.
  bool blocked;
  bool streaming;
  Kernel kernel;
  std::size_t stripes;
  /// Takes the cells that do not divide among the stripes.
  Kernel single_stripe;
  /// For explain().
  std::size_t rows_per_cell;
};

/// The passes cover each row of the folded `region` once.
void for_each_pass(plan::RegionRef region, CacheMode mode, const Config& config,
                   base::FunctionRef<const Pass&> visit);

}  // namespace pitchwise::cpu
