#include "observers/check/kernel_watch.hpp"

#include <fmt/format.h>

namespace pitchwise::check {
namespace {

using base::Use;
using RangeKind = base::ShadowRange::Kind;

// An instruction that polls or signals no more than this is taken to use flags, and not data.
constexpr std::size_t most_flag_bytes = 256;
// The software device leaves at least so much after each allocation.
constexpr std::size_t gap_after = 4096;

Act act_of(Use use) {
  if (use == Use::read) return Act::read;
  if (use == Use::write) return Act::write;
  return use == Use::poll ? Act::poll : Act::signal;
}

bool uses_flags(const base::Footprint& footprint) {
  std::size_t bytes = 0;
  for (const base::Rows& rows : footprint.rows) bytes += rows.width * rows.count;
  return (footprint.site.may_acquire || footprint.site.may_release) && bytes <= most_flag_bytes;
}

}  // namespace

std::shared_ptr<Tract> KernelWatch::tract_at(Address address) const {
  const std::shared_ptr<Tract> tract = scene_.atlas.at(address, launch_.time);
  const bool is_pageable_again = tract && tract->kind == runtime::Kind::registered &&
                                 tract->released && tract->released->time < launch_.time;
  return is_pageable_again && !launch_.by_vendor_rules ? nullptr : tract;
}

// The native API lets kernels use pageable memory.
base::ShadowRange KernelWatch::gap_at(Address address) const {
  const auto [before, after] = scene_.atlas.around(address);
  const Address low = before != nullptr ? before->bounds.high : 0;
  Address high = after != nullptr ? after->bounds.low : ~Address{0};
  if (after != nullptr && high <= address) high = after->bounds.high;
  if (launch_.by_vendor_rules) return {RangeKind::forbidden, low, high};
  const bool is_guarded = before != nullptr && before->kind != runtime::Kind::registered;
  const Address open = std::min(high, low + (is_guarded || before == nullptr ? gap_after : 0));
  if (address < open) return {RangeKind::forbidden, low, open};
  enter(scene_.atlas.pageable());
  return {RangeKind::written, open, high};
}

base::ShadowRange KernelWatch::range_at(std::uintptr_t address) const {
  const std::scoped_lock lock(scene_.mutex);
  const std::shared_ptr<Tract> tract = tract_at(address);
  if (!tract) return gap_at(address);
  if (tract->released && tract->released->time < launch_.time && !tract->of_module) {
    return {RangeKind::forbidden, tract->bounds.low, tract->bounds.high};
  }
  enter(tract);
  return tract->range_at(address);
}

void KernelWatch::enter(const std::shared_ptr<Tract>& tract) const {
  if (!visited_.insert(tract).second) return;
  ++tract->kernels_inside;
  scene_.judge.kernel_entered(launch_, *tract);
  if (tract->is_hosts() && !lesson_)
    lesson_ = scene_.judge.teach_perhaps(track_.place(launch_.seqno));
}

ActorId KernelWatch::actor_of(const base::AccessSite& site) {
  return scene_.actors.id_of(
      {launch_.caller, act_of(site.use), launch_.kernel,
       site.file.empty() ? fmt::format("{} at line {} of the PTX", site.opcode, site.ptx_line)
                         : fmt::format("{} at {}:{}", site.opcode, site.file, site.line)});
}

void KernelWatch::list_footprints() {
  AccessList list(launch_, scene_.atlas);
  for (const auto& tract : visited_) list.know(tract);
  bool signals_host = false;
  for (const base::Footprint& footprint : footprints) {
    const ActorId actor = actor_of(footprint.site);
    const std::size_t first = launch_.accesses.size();
    for (const base::Rows& rows : footprint.rows) {
      list.add({rows.start, rows.width, rows.count > 1 ? rows.pitch : 0, rows.count}, actor);
    }
    if (!uses_flags(footprint)) continue;
    for (const Access& access : std::span(launch_.accesses).subspan(first)) {
      if (footprint.site.may_acquire) launch_.flags.push_back(access);
      signals_host |= footprint.site.may_release && access.tract->is_hosts();
    }
  }
  if (lesson_) lesson_->is_void = !signals_host;
}

void KernelWatch::report(const base::Violation& violation) {
  const std::shared_ptr<Tract> holder =
      violation.shared_bytes ? nullptr : tract_at(violation.address);
  const Tract* tract = holder.get();
  if (tract == nullptr && !violation.shared_bytes) {
    const auto [before, after] = scene_.atlas.around(violation.address);
    const std::size_t past = before != nullptr ? violation.address - before->bounds.high : SIZE_MAX;
    const std::size_t ahead = after != nullptr ? after->bounds.low - violation.address : SIZE_MAX;
    if (std::min(past, ahead) < 2 * gap_after) tract = past <= ahead ? before : after;
  }
  scene_.reports.violation(
      tract, violation,
      {track_, launch_.time, actor_of(violation.site), {violation.address, violation.size}});
}

// Other work may have written the bytes since the kernel asked, and a kernel that is still running
// may have done so before.
void KernelWatch::doubt(const base::Violation& unwritten) {
  const std::shared_ptr<Tract> tract = tract_at(unwritten.address);
  if (!visited_.contains(tract)) return;
  const Box box{unwritten.address,
                std::min(unwritten.size, tract->bounds.high - unwritten.address)};
  const ActorId actor = actor_of(unwritten.site);
  if (tract->any_written(box) || std::ranges::count(tract->doubts, actor, &Tract::Doubt::actor) > 0)
    return;
  own_doubts_.emplace_back(
      tract.get(), Tract::Doubt{box, actor,
                                [=, &reports = scene_.reports, memory = tract.get(),
                                 lane = track_.shared_from_this(), time = launch_.time] {
                                  reports.violation(memory, unwritten, {*lane, time, actor, box});
                                }});
}

void KernelWatch::note_writes() {
  for (const Access& access : launch_.accesses) {
    if (!writes(scene_.actors[access.actor].act)) continue;
    access.tract->note_written(access.box);
    std::erase_if(access.tract->doubts,
                  [&](const Tract::Doubt& other) { return overlaps(other.box, access.box); });
  }
}

void KernelWatch::conclude(bool trusts_coverage) {
  list_footprints();
  // The GPU back end's kernels are copies, which may take padding along.
  const bool minds_unwritten = trusts_coverage && launch_.flags.empty() && !launch_.is_internal;
  bool is_explained = false;
  for (const base::Violation& violation : violations) {
    if (violation.kind != base::Violation::Kind::unwritten) {
      report(violation);
      is_explained = true;
    } else if (minds_unwritten) {
      doubt(violation);
    }
  }
  if (!fault.empty() && !is_explained) scene_.reports.kernel_fault(track_, launch_, fault);
  note_writes();
  for (auto& [tract, own] : own_doubts_) tract->doubts.push_back(std::move(own));
  for (const auto& tract : visited_) {
    if (--tract->kernels_inside > 0) continue;
    for (const Tract::Doubt& confirmed : std::exchange(tract->doubts, {})) confirmed.report();
  }
}

}  // namespace pitchwise::check
