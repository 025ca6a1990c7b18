#include "backends/gpu/block_job.hpp"

namespace pitchwise::gpu {

bool BlockJob::takes(const runtime::BatchCopy& copies, const MemoryMap& memory_map) {
  const runtime::BlockTable& table = *copies.blocks;
  const plan::RegionRef block = copies.batch->regions[0];
  const std::optional<Route> route = memory_map.route_of(*copies.batch, {});
  if (!route || !route->kernels_reach() || block.bytes() > most_entry_bytes) return false;
  if (table.from.on_device == 0 && table.to.on_device == 0) {
    return chooses_kernel(choose(block, *route, table.count, with_settings(copies.gpu_options)));
  }
  return std::ranges::all_of(
      std::array{table.from.on_device, table.to.on_device},
      [&](Address list) { return list == 0 || kernels_reach(memory_map.around(list).space); });
}

BlockJob::BlockJob(const runtime::BatchCopy& copies, const MemoryMap& memory_map)
    : table_(copies.blocks) {
  const plan::RegionRef block = copies.batch->regions[0];
  const Method method =
      method_for(block, static_cast<std::size_t>(table_->from.pitch | table_->to.pitch));
  Encoder first;
  first.add(block, method);
  first.write_to(parameters_.first.words);
  has_only_spans_ = first.has_only_spans();
  const Header one = first.header();
  const std::size_t pieces_each = one.task_end[for_blocks];

  std::array<std::size_t, size_classes> entries{};
  entries[method.size_class] = table_->count;
  Header& header = parameters_.first.header;
  header = header_for(entries, table_->count * pieces_each);
  header.records = one.records;
  parameters_.pieces_each = divisor_of(std::max<std::size_t>(pieces_each, 1));
  parameters_.skips_missing = table_->skips_missing ? 1 : 0;

  const bool crosses_link = memory_map.around(block.src).space == MemorySpace::pinned ||
                            memory_map.around(block.dst).space == MemorySpace::pinned;
  max_sms_ = sm_cap(copies.gpu_options, block.bytes(), crosses_link ? block.bytes() : 0);
}

void BlockJob::submit(const Target& target) const {
  const auto& [from, to, count, skips_missing] = *table_;
  Lease lease(target.card.staging_pool, target.stream, target.graph);
  const std::size_t from_bytes = std::span(from.on_host).size_bytes();
  const std::size_t bytes = from_bytes + std::span(to.on_host).size_bytes();
  const auto write = [&](U64* words) {
    std::ranges::copy(table_->to.on_host, std::ranges::copy(table_->from.on_host, words).out);
  };
  const Address uploaded = bytes > 0 ? upload(bytes, write, target, lease) : 0;
  const auto list_of = [](const runtime::BlockTable::List& list, Address if_uploaded) {
    return IndexList{list.on_host.empty() ? list.on_device : if_uploaded,
                     static_cast<U64>(list.pitch), list.blocks};
  };
  BlockParameters parameters = parameters_;
  parameters.from = list_of(from, uploaded);
  parameters.to = list_of(to, uploaded + from_bytes);
  launch_copy(has_only_spans_ ? target.card.block_spans : target.card.block_boxes,
              parameters.first.header, max_sms_, target);
}

}  // namespace pitchwise::gpu
