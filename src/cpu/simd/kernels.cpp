// Compiles the kernels for each instruction set, and picks one set at run time.
#ifdef __aarch64__
#define HWY_COMPILE_ONLY_STATIC  // every such processor has NEON
#endif

#include "cpu/kernels.hpp"

// Leave out the targets that add nothing for moving bytes, and those with vectors of unknown size.
#define HWY_DISABLED_TARGETS (HWY_SSE4 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/simd/kernels.cpp"
#include <hwy/foreach_target.h>  // must precede highway.h
#include <hwy/highway.h>

#include "cpu/simd/indexed-inl.hpp"
#include "cpu/simd/packing-inl.hpp"
#include "cpu/simd/periods-inl.hpp"
#include "cpu/simd/rows-inl.hpp"
#include "cpu/simd/shuffle-inl.hpp"
#include "cpu/simd/spans-inl.hpp"
#include "cpu/simd/transpose-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pitchwise::cpu::HWY_NAMESPACE {
namespace {

void list_kernels(Kernels& kernels) {
  kernels.target = hwy::TargetName(HWY_TARGET);
  kernels.vector_bytes = has_vectors ? widest_vector : 0;
  for (std::size_t width = 1; width < kernels.row_sets.size(); ++width) {
    kernels.row_sets[width] = row_set(width);
  }
  kernels.streaming_lines = streaming_rows<true>;
  kernels.fill_rows = fill_rows;
  kernels.spread = spread_set;
  kernels.deinterleave = deinterleave_set;
  kernels.interleave = interleave_set;
  kernels.split = split_set;
  kernels.repeat = repeat_set();
  kernels.shuffle = shuffle_set;
  kernels.periods = period_set;
  kernels.indexed = indexed_kernel<>;
  kernels.direct_tiles = {direct_tiles, direct_tiles, nullptr, 1};
  kernels.buffered_tiles = {buffered_tiles<false>, buffered_tiles<false>, buffered_tiles<true>, 1};
  kernels.near_spans = near_spans;
  kernels.far_spans = far_spans;
}

}  // namespace
}  // namespace pitchwise::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pitchwise::cpu {

HWY_EXPORT(list_kernels);

Kernels best_kernels() {
  Kernels kernels{};
  HWY_DYNAMIC_DISPATCH(list_kernels)(kernels);
  return kernels;
}

void fence_streaming_stores() { hwy::FlushStream(); }

}  // namespace pitchwise::cpu
#endif
