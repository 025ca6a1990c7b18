#include "cpu/passes.hpp"

#include <bit>
#include <memory>
#include <new>

#include "cpu/shuffle.hpp"
#include "cpu/tile.hpp"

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
      : mode_(mode),
        config_(config),
        kernels_(config.kernels),
        tuning_(config.tuning),
        visit_(visit) {}

  void choose(const Region& region) const {
    if (region.width > 2 * tuning_.segment_bytes) return cut_long_rows(region);
    const std::size_t closest = closest_in_source(region);
    // Within L3, whole lines move fastest in the plain order of the destination.
    if (mode_ != CacheMode::streaming && closest != 0 && region.width >= line_bytes)
      return KernelChooser(CacheMode::near, config_, visit_).along_first_axis(region);
    if (region.rank() < 2 || region.width >= tuning_.widest_tiled_row)
      return along_first_axis(region);
    if (shuffle_cells(region)) return;
    if (interleave(region) || (closest != 0 && split(region, closest))) return;
    if (suits_tiles(region, closest)) return cut_tiles(region);
    if (region.width <= widest_narrow_row &&
        (closest != 0 || region[0].extent < tuning_.short_axis))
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

  // A tile makes longer runs of it, together with other axes.
  static bool is_short(const Axis& axis, const Region& region) {
    return axis.extent * region.width < (region.rank() > 2 ? 2 : 1) * line_bytes;
  }

  // The first `inner` axes make a pixel, and the next a row of pixels. Such rows are the cells.
  [[nodiscard]] bool shuffle(const Region& region, std::size_t inner, bool blocked) const {
    const plan::RegionRef pixel{region.src, region.dst, region.width, region.axes().first(inner)};
    const Axis row = region[inner];
    // The tables take as long to build as a few rows take to move.
    if (row.src == 0 || row.extent * pixel.bytes() < lane_bytes ||
        region.ref().rows() < tuning_.few_rows)
      return false;
    const std::size_t vector_bytes = kernels_.vector_bytes;
    if (!suits_shuffle(pixel, row, vector_bytes) ||
        (inner == 0 && magnitude(row.src) + region.width > lane_bytes))
      return false;
    // Both are left uninitialised until they are planned, which matters to a small image.
    Period period;
    Shuffle steps;
    const bool has_period = plan_period(period, pixel, row, vector_bytes);
    const auto emit_rows = [&](Region& part, Axis segments) {
      Cells cells{.along_dst = part.remove(0)};
      const std::size_t extent = cells.along_dst.extent;
      if (segments.extent > 1) part.insert(0, segments);
      KernelSet set;
      if (has_period && extent >= period.cells) {
        cells.period = &period;
        set = kernels_.periods(period);
      } else {
        steps = plan_shuffle(pixel, row, vector_bytes);
        cells.shuffle = &steps;
        set = kernels_.shuffle(steps);
      }
      if (extent * pixel.bytes() < tuning_.streaming_plane) set.streaming = nullptr;
      emit(part, Method::shuffle, set, blocked, cells, pixel.rows() * extent);
    };
    const Region pixels({region.src, region.dst, region.width, region.axes().subspan(inner)});
    // Threads share whole cells.
    const bool cuts = row.extent * pixel.bytes() > tuning_.work_per_thread / 2;
    const std::size_t segment =
        cuts ? base::round_up(tuning_.segment_bytes / pixel.bytes(), line_bytes) : row.extent;
    for_each_part(pixels, 0, cuts ? cells_to_line(region.dst, pixel.bytes()) : 0, segment,
                  emit_rows);
    return true;
  }

  // The cell takes as many axes as are packed within a lane.
  [[nodiscard]] bool shuffle_cells(const Region& region) const {
    std::size_t inner = 0;
    std::size_t bytes = region.width;
    const auto is_packed = [&] {
      return inner < region.rank() && region[inner].dst == signed_size(bytes);
    };
    while (is_packed() && bytes * region[inner].extent <= lane_bytes)
      bytes *= region[inner++].extent;
    return inner > 0 && is_packed() && shuffle(region, inner, false);
  }

  [[nodiscard]] bool interleave(const Region& region) const {
    const std::ptrdiff_t width = signed_size(region.width);
    const Axis planes = region[0];
    if (planes.dst != width || region[1].src != width ||
        region[1].dst != width * signed_size(planes.extent) || is_short(region[1], region)) {
      return false;
    }
    const KernelSet set = kernels_.interleave(region.width, planes.extent);
    if (!set || !aligned(region, Side::destination, region.width)) return false;
    Region cells = region;
    cells.remove(0);
    emit(cells, Method::interleave, set, false, {.along_dst = planes}, planes.extent);
    return true;
  }

  [[nodiscard]] bool split(const Region& region, std::size_t closest) const {
    const std::ptrdiff_t width = signed_size(region.width);
    const Axis planes = region[closest];
    if (planes.src != width || region[0].dst != width ||
        region[0].src != width * signed_size(planes.extent) || is_short(region[0], region)) {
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
    emit(cells, Method::split, set, false, {.along_src = planes}, planes.extent);
    return true;
  }

  // With only a few rows on one side, the kernels for a packed side are faster.
  [[nodiscard]] bool suits_tiles(const Region& region, std::size_t closest) const {
    const std::size_t pitch = magnitude(region[closest].src);
    const auto is_few = [&](const Axis& first, Side side) {
      const auto continues = [&](const Axis& next) {
        return magnitude(next.stride(side)) == magnitude(first.stride(side)) * first.extent;
      };
      return first.extent < tuning_.short_axis &&
             (pitch != region.width ||
              (region.width < lane_bytes && std::ranges::none_of(region.axes(), continues)));
    };
    const bool is_flat =
        is_few(region[0], Side::destination) || is_few(region[closest], Side::source);
    return closest != 0 && region[0].dst == signed_size(region.width) && region[0].src != 0 &&
           !is_flat && (pitch < line_bytes || pitch == region.width) &&
           region.width <= tuning_.tile_bytes;
  }

  void cut_tiles(const Region& region) const {
    // Data that is in L3 moves 1.6 times as fast with no buffer, and other data can do without.
    const std::unique_ptr<TileBuffer> buffer(
        mode_ == CacheMode::streaming ? new (std::nothrow) TileBuffer : nullptr);
    cut_tiles_from(0, region, choose_tile(region, tuning_), Region(0, 0, region.width),
                   buffer.get());
  }

  // The axes from `index` on are still to be cut, and `outer` has those from tile to tile.
  void cut_tiles_from(std::size_t index, const Region& region, const TileShape& shape,
                      const Region& outer, TileBuffer* buffer) const {
    if (index == region.rank()) return emit_tiles(region, outer, buffer);
    const bool aligns =
        index == 0 && mode_ == CacheMode::streaming && region[0].extent > 4 * shape[0];
    const std::size_t lead = aligns ? cells_to_line(region.dst, region.width) % shape[0] : 0;
    for_each_part(region, index, lead, shape[index], [&](const Region& part, Axis tiles) {
      Region more = outer;
      if (tiles.extent > 1) more.push(tiles);
      cut_tiles_from(index + 1, part, shape, more, buffer);
    });
  }

  // Out of line, so that its tables lie on the stack only once.
  [[gnu::noinline]] void emit_tiles(const Region& whole, Region outer, TileBuffer* buffer) const {
    outer.src = whole.src;
    outer.dst = whole.dst;
    // Each tile then lies near the last in the source, in pages that the TLB still has.
    std::ranges::sort(outer.axes(), {}, [](const Axis& axis) { return magnitude(axis.src); });
    const Tile tile(whole, buffer);
    KernelSet set = buffer != nullptr ? kernels_.buffered_tiles : kernels_.direct_tiles;
    if (tile.runs.width < 2 * line_bytes) set.streaming = nullptr;
    emit(outer, Method::transpose, set, true, {.tile = &tile}, whole.ref().rows());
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
    if (region.rank() > 0 && region.width < lane_bytes && along_packed_axis(region, blocked))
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
    if (axis.src == 0)
      return region.width <= widest_repeated_row && take(Method::repeat, kernels_.repeat);
    // With wider gaps, it takes more instructions than a shuffle does.
    if (ways(axis.src) == 2 && take(Method::deinterleave, set)) return true;
    return shuffle(region, 0, blocked) || take(Method::deinterleave, set);
  }

  // `cells` lacks its width and pitches.
  void emit(const Region& region, Method method, const KernelSet& set, bool blocked,
            Cells cells = {}, std::size_t rows_per_cell = 1) const {
    const bool streaming = mode_ == CacheMode::streaming && set.streaming != nullptr;
    const Kernel far = streaming ? set.streaming : set.far;
    const Axis first = region.rank() > 0 ? region[0] : Axis{1, 0, 0};
    cells.width = region.width;
    cells.src_pitch = first.src;
    cells.dst_pitch = first.dst;
    Pass pass{.region = region,
              .cells = cells,
              .method = method,
              .blocked = blocked,
              .streaming = streaming,
              .kernel = mode_ == CacheMode::near ? set.near : far,
              .stripes = mode_ == CacheMode::near ? 1 : set.stripes,
              .single_stripe = set.near,
              .rows_per_cell = rows_per_cell};
    if (region.rank() == 0) pass.region.push(first);
    visit_(pass);
  }

  CacheMode mode_;
  const Config& config_;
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
