#include "cpu/tile.hpp"

#include <utility>

#include "cpu/cursor.hpp"

namespace pitchwise::cpu {
namespace {

using base::magnitude;
using plan::Axis;
using plan::Region;
using plan::Side;

// The axes along which one side is evenly spaced, from its closest outward.
class Chain {
 public:
  Chain(const Region& region, Side side) {
    std::size_t closest = 0;
    for (std::size_t i = 0; i < region.rank(); ++i) {
      const std::size_t stride = magnitude(region[i].stride(side));
      if (stride == 0 || region[i].extent == 1 || (closest != 0 && stride >= closest)) continue;
      closest = stride;
      axes_[0] = i;
    }
    pitch = closest;
    size_ = closest != 0 ? 1 : 0;
    for (std::size_t length = 0; std::exchange(length, size_) != size_;) {
      const Axis& last = region[axes_[size_ - 1]];
      for (std::size_t i = 0; i < region.rank() && size_ == length; ++i) {
        if (region[i].extent > 1 &&
            magnitude(region[i].stride(side)) == magnitude(last.stride(side)) * last.extent)
          axes_[size_++] = i;
      }
    }
  }

  [[nodiscard]] std::span<const std::size_t> axes() const { return {axes_.data(), size_}; }

  std::size_t pitch;

 private:
  std::array<std::size_t, Region::max_axes> axes_{};
  std::size_t size_;
};

// One side of a tile that is growing.
struct Growth {
  Chain chain;
  bool is_done = false;

