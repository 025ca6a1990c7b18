#include "cpu/blocks.hpp"

#include "cpu/copy.hpp"
#include "cpu/cursor.hpp"
#include "cpu/traversal.hpp"

namespace pitchwise::cpu {
namespace {

using base::magnitude;

RowNumbers numbers_of(const BlockPlaces& places, std::size_t first) {
  return {places.index != nullptr ? places.index + first : nullptr, places.extent - 1};
}

plan::Address offset_of(const BlockPlaces& places, std::size_t position) {
  return plan::stepped(0, places.index != nullptr ? numbers_of(places, 0)[position] : position,
                       places.pitch);
}

// The part of a BlockCopy at one step of the axes that lie outside the blocks' own.
class Layer {
 public:
  explicit Layer(const BlockCopy& blocks)
      : blocks_(blocks),
        inner_(0, 0, blocks.block.width),
        outer_(blocks.block.src, blocks.block.dst, blocks.block.width) {
    for (const plan::Axis& axis : blocks.block.axes()) {
      (magnitude(axis.dst) > magnitude(blocks.to.pitch) ? outer_ : inner_).push(axis);
    }
  }

  [[nodiscard]] const plan::Region& inner() const { return inner_; }
  [[nodiscard]] const plan::Region& outer() const { return outer_; }

  [[nodiscard]] plan::RegionRef at(const Cursor& layer, std::size_t position) const {
    return {layer.src() + offset_of(blocks_.from, position),
            layer.dst() + offset_of(blocks_.to, position), inner_.width, inner_.axes()};
  }

  void move(const Cursor& layer, std::size_t first, std::size_t count, CacheMode mode,
            const Config& config) const {
    if (inner_.rank() == 0) return move_rows(layer, first, count, mode, config);
    const bool is_quick = is_small(inner_, config.tuning);
    for (std::size_t position = first; position < first + count; ++position) {
      if (!is_quick) {
        copy_share(at(layer, position), {}, mode, config);
        continue;
      }
      if (mode != CacheMode::near && position + 1 < blocks_.count)
        prefetch_rows(at(layer, position + 1));
      copy_rows(at(layer, position), config);
    }
  }

 private:
  void move_rows(const Cursor& layer, std::size_t first, std::size_t count, CacheMode mode,
                 const Config& config) const {
    const auto skipped = [&](const BlockPlaces& side) {
      return side.index != nullptr ? 0 : offset_of(side, first);
    };

    const IndexedRows rows{
        stripe_at(layer.src() + skipped(blocks_.from), layer.dst() + skipped(blocks_.to)),
        numbers_of(blocks_.from, first), numbers_of(blocks_.to, first), count};
    config.kernels.indexed(inner_.width)(rows, {inner_.width, blocks_.from.pitch, blocks_.to.pitch},
                                         mode);
  }

  const BlockCopy& blocks_;
  plan::Region inner_;
  plan::Region outer_;
};

// Of one side of one layer.
std::size_t footprint_of(const BlockPlaces& side, std::size_t count, std::size_t block_footprint) {
  const std::size_t among = side.index != nullptr ? side.extent : count;
  return std::min(count * block_footprint, ((among - 1) * magnitude(side.pitch)) + block_footprint);
}

}  // namespace

void copy_blocks(const BlockCopy& blocks) {
  const Config& current = config();
  const Tuning& tuning = current.tuning;
  const Layer layer(blocks);
  const std::size_t layers = layer.outer().ref().rows();
  const std::size_t items = layers * blocks.count;
  const std::size_t each = strided_cost(layer.inner(), tuning).footprint / 2;
  Cursor first_layer;
  first_layer.seek(layer.outer(), 0);
  if (items < tuning.few_rows && each >= tuning.work_per_task) {
    // So few that threads do better to share each.
    for (std::size_t position = 0; position < blocks.count; ++position) {
      const plan::Shift shift{offset_of(blocks.from, position), offset_of(blocks.to, position)};
      copy_direct(shift(blocks.block), current);
    }
    return;
  }

  const std::size_t written = footprint_of(blocks.to, blocks.count, each);
  const std::size_t footprint = layers * (footprint_of(blocks.from, blocks.count, each) + written);
  const auto sample = [&](std::size_t quarters) {
    return layer.at(first_layer, blocks.count * quarters / 4);
  };
  const Schedule schedule = probed_schedule(
      {footprint, std::max(footprint, items * layer.inner().ref().rows() * tuning.row_work)},
      {sample(1), sample(2), sample(3)}, tuning);

  run_scheduled(schedule, sample(2), [&](std::size_t task) {
    const std::size_t begin = base::scale(items, task, schedule.tasks);
    Cursor cursor;
    cursor.seek(layer.outer(), begin / blocks.count);
    std::size_t first = begin % blocks.count;
    for (std::size_t left = base::scale(items, task + 1, schedule.tasks) - begin; left > 0;
         first = 0) {
      const std::size_t count = std::min(left, blocks.count - first);
      layer.move(cursor, first, count, schedule.mode, current);
      cursor.advance(layer.outer(), 1);
      left -= count;
    }
  });
}

void copy_blocks_staged(const BlockCopy& blocks) {
  const std::size_t bytes = blocks.block.ref().bytes();
  const auto temporary = allocate_temporary(blocks.count * bytes);
  const plan::Staged staged = plan::stage_through(blocks.block, plan::address_of(temporary.get()));
  const BlockPlaces in_turn{static_cast<std::ptrdiff_t>(bytes), nullptr, blocks.count};
  for (BlockCopy half : {BlockCopy{staged.in, blocks.from, in_turn, blocks.count},
                         {staged.out, in_turn, blocks.to, blocks.count}}) {
    if (half.from.index != nullptr || half.to.index != nullptr) {
      copy_blocks(half);
    } else {
      half.block.push({half.count, half.from.pitch, half.to.pitch});
      half.block.fold();
      copy_direct(half.block, config());
    }
  }
}

}  // namespace pitchwise::cpu
