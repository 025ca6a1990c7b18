#include "api/blocks.hpp"

#include "api/views.hpp"
#include "base/error.hpp"
#include "cpu/blocks.hpp"
#include "cpu/engine.hpp"
#include "plan/overlap.hpp"

namespace pitchwise {
namespace api {
namespace {

using base::fail;

std::size_t count_of(const Blocks& blocks, const char* name) {
  if (blocks.view.rank() == 0) fail(ErrorCode::invalid_value, "{}.view has no axis", name);
  return blocks.indices ? blocks.indices->size() : blocks.view.shape()[0];
}

// `spare` holds them if some are left out.
cpu::Indices present_indices(cpu::Indices indices, bool skips_missing,
                             std::vector<std::int64_t>& spare) {
  if (!skips_missing) return indices;
  std::ranges::remove_copy(indices, std::back_inserter(spare), -1);
  return spare;
}

void check_range(cpu::Indices all, cpu::Indices present, std::size_t extent, const char* name) {
  if (const auto position = cpu::first_out_of_range(present, extent)) {
    const std::int64_t index = present[*position];
    fail(ErrorCode::out_of_bounds, "{}.indices[{}] is {}, but there are {} blocks", name,
         std::ranges::find(all, index) - all.begin(), index, extent);
  }
}

}  // namespace

std::size_t count_of(const Blocks& from, const Blocks& to) {
  const std::size_t count = count_of(to, "to");
  if (const std::size_t other = count_of(from, "from"); other != count) {
    fail(ErrorCode::invalid_value, "from has {} blocks, but to has {}", other, count);
  }
  return count;
}

plan::Region lower_block(const View& from, const View& to, std::size_t count) {
  const Range first{0, std::min<std::size_t>(count, 1)};
  const plan::Region block = lower({from.slice(first), to.slice(first)});
  if (!(base::Checked(count) * block.ref().bytes()).fits()) {
    fail(ErrorCode::overflow, "{} blocks of {} bytes are too many", count, block.ref().bytes());
  }
  return block;
}

void check_sources(cpu::Indices indices, std::size_t extent, bool skips_missing) {
  std::vector<std::int64_t> spare;
  check_range(indices, present_indices(indices, skips_missing, spare), extent, "from");
}

void check_destinations(cpu::Indices indices, std::size_t extent, bool skips_missing) {
  std::vector<std::int64_t> spare;
  const cpu::Indices present = present_indices(indices, skips_missing, spare);
  if (cpu::are_surely_distinct(present, extent)) return;
  check_range(indices, present, extent, "to");
  if (const auto index = cpu::IndexSet(present, extent).repeated()) {
    const auto first = std::ranges::find(indices, *index);
    const auto second =
        std::find(first == indices.end() ? first : first + 1, indices.end(), *index);
    fail(ErrorCode::overlap, "to.indices[{}] and to.indices[{}] are both {}",
         first - indices.begin(), second - indices.begin(), *index);
  }
}

bool are_the_same(const View& a, const View& b) {
  return a.data() == b.data() && a.shape() == b.shape() && a.strides() == b.strides();
}

bool may_overlap(const View& from, const View& to) {
  const plan::Region destination = lower({to, to});
  return plan::overlap(lower_source(from), plan::Side::source, destination,
                       plan::Side::destination) != plan::Overlap::no;
}

bool may_overlap(const Blocks& from, const Blocks& to) {
  if (!may_overlap(from.view, to.view)) return false;
  if (!to.indices || !from.indices || !are_the_same(from.view, to.view)) return true;
  std::vector<std::int64_t> spare;
  const bool has_missing = std::ranges::find(*to.indices, -1) != to.indices->end();
  const cpu::IndexSet written(present_indices(*to.indices, has_missing, spare), to.view.shape()[0]);
  return std::ranges::any_of(
      *from.indices, [&](std::int64_t index) { return index >= 0 && written.contains(index); });
}

}  // namespace api

namespace {

// The indices go to `spare` if the copy might write over them.
cpu::BlockPlaces places_of(const Blocks& blocks, plan::Bounds written,
                           std::vector<std::int64_t>& spare) {
  cpu::BlockPlaces places{blocks.view.strides()[0], nullptr, blocks.view.shape()[0]};
  if (!blocks.indices) return places;
  places.index = blocks.indices->data();
  const plan::Address start = plan::address_of(places.index);
  if (written.meets({start, start + blocks.indices->size_bytes()})) {
    spare.assign(blocks.indices->begin(), blocks.indices->end());
    places.index = spare.data();
  }
  return places;
}

void check_and_copy(const Blocks& from, const Blocks& to) {
  const std::size_t count = api::count_of(from, to);
  if (!from.indices && !to.indices) return cpu::copy(api::lower({from.view, to.view}));
  if (from.indices) api::check_sources(*from.indices, from.view.shape()[0]);
  if (to.indices) api::check_destinations(*to.indices, to.view.shape()[0]);
  const plan::Region block = api::lower_block(from.view, to.view, count);
  if (block.empty()) return;

  const bool may_overlap = api::may_overlap(from, to);
  const plan::Bounds written = api::bounds_of(to.view);
  std::array<std::vector<std::int64_t>, 2> spares;
  const cpu::BlockCopy blocks{block, places_of(from, written, spares[0]),
                              places_of(to, written, spares[1]), count};
  may_overlap ? cpu::copy_blocks_staged(blocks) : cpu::copy_blocks(blocks);
}

}  // namespace

void copy_blocks(const Blocks& from, const Blocks& to) {
  base::for_operation("copy_blocks", [&] { check_and_copy(from, to); });
}

}  // namespace pitchwise