  // Its run in bytes, and the axis that ends it, if that has more steps.
  [[nodiscard]] std::pair<std::size_t, const std::size_t*> run(const Region& region,
                                                               const TileShape& shape) const {
    std::size_t bytes = chain.pitch;
    for (const std::size_t& axis : chain.axes()) {
      bytes *= shape[axis];
      if (shape[axis] < region[axis].extent) return {bytes, &axis};
    }
    return {bytes, nullptr};
  }
};

// Multiplies a table of `count` offsets by an axis.
void extend(std::span<std::ptrdiff_t> table, std::size_t& count, std::size_t extent,
            std::ptrdiff_t stride) {
  for (std::size_t at = count; at < count * extent; ++at) table[at] = table[at - count] + stride;
  count *= extent;
}

void list_lines(TileBuffer& buffer, const Region& whole, const Chain& source) {
  buffer.line_count = 0;
  Region runs(0, 0, whole.width);
  std::size_t in_run = 0;
  for (const std::size_t index : source.axes()) {
    const Axis& axis = whole[index];
    runs.width += (axis.extent - 1) * magnitude(axis.src);
    if (axis.src < 0) runs.src = plan::stepped(runs.src, axis.extent - 1, axis.src);
    in_run |= std::size_t{1} << index;
  }
  for (std::size_t index = 0; index < whole.rank(); ++index) {
    if ((in_run >> index & 1) == 0 && whole[index].src != 0) runs.push(whole[index]);
  }
  // A run may start anywhere in a line.
  const std::size_t each = base::ceil_div(runs.width - 1, line_bytes) + 1;
  Cursor cursor;
  cursor.seek(runs, 0);
  for (std::size_t left = runs.ref().rows(); left > 0; --left, cursor.advance(runs, 1)) {
    for (std::size_t line = 0; line < each; ++line) {
      if (buffer.line_count == buffer.lines.size()) return;
      buffer.lines[buffer.line_count++] =
          static_cast<std::ptrdiff_t>(cursor.src() + std::min(line * line_bytes, runs.width - 1));
    }
  }
}

}  // namespace

TileShape choose_tile(const Region& region, const Tuning& tuning) {
  TileShape shape;
  shape.fill(1);
  std::size_t bytes = region.width;
  Growth to{{region, Side::destination}};
  Growth from{{region, Side::source}};
  while (!to.is_done || !from.is_done) {
    const auto [written, dst_axis] = to.run(region, shape);
    const auto [read, src_axis] = from.run(region, shape);
    const bool grows_dst = from.is_done || (!to.is_done && written < 2 * read);
    const std::size_t* const axis = grows_dst ? dst_axis : src_axis;
    const std::size_t steps =
        axis == nullptr
            ? 0
            : std::min({region[*axis].extent, 2 * shape[*axis],
                        Tile::most_steps * shape[*axis] * (grows_dst ? to : from).chain.pitch /
                            (grows_dst ? written : read)});
    if (axis == nullptr || steps <= shape[*axis] ||
        bytes / shape[*axis] * steps > tuning.tile_bytes) {
      (grows_dst ? to : from).is_done = true;
    } else {
      bytes = bytes / shape[*axis] * steps;
      shape[*axis] = steps;
    }
  }
  // A short axis is cut evenly, so that no tile is a sliver.
  constexpr std::size_t few_blocks = 4;
  for (std::size_t i = 0; i < region.rank(); ++i) {
    const std::size_t blocks = base::ceil_div(region[i].extent, shape[i]);
    if (shape[i] > 1 && blocks <= few_blocks) shape[i] = base::ceil_div(region[i].extent, blocks);
  }
  return shape;
}

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): the tables are filled as far as they
// count
Tile::Tile(const Region& whole, TileBuffer* room)
    : layers(0, 0, whole.width), runs(0, 0, whole.width), buffer(room) {
  const bool is_buffered = buffer != nullptr;
  Region to_output(0, 0, whole.width);
  for (auto packed = static_cast<std::ptrdiff_t>(whole.width); const Axis& axis : whole.axes()) {
    to_output.push({axis.extent, axis.src, is_buffered ? packed : axis.dst});
    runs.push({axis.extent, packed, axis.dst});
    packed *= static_cast<std::ptrdiff_t>(axis.extent);
  }
  const Chain source(to_output, Side::source);
  const Chain output(to_output, Side::destination);
  element_pitch = static_cast<std::ptrdiff_t>(source.pitch);
  row_sources[0] = column_outputs[0] = 0;

  // Each side takes its next axis, unless the other has taken that. Rows are first to fill a
  // vector,
  // if the columns can make do with a word.
  std::size_t taken = 0;
  std::span row_axes = output.pitch == whole.width ? output.axes() : std::span<const std::size_t>();
  std::span column_axes = source.axes();
  while (!row_axes.empty() || !column_axes.empty()) {
    const bool for_rows =
        column_axes.empty() ||
        (!row_axes.empty() &&
         (rows <= columns || (rows * whole.width < line_bytes && columns * whole.width >= 4)));
    std::span<const std::size_t>& axes = for_rows ? row_axes : column_axes;
    const std::size_t index = axes.front();
    const Axis axis = to_output[index];
    if ((taken >> index & 1) != 0 || (for_rows ? rows : columns) * axis.extent > most_steps) {
      axes = {};
      continue;
    }
    axes = axes.subspan(1);
    taken |= std::size_t{1} << index;
    if (for_rows) {
      extend(row_sources, rows, axis.extent, axis.src);
    } else if (axis.src > 0) {
      extend(column_outputs, columns, axis.extent, axis.dst);
    } else {  // from its other end
      layers.src = plan::stepped(layers.src, axis.extent - 1, axis.src);
      layers.dst = plan::stepped(layers.dst, axis.extent - 1, axis.dst);
      extend(column_outputs, columns, axis.extent, -axis.dst);
    }
  }
  for (std::size_t index = 0; index < to_output.rank(); ++index) {
    if ((taken >> index & 1) == 0 && to_output[index].extent > 1) layers.push(to_output[index]);
  }
  if (layers.rank() == 0) layers.push({1, 0, 0});

  if (!is_buffered) {
    columns_at_once = 16;
    return;
  }
  runs.fold();
  if (runs.rank() == 0) runs.push({1, 0, 0});
  list_lines(*buffer, whole, source);
}

}  // namespace pitchwise::cpu
