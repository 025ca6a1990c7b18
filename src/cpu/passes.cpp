#include "cpu/passes.hpp"

#include <bit>
#include <cmath>
#include <numeric>

namespace pitchwise::cpu {
namespace {

using base::magnitude;
using plan::Axis;
using plan::Region;
using plan::Side;

std::ptrdiff_t signed_size(std::size_t size) { return static_cast<std::ptrdiff_t>(size); }

// The axis that advances `size` steps of `axis` at a time.
Axis blocks_of(Axis axis, std::size_t size) {
  return {axis.extent / size, axis.src * signed_size(size), axis.dst * signed_size(size)};
}

// Cuts one axis into `lead` steps, whole blocks of `size` steps, and the rest. Each part that is
// not empty is visited with that axis narrowed to one block, and the axis from block to block.
template <class Visit>
void for_each_part(const Region& region, std::size_t index, std::size_t lead, std::size_t size,
                   const Visit& visit) {
  const Axis axis = region[index];
  const auto visit_part = [&](std::size_t first, std::size_t steps, std::size_t blocks) {
    if (steps == 0 || blocks == 0) return;
    Region part = region;
    part.narrow(index, first, steps);
    visit(part, blocks_of({steps * blocks, axis.src, axis.dst}, steps));
  };
  if (axis.extent <= size) lead = 0;
  const std::size_t blocks = (axis.extent - lead) / size;
  const std::size_t rest = lead + (blocks * size);
  visit_part(0, lead, 1);
  visit_part(lead, size, blocks);
  visit_part(rest, axis.extent - rest, 1);
}

// Whether all rows of one side start at a multiple of `alignment`, which must be a power of two.
bool aligned(const Region& region, Side side, std::size_t alignment) {
  std::size_t bits = region.ref().start(side);
  for (const Axis& axis : region.axes()) bits |= axis.extent > 1 ? magnitude(axis.stride(side)) : 0;
  return (bits & (alignment - 1)) == 0;
}

class KernelChooser {
 public:
  KernelChooser(CacheMode mode, const Config& config, base::FunctionRef<const Pass&> visit)
      : mode_(mode), kernels_(config.kernels), tuning_(config.tuning), visit_(visit) {}

  void choose(const Region& region) const {
    if (region.width > 2 * tuning_.segment_bytes) return cut_long_rows(region);
    if (region.rank() < 2 || region.width > widest_narrow_row) return along_first_axis(region);
    if (interleave(region)) return;
    const std::size_t closest = closest_in_source(region);
    if (closest != 0 && split(region, closest)) return;
    if (closest != 0 && suits_tiles(region, closest)) return cut_tiles(region, closest);
    if (closest != 0 || region[0].extent < tuning_.short_axis)
      return cut_cache_blocks(region, closest);
    along_first_axis(region);
  }

 private:
  // The axis with the smallest source stride, broadcasts aside.
  static std::size_t closest_in_source(const Region& region) {
    std::size_t closest = 0;
    for (std::size_t i = 1; i < region.rank(); ++i) {
      if (region[i].src != 0 && magnitude(region[i].src) < magnitude(region[closest].src)) {
        closest = i;
      }
    }
    return closest;
  }

  void cut_long_rows(Region region) const {
    region.insert(0, {region.width, 1, 1});
    const std::size_t lead = (0 - region.dst) % line_bytes;
    for_each_part(region, 0, lead, tuning_.segment_bytes, [&](Region& part, Axis segments) {
      part.width = part.remove(0).extent;
      if (segments.extent > 1) part.insert(0, segments);
      along_first_axis(part);
    });
  }

  [[nodiscard]] bool interleave(const Region& region) const {
    const std::ptrdiff_t width = signed_size(region.width);
    const Axis planes = region[0];
    if (planes.dst != width || region[1].src != width ||
        region[1].dst != width * signed_size(planes.extent)) {
      return false;
    }
    const KernelSet set = kernels_.interleave(region.width, planes.extent);
    if (!set || !aligned(region, Side::destination, region.width)) return false;
    Region cells = region;
    cells.remove(0);
    emit(cells, Method::interleave, set, false, planes);
    return true;
  }

