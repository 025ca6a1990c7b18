#include "runtime/batch.hpp"

#include "runtime/lock.hpp"
#include "runtime/memory.hpp"
#include "runtime/observer.hpp"
#include "runtime/status.hpp"

namespace pitchwise::runtime {
namespace {

using plan::Side;

// Not listed among the allocations: only its command knows it.
Hold make_staging(std::size_t size) {
  auto staging = std::make_shared<Allocation>(Allocation{.kind = Kind::pinned, .size = size});
  auto* bytes = new (std::nothrow) std::byte[size];
  if (bytes == nullptr)
    refuse(Status::out_of_memory, "the host has no room to stage {} bytes", size);
  staging->block = Block(bytes, std::default_delete<std::byte[]>());
  staging->start = plan::address_of(bytes);
  return staging;
}

}  // namespace

void stage(Copy& copy, const HostCopy& read) {
  const Unlocked unlocked;
  const plan::RegionRef region = copy.box.region();
  note_source(region, SourceRead::during_call);
  Hold staging = make_staging(region.bytes());
  const plan::Staged staged = plan::stage_through(region, staging->start);
  read(staged.in);
  copy.box = Box(staged.out);
  copy.src = std::move(staging);
}

void HoldSet::add(const Operands& operands) {
  for (const Side side : {Side::source, Side::destination}) {
    const Hold& hold = operands[side];
    const Allocation*& last = last_[side == Side::source ? 0 : 1];
    if (!hold || hold.get() == last) continue;
    last = hold.get();
    if (seen_.insert(last).second) holds_.push_back(hold);
  }
}

std::vector<Hold> holds_for(std::span<const EntryBounds> entries, plan::Shift shift,
                            Directory* directory) {
  HoldSet holds;
  Operands operands(directory);
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const auto& [src, dst] = entries[index];
    if (dst.low == dst.high) continue;
    base::for_entry(index, [&] {
      operands.bind_span(Side::source, Claim::anything, src.low + shift.src, src.high - src.low);
      operands.bind_span(Side::destination, Claim::anything, dst.low + shift.dst,
                         dst.high - dst.low);
    });
    holds.add(operands);
  }
  return std::move(holds).take();
}

BatchBuilder::BatchBuilder(std::size_t count) {
  plan::check_entry_count(count);
  entries_.reserve(count);
}

void BatchBuilder::add(const plan::RegionRef& region, const Operands& operands, SourceRead read) {
  entries_.push_back(region);
  if (region.width == 0) return;
  const bool read_now = read == SourceRead::during_call;
  if (read == SourceRead::any_time) note_source(region, read);
  if (read_now) early_.push_back(entries_.size() - 1);
  holds_.add(operands);
  reads_pageable_ |= !operands[Side::source] && !read_now;
  writes_pageable_ |= !operands[Side::destination];
}

Hold BatchBuilder::stage_early_sources(const HostCopy& read) {
  base::Checked size = 0;
  for (const std::size_t index : early_) size = size + entries_[index].bytes();
  Hold staging = make_staging(size.fits() ? size.value() : base::max_bytes);
  plan::Address next = staging->start;
  for (const std::size_t index : early_) {
    note_source(entries_[index], SourceRead::during_call);
    const plan::Staged staged = plan::stage_through(entries_[index], next);
    read(staged.in);
    next += entries_[index].bytes();
    entries_.replace(index, staged.out);
  }
  return staging;
}

Copies BatchBuilder::finish(const HostCopy& read, Dependence dependence) && {
  const Unlocked unlocked;
  Copies copies{.batch = {}, .shift = {}, .holds = std::move(holds_).take()};
  if (!early_.empty()) copies.holds.push_back(stage_early_sources(read));
  const auto entry = [&](std::size_t index) { return entries_[index]; };
  const bool as_library = dependence == Dependence::as_library;
  std::optional<plan::BatchPlan> planned = as_library
                                               ? plan::plan_batch(entries_.size(), entry)
                                               : plan::try_plan_batch(entries_.size(), entry);
  if (!planned || (planned->writes_a_source && !as_library)) {
    notify(&Observer::entangled, entries_);
    copies.in_order = true;
    planned.emplace();
    for (std::size_t index = 0; index < entries_.size(); ++index) {
      if (entries_[index].width != 0) planned->add(entries_[index]);
    }
  }
  copies.batch = std::make_shared<plan::BatchPlan>(std::move(*planned));
  return copies;
}

}  // namespace pitchwise::runtime
