#include "runtime/batch.hpp"

#include "runtime/lock.hpp"
#include "runtime/memory.hpp"
#include "runtime/observer.hpp"
#include "runtime/status.hpp"

namespace pitchwise::runtime {
namespace {

using plan::Side;

// Not listed among the allocations: only its command knows it.
AllocationRef make_staging(std::size_t size) {
  auto staging = std::make_shared<Allocation>(Allocation{.kind = Kind::pinned, .size = size});
  auto* bytes = new (std::nothrow) std::byte[size];
  if (bytes == nullptr)
    refuse(Status::out_of_memory, "the host has no room to stage {} bytes", size);
  staging->backing = Backing(bytes, std::default_delete<std::byte[]>());
  staging->start = plan::address_of(bytes);
  return staging;
}

}  // namespace

void submit_copy(Stream& stream, Copy&& copy, SourceRead read) {
  if (read == SourceRead::in_order) return stream.submit(std::move(copy));
  const plan::RegionRef region = copy.region.ref();
  EarlyReads early_reads;
  early_reads.add(region, read);
  if (read == SourceRead::during_call) {
    const HostCopy read_now = stream.backend().reader({&copy.src, 1});
    const Unlocked unlocked;
    AllocationRef staging = make_staging(region.bytes());
    const plan::Staged staged = plan::stage_through(region, staging->start);
    read_now(staged.in);
    copy.region = CompactRegion(staged.out);
    copy.src = std::move(staging);
  }
  stream.submit(std::move(copy), {.early_reads = &early_reads});
}

void submit_copy(Stream& stream, BatchCopy&& batch, SourceRead read) {
  const plan::RegionList& regions = batch.batch->regions;
  if (read == SourceRead::during_call) {
    BatchBuilder builder(regions.size(), AllocationSet(std::move(batch.allocations)));
    for (std::size_t index = 0; index < regions.size(); ++index) {
      builder.add(batch.shift(regions[index]), read);
    }
    return builder.submit(stream, batch.gpu_options);
  }
  EarlyReads early_reads;
  if (read == SourceRead::any_time && observed()) {
    for (std::size_t index = 0; index < regions.size(); ++index) {
      early_reads.add(batch.shift(regions[index]), read);
    }
  }
  stream.submit(std::move(batch), {.early_reads = &early_reads});
}

void AllocationSet::add(Side side, const AllocationRef& allocation) {
  const Allocation*& last = last_[side == Side::source ? 0 : 1];
  if (!allocation || allocation.get() == last) return;
  last = allocation.get();
  if (seen_.insert(last).second) all_.push_back(allocation);
}

void AllocationSet::add(const Operands& operands) {
  for (const Side side : {Side::source, Side::destination}) add(side, operands[side]);
}

BatchBuilder::BatchBuilder(std::size_t count, AllocationSet allocations)
    : allocations_(std::move(allocations)) {
  plan::check_entry_count(count);
  entries_.reserve(count);
}

void BatchBuilder::add(const plan::RegionRef& region, SourceRead read) {
  entries_.add(region, read == SourceRead::during_call);
  if (read != SourceRead::in_order) early_reads_.add(region, read);
}

void BatchBuilder::add(const plan::RegionRef& region, const Operands& operands, SourceRead read) {
  add(region, read);
  if (region.width == 0) return;
  allocations_.add(operands);
  reads_pageable_ |=
      is_pageable_to_vendor(operands[Side::source]) && read != SourceRead::during_call;
  writes_pageable_ |= is_pageable_to_vendor(operands[Side::destination]);
  const auto is_pinned = [&](Side side) { return operands[side] && operands[side]->on_host(); };
  copies_within_host_ |= is_pinned(Side::source) && is_pinned(Side::destination);
}

BatchCopy BatchBuilder::stage_and_plan(const Stream& stream) {
  BatchCopy command{.batch = {}, .shift = {}, .allocations = std::move(allocations_).take()};
  const bool stages = entries_.staging_bytes() > 0;
  const HostCopy read_now = stages ? stream.backend().reader(command.allocations) : nullptr;
  const Unlocked unlocked;
  if (stages) {
    command.allocations.push_back(make_staging(entries_.staging_bytes()));
    entries_.stage(command.allocations.back()->start, read_now);
  }
  const plan::RegionList& regions = entries_.regions();
  const auto entry = [&](std::size_t index) { return regions[index]; };
  const bool is_native = stream.context()->api == Api::native;
  std::optional<plan::BatchPlan> planned = is_native ? plan::plan_batch(regions.size(), entry)
                                                     : plan::try_plan_batch(regions.size(), entry);
  if (!planned || (planned->writes_a_source && !is_native)) {
    notify(&Observer::batch_overlaps, regions);
    command.in_order = true;
    planned.emplace();
    for (std::size_t index = 0; index < regions.size(); ++index) {
      if (regions[index].width != 0) planned->add(regions[index]);
    }
  }
  command.batch = std::make_shared<plan::BatchPlan>(std::move(*planned));
  return command;
}

void BatchBuilder::submit(Stream& stream, GpuOptions options) {
  BatchCopy command = stage_and_plan(stream);
  command.gpu_options = options;
  command.gpu_options.prefers_overlap = prefers_overlap_;
  stream.submit(std::move(command), {.early_reads = &early_reads_});
}

}  // namespace pitchwise::runtime