  [[nodiscard]] bool split(const Region& region, std::size_t closest) const {
    const std::ptrdiff_t width = signed_size(region.width);
    const Axis planes = region[closest];
    if (planes.src != width || region[0].dst != width ||
        region[0].src != width * signed_size(planes.extent) ||
        region[0].extent * region.width < line_bytes) {
      return false;
    }
    KernelSet set = kernels_.split(region.width, planes.extent);
    if (!set || !aligned(region, Side::source, region.width)) return false;
    if (!aligned(region, Side::destination, region.width) ||
        magnitude(planes.dst) % line_bytes != 0 ||
        region[0].extent * region.width < tuning_.streaming_plane) {
      set.streaming = nullptr;
    }
    Region cells = region;
    cells.remove(closest);
    emit(cells, Method::split, set, false, {}, planes);
    return true;
  }

  [[nodiscard]] bool suits_tiles(const Region& region, std::size_t closest) const {
    return region.width < line_bytes && region[0].dst == signed_size(region.width) &&
           magnitude(region[closest].src) < line_bytes && region[0].extent >= tuning_.short_axis &&
           region[closest].extent >= tuning_.short_axis;
  }

  void cut_tiles(Region region, std::size_t closest) const {
    if (region[closest].src < 0) region.flip(closest);
    region.insert(1, region.remove(closest));

    // A tile is about square, or as broad as the source's rows if those are short. Where the width
    // allows, its destination rows are whole cache lines.
    const std::size_t elements = std::max<std::size_t>(1, tuning_.tile_bytes / region.width);
    const std::size_t per_line = line_bytes / std::gcd(region.width, line_bytes);
    const auto side = static_cast<std::size_t>(std::sqrt(static_cast<double>(elements)));
    const bool whole_rows = region[1].extent <= 2 * side;
    std::size_t rows = whole_rows ? elements / region[1].extent / per_line * per_line : 0;
    if (rows == 0) rows = base::round_up(side, per_line);
    rows = std::min({rows, elements, region[0].extent});
    const std::size_t fitting = elements / rows;
    const std::size_t columns = region[1].extent <= fitting ? fitting : std::bit_floor(fitting);
    const std::size_t lead =
        mode_ == CacheMode::streaming ? cells_to_line(region.dst, region.width) % rows : 0;

    for_each_part(region, 0, lead, rows, [&](const Region& band, Axis bands) {
      for_each_part(band, 1, 0, columns, [&](Region& tile, Axis tiles) {
        const Axis along_dst = tile.remove(0);
        const Axis along_src = tile.remove(0);
        if (bands.extent > 1) tile.insert(0, bands);
        if (tiles.extent > 1) tile.insert(0, tiles);
        KernelSet set = kernels_.transpose;
        if (along_dst.extent * tile.width < 2 * line_bytes) set.streaming = nullptr;
        emit(tile, Method::transpose, set, true, along_dst, along_src);
      });
    });
  }

  // Cache blocking: the kernel runs along a long axis one block at a time. The axes that use the
  // same cache lines are traversed before the next block, while those lines are in L1.
  void cut_cache_blocks(Region region, std::size_t closest) const {
    std::size_t inner = 0;
    for (std::size_t i = 1; i < region.rank() && region[inner].extent < tuning_.short_axis; ++i) {
      if (region[i].extent > region[inner].extent) inner = i;
    }
    std::size_t sharing = inner;
    if (closest > inner) region.insert(++sharing, region.remove(closest));
    region.insert(0, region.remove(inner));
    if (sharing == 0) return along_first_axis(region);

    const std::size_t pitch = std::max(magnitude(region[0].src), magnitude(region[0].dst));
    const std::size_t row_bytes = std::min(pitch, std::max(region.width, line_bytes));
    const std::size_t rows =
        std::bit_floor(std::max(tuning_.cache_block_bytes / row_bytes, tuning_.short_axis));
    for_each_part(region, 0, 0, rows, [&](Region& part, Axis blocks) {
      if (blocks.extent > 1) part.insert(sharing + 1, blocks);
      along_first_axis(part, true);
    });
  }

