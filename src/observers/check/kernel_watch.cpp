#include "observers/check/kernel_watch.hpp"

#include <fmt/format.h>

#include "base/name_pattern.hpp"
#include "observers/check/defect_reports.hpp"

namespace pitchwise::check {
namespace {

using base::Use;
using RangeKind = base::ShadowRange::Kind;

// An instruction that polls or signals at most this many bytes is taken to use flags, not data.
constexpr std::size_t most_flag_bytes = 256;
// The software device leaves at least this many unused bytes after each allocation.
constexpr std::size_t red_zone = 4096;

AccessType access_type_of(Use use) {
  if (use == Use::read) return AccessType::read;
  if (use == Use::write) return AccessType::write;
  return use == Use::poll ? AccessType::poll : AccessType::signal;
}

std::size_t bytes_of(const base::Footprint& footprint) {
  std::size_t bytes = 0;
  for (const base::Rows& rows : footprint.rows) bytes += rows.width * rows.count;
  return bytes;
}

bool uses_flags(const base::Footprint& footprint) {
  // Swaps are locks, of which a table may have one for each bucket.
  return (footprint.site.may_acquire || footprint.site.may_release) &&
         (bytes_of(footprint) <= most_flag_bytes || footprint.site.use == Use::swap);
}

base::ShadowRange range_in_mapping(const AllocationShadow& mapping, Address address) {
  const Address shift = mapping.shift();
  base::ShadowRange range = mapping.physical->range_at(address + shift);
  range.low -= shift;
  range.high = std::min(range.high - shift, mapping.bounds.high);
  range.shift = shift;
  return range;
}

}  // namespace

KernelWatch::KernelWatch(CheckerParts checker, QueueState& queue, Operation& launch)
    : checker_(checker), queue_(queue), launch_(launch) {
  const std::vector<std::string>& patterns = checker.scope.kernel_patterns;
  bool is_named = false;
  for (const std::string& pattern : patterns) {
    if (!base::matches_name(pattern, launch.kernel)) continue;
    is_named = true;
    checker.log.note_match(pattern);
  }
  // The GPU back end's own kernels are checked only by name. The program can make them race only by
  // a batch's entries, which is reported as an overlap.
  finds_races = checker.scope.kernel_races && (patterns.empty() ? !launch.is_internal : is_named);
  finds_every_pair = checker.scope.every_racing_pair;
}

std::optional<std::pair<Address, Address>> KernelWatch::allocation_at(Address address) const {
  const std::scoped_lock lock(checker_.mutex);
  const std::shared_ptr<AllocationShadow> shadow = shadow_at(address);
  if (!shadow) return std::nullopt;
  // The pointer may go on into the next mapping, whose memory may have other addresses too.
  if (shadow->physical) return std::pair(Address{0}, ~Address{0});
  return std::pair(shadow->bounds.low, shadow->bounds.high);
}

void KernelWatch::still_running(const std::string& whereabouts) {
  const std::scoped_lock lock(checker_.mutex);
  if (std::exchange(launch_.whereabouts, whereabouts) == whereabouts) return;
  checker_.log.note_running(
      launch_.time, fmt::format("kernel {} had not ended: {}", launch_.kernel, whereabouts));
}

std::shared_ptr<AllocationShadow> KernelWatch::shadow_at(Address address) const {
  const std::shared_ptr<AllocationShadow> shadow = checker_.shadow_memory.at(address, launch_.time);
  const bool is_pageable_again = shadow && shadow->kind == runtime::Kind::registered &&
                                 shadow->released && shadow->released->time < launch_.time;
  return is_pageable_again && !launch_.by_vendor_rules ? nullptr : shadow;
}

// For an address in no allocation. The vendors forbid it. The native API lets kernels use pageable
// memory, and forbids only the red zone after an allocation and the page at address 0.
base::ShadowRange KernelWatch::gap_at(Address address) const {
  const auto [before, after] = checker_.shadow_memory.around(address);
  const Address low = before != nullptr ? before->bounds.high : 0;
  Address high = after != nullptr ? after->bounds.low : ~Address{0};
  if (after != nullptr && high <= address) high = after->bounds.high;
  if (launch_.by_vendor_rules) return {RangeKind::forbidden, low, high};
  const bool has_red_zone = before != nullptr && before->kind != runtime::Kind::registered;
  const Address open = std::min(high, low + (has_red_zone || before == nullptr ? red_zone : 0));
  if (address < open) return {RangeKind::forbidden, low, open};
  enter(checker_.shadow_memory.pageable());
  return {RangeKind::written, open, high};
}

base::ShadowRange KernelWatch::range_at(std::uintptr_t address) const {
  const std::scoped_lock lock(checker_.mutex);
  const std::shared_ptr<AllocationShadow> shadow = shadow_at(address);
  if (!shadow) return gap_at(address);
  if (shadow->released && shadow->released->time < launch_.time && !shadow->of_module) {
    return {RangeKind::forbidden, shadow->bounds.low, shadow->bounds.high};
  }
  enter(shadow);
  if (shadow->physical) {
    enter(shadow->physical);
    return range_in_mapping(*shadow, address);
  }
  base::ShadowRange range = shadow->range_at(address);
  if (!shadow->heap) return range;
  // Accesses are recorded a little after they are made, so what this launch frees counts as live.
  const auto block = shadow->heap->block_at(address, heap_time_);
  if (!block) return {RangeKind::forbidden, address, address + 1};
  range.low = std::max(range.low, block->first);
  range.high = std::min(range.high, block->second);
  return range;
}

void KernelWatch::enter(const std::shared_ptr<AllocationShadow>& shadow) const {
  if (!reached_.insert(shadow).second) return;
  ++shadow->running_kernels;
  checker_.detector.kernel_entered(launch_, *shadow);
  if (shadow->may_hold_outside_flags() && !host_edge_)
    host_edge_ = checker_.detector.add_tentative_host_edge(queue_.epoch(launch_.seqno));
}

AccessorId KernelWatch::accessor_of(const base::AccessSite& site) {
  return checker_.accessors.id_of(
      {launch_.caller, access_type_of(site.use), launch_.kernel, instruction_at(site)});
}

// Volatile accesses to many bytes are to data. Unlike atomic ones, they need order among
// themselves.
AccessorId KernelWatch::accessor_of(const base::Footprint& footprint) {
  const AccessorId id = accessor_of(footprint.site);
  if (!footprint.site.is_volatile || bytes_of(footprint) <= most_flag_bytes) {
    return id;
  }
  Accessor accessor = checker_.accessors[id];
  accessor.type = writes(accessor.type) ? AccessType::volatile_write : AccessType::volatile_read;
  return checker_.accessors.id_of(std::move(accessor));
}

void KernelWatch::list_footprints() {
  AccessList list(launch_, checker_.shadow_memory);
  for (const auto& shadow : reached_) list.add_allocation(shadow);
  std::size_t boxes = 0;
  for (const base::Footprint& footprint : footprints) boxes += footprint.rows.size();
  launch_.accesses.reserve(boxes);
  bool signals_host = false;
  for (const base::Footprint& footprint : footprints) {
    const AccessorId accessor = accessor_of(footprint);
    const std::size_t first = launch_.accesses.size();
    for (const base::Rows& rows : footprint.rows) {
      list.add({rows.start, rows.width, rows.count > 1 ? rows.pitch : 0, rows.count}, accessor);
    }
    if (!uses_flags(footprint)) continue;
    for (const Access& access : std::span(launch_.accesses).subspan(first)) {
      if (footprint.site.may_acquire) launch_.flags.push_back(access);
      signals_host |= footprint.site.may_release && access.shadow->may_hold_outside_flags();
    }
  }
  if (host_edge_) host_edge_->is_cancelled = !signals_host;
}

void KernelWatch::report(const base::Violation& violation) {
  const std::shared_ptr<AllocationShadow> holder = shadow_at(violation.address);
  const AllocationShadow* shadow = holder.get();
  if (shadow == nullptr) {
    const auto [before, after] = checker_.shadow_memory.around(violation.address);
    const std::size_t past = before != nullptr ? violation.address - before->bounds.high : SIZE_MAX;
    const std::size_t ahead = after != nullptr ? after->bounds.low - violation.address : SIZE_MAX;
    if (std::min(past, ahead) < 2 * red_zone) shadow = past <= ahead ? before : after;
  }
  checker_.reports.violation(
      shadow, violation,
      {queue_, launch_.time, accessor_of(violation.site), {violation.address, violation.size}});
}

void KernelWatch::report(const base::Defect& defect) {
  const FindingLog::Cause cause{accessor_of(defect.first.site),
                                defect.second ? accessor_of(defect.second->site) : 0,
                                ~static_cast<std::uint64_t>(defect.kind)};
  const bool is_global =
      base::Defect::is_race(defect.kind) && defect.place.space == base::Place::Space::global;
  const auto shadow = is_global ? shadow_at(static_cast<Address>(defect.place.offset)) : nullptr;
  if (shadow && shadow->reuses_addresses()) return;
  checker_.log.report(kind_of(defect), cause, launch_.time,
                      [&] { return finding_of(defect, queue_, launch_, shadow.get()); });
}

// A read of unwritten bytes is not reported at once. Other work may have written them since the
// kernel cached their state, and the writes of kernels that are still running are not recorded yet.
void KernelWatch::note_suspect_read(base::Violation unwritten) {
  std::shared_ptr<AllocationShadow> shadow = shadow_at(unwritten.address);
  if (!reached_.contains(shadow)) return;
  if (shadow->physical) {
    unwritten.address += shadow->shift();
    shadow = std::shared_ptr(shadow->physical);
  }
  const Box box{unwritten.address,
                std::min(unwritten.size, shadow->bounds.high - unwritten.address)};
  const AccessorId accessor = accessor_of(unwritten.site);
  if (shadow->any_written(box) || std::ranges::count(shadow->suspect_reads, accessor,
                                                     &AllocationShadow::SuspectRead::accessor) > 0)
    return;
  own_suspect_reads_.emplace_back(
      shadow.get(), AllocationShadow::SuspectRead{
                        box, accessor,
                        [=, &reports = checker_.reports, memory = shadow.get(),
                         queue = queue_.shared_from_this(), time = launch_.time] {
                          reports.violation(memory, unwritten, {*queue, time, accessor, box});
                        }});
}

void KernelWatch::note_writes() {
  for (const Access& access : launch_.accesses) {
    if (!writes(checker_.accessors[access.accessor].type)) continue;
    access.shadow->note_written(access.box);
    std::erase_if(access.shadow->suspect_reads, [&](const AllocationShadow::SuspectRead& other) {
      return overlaps(other.box, access.box);
    });
  }
}

void KernelWatch::conclude(bool knows_all_writes) {
  list_footprints();
  // The GPU back end's own kernels are copies, which may read unwritten padding.
  const bool checks_unwritten = knows_all_writes && launch_.flags.empty() && !launch_.is_internal;
  bool is_explained = false;
  for (const base::Violation& violation : violations) {
    if (violation.kind != base::Violation::Kind::unwritten) {
      report(violation);
      is_explained = true;
    } else if (checks_unwritten) {
      note_suspect_read(violation);
    }
  }
  for (const base::Defect& defect : defects) {
    report(defect);
    is_explained |=
        defect.kind == base::Defect::Kind::overrun || defect.kind == base::Defect::Kind::deadlock;
  }
  if (!gap.empty())
    checker_.log.note_gap(
        fmt::format("kernel {} {}, so races inside it may be missed", launch_.kernel, gap));
  if (!launch_.whereabouts.empty()) checker_.log.note_running(launch_.time, "");
  if (!fault.empty() && !is_explained) checker_.reports.kernel_fault(queue_, launch_, fault);
  note_writes();
  for (auto& [shadow, own] : own_suspect_reads_) shadow->suspect_reads.push_back(std::move(own));
  for (const auto& shadow : reached_) {
    if (shadow->reuses_addresses())
      checker_.log.note_gap(
          "races and unwritten bytes were not sought in the kernels' heap once it reused "
          "addresses; a larger cudaLimitMallocHeapSize delays that");
    if (--shadow->running_kernels > 0) continue;
    for (const AllocationShadow::SuspectRead& confirmed : std::exchange(shadow->suspect_reads, {}))
      confirmed.report();
  }
}

}  // namespace pitchwise::check
