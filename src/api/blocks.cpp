#include "cpu/blocks.hpp"

#include <pitchwise/blocks.hpp>

#include "api/views.hpp"
#include "base/error.hpp"
#include "cpu/engine.hpp"
#include "cpu/indices.hpp"
#include "plan/overlap.hpp"

namespace pitchwise {
namespace {

using base::fail;

std::size_t count_of(const Blocks& blocks, const char* name) {
  if (blocks.view.rank() == 0) fail(ErrorCode::invalid_value, "{}.view has no axis", name);
  return blocks.indices ? blocks.indices->size() : blocks.view.shape()[0];
}

void check_range(cpu::Indices indices, std::size_t extent, const char* name) {
  if (const auto position = cpu::first_out_of_range(indices, extent)) {
    fail(ErrorCode::out_of_bounds, "{}.indices[{}] is {}, but there are {} blocks", name, *position,
         indices[*position], extent);
  }
}

void check_destinations(cpu::Indices indices, std::size_t extent) {
  if (cpu::are_surely_distinct(indices, extent)) return;
  check_range(indices, extent, "to");
  if (const auto index = cpu::IndexSet(indices, extent).repeated()) {
    const auto first = std::ranges::find(indices, *index);
    const auto second =
        std::find(first == indices.end() ? first : first + 1, indices.end(), *index);
    fail(ErrorCode::overlap, "to.indices[{}] and to.indices[{}] are both {}",
         first - indices.begin(), second - indices.begin(), *index);
  }
}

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

bool are_the_same(const View& a, const View& b) {
  return a.data() == b.data() && a.shape() == b.shape() && a.strides() == b.strides();
}

void check_and_copy(const Blocks& from, const Blocks& to) {
  const std::size_t count = count_of(to, "to");
  if (const std::size_t other = count_of(from, "from"); other != count) {
    fail(ErrorCode::invalid_value, "from has {} blocks, but to has {}", other, count);
  }
  if (!from.indices && !to.indices) return cpu::copy(api::lower({from.view, to.view}));
  if (from.indices) check_range(*from.indices, from.view.shape()[0], "from");
  if (to.indices) check_destinations(*to.indices, to.view.shape()[0]);
  const Range first{0, std::min<std::size_t>(count, 1)};
  const plan::Region block = api::lower({from.view.slice(first), to.view.slice(first)});

  if (block.empty()) return;
  if (!(base::Checked(count) * block.ref().bytes()).fits()) {
    fail(ErrorCode::overflow, "{} blocks of {} bytes are too many", count, block.ref().bytes());
  }

  const plan::Region destination = api::lower({to.view, to.view});
  const plan::Region source = api::lower_source(from.view);
  bool may_overlap = false;
  if (to.indices && from.indices && are_the_same(from.view, to.view)) {
    const cpu::IndexSet written(*to.indices, to.view.shape()[0]);
    may_overlap = std::ranges::any_of(*from.indices,
                                      [&](std::int64_t index) { return written.contains(index); });
  } else {
    may_overlap = plan::overlap(source, plan::Side::source, destination, plan::Side::destination) !=
                  plan::Overlap::no;
  }
  const plan::Bounds bounds = destination.ref().bounds(plan::Side::destination);
  std::array<std::vector<std::int64_t>, 2> spares;
  const cpu::BlockCopy blocks{block, places_of(from, bounds, spares[0]),
                              places_of(to, bounds, spares[1]), count};
  may_overlap ? cpu::copy_blocks_staged(blocks) : cpu::copy_blocks(blocks);
}

}  // namespace

void copy_blocks(const Blocks& from, const Blocks& to) {
  base::for_operation("copy_blocks", [&] { check_and_copy(from, to); });
}

}  // namespace pitchwise