  void along_first_axis(const Region& region, bool blocked = false) const {
    if (region.rank() > 0 && region.width <= widest_packed_row &&
        along_packed_axis(region, blocked))
      return;
    KernelSet set = kernels_.rows(region.width);
    const std::size_t pitch = region.rank() > 0 ? magnitude(region[0].dst) : 0;
    const bool whole_lines =
        region.width % line_bytes == 0 && aligned(region, Side::destination, line_bytes);
    if (whole_lines) set.streaming = kernels_.streaming_lines;
    if (!streaming_pays(region.width, pitch, whole_lines)) set.streaming = nullptr;
    emit(region, Method::rows, set, blocked);
  }

  [[nodiscard]] bool streaming_pays(std::size_t width, std::size_t pitch, bool whole_lines) const {
    if (width >= tuning_.always_streaming_width) return true;
    if (pitch > tuning_.sparsest_streaming * width) return false;
    return whole_lines || (width >= tuning_.streaming_width && pitch >= width + line_bytes);
  }

  // False if no kernel for a packed side suits the first axis.
  [[nodiscard]] bool along_packed_axis(const Region& region, bool blocked) const {
    const Axis axis = region[0];
    const std::ptrdiff_t width = signed_size(region.width);
    const std::size_t bytes = axis.extent * region.width;
    if (bytes <= line_bytes) return false;
    const auto ways = [&](std::ptrdiff_t pitch) {
      return pitch > 0 && pitch % width == 0 ? magnitude(pitch / width) : 0;
    };
    const auto take = [&](Method method, const KernelSet& set) {
      if (set) emit(region, method, set, blocked);
      return static_cast<bool>(set);
    };
    if (axis.dst != width) {
      return axis.src == width &&
             take(Method::spread, kernels_.spread(region.width, ways(axis.dst)));
    }
    KernelSet set = kernels_.deinterleave(region.width, ways(axis.src));
    if (!aligned(region, Side::source, region.width)) set = {};
    if (set &&
        (!aligned(region, Side::destination, region.width) || bytes < tuning_.streaming_plane)) {
      set.streaming = nullptr;
    }
    // A shuffle's table of indices takes as long to build as a few rows take to move.
    return take(Method::deinterleave, set) ||
           (axis.extent >= tuning_.few_rows &&
            take(Method::shuffle, kernels_.shuffle(region.width, axis.src)));
  }

  void emit(const Region& region, Method method, const KernelSet& set, bool blocked,
            Axis along_dst = {}, Axis along_src = {}) const {
    const bool streaming = mode_ == CacheMode::streaming && set.streaming != nullptr;
    const Kernel far = streaming ? set.streaming : set.far;
    const Axis first = region.rank() > 0 ? region[0] : Axis{1, 0, 0};
    Pass pass{.region = region,
              .cells = {region.width, first.src, first.dst, along_dst, along_src},
              .method = method,
              .blocked = blocked,
              .streaming = streaming,
              .kernel = mode_ == CacheMode::near ? set.near : far,
              .stripes = mode_ == CacheMode::near ? 1 : set.stripes,
              .single_stripe = set.near};
    if (region.rank() == 0) pass.region.push(first);
    visit_(pass);
  }

  CacheMode mode_;
  const Kernels& kernels_;
  const Tuning& tuning_;
  base::FunctionRef<const Pass&> visit_;
};

}  // namespace

void for_each_pass(plan::RegionRef region, CacheMode mode, const Config& config,
                   base::FunctionRef<const Pass&> visit) {
  KernelChooser(mode, config, visit).choose(Region(region));
}

}  // namespace pitchwise::cpu
