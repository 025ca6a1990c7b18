// Stream::copy_blocks(): a block table where the back end takes one, and else a batch.
#include "api/blocks.hpp"
#include "api/handles.hpp"
#include "api/views.hpp"
#include "rules/descriptors.hpp"

namespace pitchwise {
namespace {

using plan::Side;
using runtime::BlockTable;

// Copies the indices of one side, or checks their place if they are on the device.
BlockTable::List list_of(const Blocks& blocks, Side side, runtime::AllocationLookup& lookup,
                         runtime::AllocationSet& allocations) {
  BlockTable::List list{{}, 0, blocks.view.strides()[0], blocks.view.shape()[0]};
  if (!blocks.indices) return list;
  const plan::Address start = plan::address_of(blocks.indices->data());
  runtime::Operands operands(lookup);
  operands.bind(Side::source, {start, start, blocks.indices->size_bytes(), {}});
  if (const runtime::AllocationRef& holder = operands[Side::source]; holder && !holder->on_host()) {
    if (start % sizeof(std::int64_t) != 0 || list.blocks == 0) {
      base::fail(ErrorCode::invalid_value, "the indices at {:#x} {}", start,
                 list.blocks == 0 ? "have no blocks to choose from" : "are not aligned to 8 bytes");
    }
    allocations.add(side, holder);
    list.on_device = start;
    return list;
  }
  list.on_host.assign(blocks.indices->begin(), blocks.indices->end());
  return list;
}

void check_on_host(BlockTable& table) {
  auto& [from, to, count, skips_missing] = table;
  if (skips_missing && !to.on_host.empty()) {
    // A destination that is not written may repeat.
    for (std::size_t at = 0; at < from.on_host.size(); ++at) {
      if (from.on_host[at] == -1) to.on_host[at] = -1;
    }
  }
  api::check_sources(from.on_host, from.blocks, skips_missing);
  api::check_destinations(to.on_host, to.blocks, skips_missing);
}

// For indices on the host.
runtime::BatchBuilder batch_of(const plan::RegionRef& block, const BlockTable& table,
                               runtime::AllocationLookup& lookup) {
  return rules::build_batch(table.count, lookup, [&](std::size_t at, runtime::Operands& operands) {
    const auto index_in = [&](const BlockTable::List& list) {
      return list.on_host.empty() ? at : static_cast<std::size_t>(list.on_host[at]);
    };
    plan::RegionRef region{};
    if (index_in(table.from) < table.from.blocks && index_in(table.to) < table.to.blocks) {
      region = {plan::stepped(block.src, index_in(table.from), table.from.pitch),
                plan::stepped(block.dst, index_in(table.to), table.to.pitch), block.width,
                block.axes};
      operands.bind(region);
    }
    return rules::Entry<plan::RegionRef>{region, runtime::SourceRead::in_order};
  });
}

void submit_blocks(const Blocks& from, const Blocks& to, bool skips_missing,
                   runtime::Stream& stream, runtime::GpuOptions gpu_options) {
  const std::size_t count = api::count_of(from, to);
  plan::check_entry_count(count);
  if (count == 0) return void(api::lower_block(from.view, to.view, 0));
  runtime::DeviceLookup lookup(stream.context()->device);
  runtime::AllocationSet allocations;
  const auto table = std::make_shared<BlockTable>(
      BlockTable{list_of(from, Side::source, lookup, allocations),
                 list_of(to, Side::destination, lookup, allocations), count, skips_missing});
  check_on_host(*table);
  if (table->from.blocks == 0 || table->to.blocks == 0) return;  // every position is missing
  const plan::Region block = api::lower_block(from.view, to.view, count);
  if (block.empty()) return;

  runtime::Operands pools(lookup);
  bool is_sparse = false;
  for (const auto& [side, view] :
       {std::pair{Side::source, &from.view}, {Side::destination, &to.view}}) {
    pools.bind_hull(side, api::bounds_of(*view));
    is_sparse |= pools[side] && pools[side]->is_sparse();
  }
  allocations.add(pools);
  const auto first = std::make_shared<plan::BatchPlan>();
  first->add(block);
  runtime::BatchCopy copies{.batch = first,
                            .shift = {},
                            .allocations = std::move(allocations).take(),
                            .gpu_options = gpu_options,
                            .blocks = table};

  if (table->from.on_device == 0 && table->to.on_device == 0) {
    if (api::may_overlap(from, to) || is_sparse || !stream.backend().takes_blocks(copies)) {
      return batch_of(block, *table, lookup).submit(stream, gpu_options);
    }
  } else if (api::may_overlap(from.view, to.view) && !api::are_the_same(from.view, to.view)) {
    base::fail(ErrorCode::overlap,
               "with indices on the device, from.view and to.view must be disjoint or the same");
  } else if (!stream.backend().takes_blocks(copies)) {
    base::fail(ErrorCode::not_supported,
               "indices on the device need a GPU's stream, memory that its kernels reach, and "
               "blocks of at most 256 MiB");
  }
  stream.submit(std::move(copies));
}

}  // namespace

void Stream::copy_blocks(const Blocks& from, const Blocks& to, const BlockOptions& options) const {
  state_->submit("Stream::copy_blocks", [&] {
    submit_blocks(from, to, options.skip_missing, *state_->stream, state_->gpu_options);
  });
}

}  // namespace pitchwise
