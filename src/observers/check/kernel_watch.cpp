#include "observers/check/kernel_watch.hpp"

#include <fmt/format.h>

namespace pitchwise::check {
namespace {

using base::Use;
using Ground = base::Territory::Kind;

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
  return footprint.site.use > Use::write && bytes <= most_flag_bytes;
}

}  // namespace

std::shared_ptr<Tract> KernelWatch::tract_at(Address address) const {
  const std::shared_ptr<Tract> tract = scene_.atlas.at(address, launch_.time);
  const bool is_pageable_again = tract && tract->kind == runtime::Kind::registered &&
                                 tract->released && tract->released->time < launch_.time;
  return is_pageable_again && !launch_.by_vendor_rules ? nullptr : tract;
}

// The native API lets kernels use pageable memory.
base::Territory KernelWatch::gap_at(Address address) const {
  const auto [before, after] = scene_.atlas.around(address);
  const Address low = before != nullptr ? before->bounds.high : 0;
  Address high = after != nullptr ? after->bounds.low : ~Address{0};
  if (after != nullptr && high <= address) high = after->bounds.high;
  if (launch_.by_vendor_rules) return {Ground::forbidden, low, high};
  const bool is_guarded = before != nullptr && before->kind != runtime::Kind::registered;
  const Address open = std::min(high, low + (is_guarded || before == nullptr ? gap_after : 0));
  if (address < open) return {Ground::forbidden, low, open};
  enter(scene_.atlas.pageable());
  return {Ground::written, open, high};
}

base::Territory KernelWatch::territory_at(std::uintptr_t address) const {
  const std::scoped_lock lock(scene_.mutex);
  const std::shared_ptr<Tract> tract = tract_at(address);
  if (!tract) return gap_at(address);
  if (tract->released && tract->released->time < launch_.time && !tract->of_module) {
    return {Ground::forbidden, tract->bounds.low, tract->bounds.high};
  }
  enter(tract);
  return tract->territory_at(address);
}

void KernelWatch::enter(const std::shared_ptr<Tract>& tract) const {
  if (visited_.contains(tract.get())) return;
  ++tract->kernel_visits;
  visited_[tract.get()] = {tract, tract->kernels_inside++ == 0 ? tract->kernel_visits : 0};
  scene_.judge.kernel_entered(launch_, *tract);
  if (tract->is_hosts() && !lesson_) lesson_ = scene_.judge.teach(track_.place(launch_.ticket));
}

ActorId KernelWatch::actor_of(const base::AccessSite& site) {
  return scene_.actors.id_of(
      {launch_.caller, act_of(site.use), launch_.kernel,
       site.file.empty() ? fmt::format("{} at line {} of the PTX", site.opcode, site.ptx_line)
                         : fmt::format("{} at {}:{}", site.opcode, site.file, site.line)});
}

void KernelWatch::list_footprints() {
  AccessList list(launch_, scene_.atlas);
  for (const auto& [key, visited] : visited_) list.know(visited.tract);
  bool signals_host = false;
  for (const base::Footprint& footprint : footprints) {
    const ActorId actor = actor_of(footprint.site);
    const std::size_t first = launch_.accesses.size();
    for (const base::Rows& rows : footprint.rows) {
      list.add({rows.start, rows.width, rows.count > 1 ? rows.pitch : 0, rows.count}, actor);
    }
    if (!uses_flags(footprint)) continue;
    const Use use = footprint.site.use;
    for (const Access& access : std::span(launch_.accesses).subspan(first)) {
      if (use == Use::poll || use == Use::swap) launch_.flags.push_back(access);
      signals_host |= (use == Use::signal || use == Use::swap) && access.tract->is_hosts();
    }
  }
  if (lesson_) lesson_->is_void = !signals_host;
}

void KernelWatch::report(const base::Offence& offence, bool trusts_coverage) {
  const std::shared_ptr<Tract> holder = offence.shared_bytes ? nullptr : tract_at(offence.address);
  const Tract* tract = holder.get();
  if (offence.kind == base::Offence::Kind::unwritten) {
    // The GPU back end's kernels are copies, which may take padding along.
    if (launch_.kernel.starts_with("pitchwise_")) return;
    // Other work may have written it since the kernel asked.
    const auto visited = visited_.find(tract);
    const bool was_alone =
        visited != visited_.end() && visited->second.visits == tract->kernel_visits;
    if (!trusts_coverage || !was_alone || !launch_.flags.empty()) return;
  }
  if (tract == nullptr && !offence.shared_bytes) {
    const auto [before, after] = scene_.atlas.around(offence.address);
    const std::size_t past = before != nullptr ? offence.address - before->bounds.high : SIZE_MAX;
    const std::size_t ahead = after != nullptr ? after->bounds.low - offence.address : SIZE_MAX;
    if (std::min(past, ahead) < 2 * gap_after) tract = past <= ahead ? before : after;
  }
  scene_.reports.offence(
      tract, offence,
      {track_, launch_.time, actor_of(offence.site), {offence.address, offence.size}});
}

void KernelWatch::conclude(bool trusts_coverage) {
  list_footprints();
  for (const base::Offence& offence : offences) report(offence, trusts_coverage);
  const bool is_explained = std::ranges::any_of(offences, [](const base::Offence& offence) {
    return offence.kind != base::Offence::Kind::unwritten;
  });
  if (!fault.empty() && !is_explained) scene_.reports.kernel_fault(track_, launch_, fault);
  for (const Access& access : launch_.accesses) {
    if (writes(scene_.actors[access.actor].act)) access.tract->note_written(access.box);
  }
  for (const auto& [key, visited] : visited_) --visited.tract->kernels_inside;
}

}  // namespace pitchwise::check
