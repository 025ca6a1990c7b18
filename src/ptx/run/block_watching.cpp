// What a watched block tells of its barriers and warp operations, and of where its threads stand.
#include <fmt/ranges.h>

#include "ptx/compile/linkage.hpp"
#include "ptx/run/block.hpp"
#include "ptx/watch/recorder.hpp"

namespace pitchwise::ptx {

using base::warp_size;

void services::still_running(const BlockInfo* info, std::uint32_t site,
                             std::uint32_t thread) noexcept try {
  info->owner->tell_whereabouts({{site, thread}});
} catch (const std::exception&) {
  info->exchange->fuel = 0;  // so it is long before it tries again
}

void Block::start_watching() {
  std::ranges::fill(shared_marks_, unwritten_mark);
  last_accesses_.clear();
  if (kernel_.thread != nullptr) std::fill_n(states_.begin(), threads_, returned);
  if (info_.races != nullptr) info_.races->order.start(number_at(info_.index, info_.grid));
}

void Block::note_divergence(base::Defect::Kind kind, std::uint32_t thread,
                            std::optional<std::uint32_t> other) const {
  const auto party = [&](std::uint32_t each) {
    return Sighting::Party{site_of(each).instruction, number_at(info_.index, info_.grid), each};
  };
  const Site& site = site_of(thread);
  const bool has_mask = is_warp_wide(site.request) && !site.takes_present_lanes;
  info_.recorder->sightings.add({.kind = kind,
                                 .first = party(thread),
                                 .second = other ? party(*other) : Sighting::Party{},
                                 .mask = has_mask ? exchange_.mask[thread] : 0});
}

void Block::watch_warp_operation(std::uint32_t index, Lanes lanes) const {
  const std::uint32_t first = index * warp_size;
  const Site& site = site_of(first + lowest(lanes));
  const Lanes mask = site.takes_present_lanes ? lanes : exchange_.mask[first + lowest(lanes)];
  if ((lanes & ~mask) != 0)
    note_divergence(base::Defect::Kind::outside_mask, first + lowest(lanes & ~mask), {});
  if (is_of_matrices(site.request) && lanes != mask)
    note_divergence(base::Defect::Kind::partial_warp, first + lowest(lanes), {});
  if (info_.races == nullptr) return;
  BlockOrder& order = info_.races->order;
  site.request == Request::warp_sync ? order.sync_warp(index, mask | lanes)
                                     : order.shuffle(index, lanes);
}

// The lanes of a warp must come to an aligned barrier by one instruction. CUDA asks that of the
// whole block for __syncthreads(), which is barrier 0.
void Block::watch_arrival(std::uint32_t number, std::uint32_t index) {
  Barrier& barrier = barriers_[number];
  const std::uint32_t leader = (index * warp_size) + lowest(warps_[index].live);
  const auto compare = [&](std::uint32_t one, std::uint32_t other) {
    if (states_[one] != states_[other] && site_of(one).is_aligned && site_of(other).is_aligned)
      note_divergence(base::Defect::Kind::different_barriers, one, other);
  };
  for_lanes(warps_[index].live,
            [&](std::uint32_t lane) { compare(leader, (index * warp_size) + lane); });
  if (barrier.arrivals == 0) barrier.first_thread = leader;
  if (site_of(leader).plain_barrier == 0 && site_of(barrier.first_thread).plain_barrier == 0)
    compare(barrier.first_thread, leader);
  if (info_.races != nullptr && barrier.threads != 0) info_.races->order.arrive(number, index);
}

void Block::watch_exit(std::uint32_t thread) {
  const std::uint32_t site = exchange_.last_access;
  const auto is_there = [&](const auto& known) { return known.first == site; };
  if (site != 0 && std::ranges::none_of(last_accesses_, is_there))
    last_accesses_.emplace_back(site, thread);
}

// A thread that returns early may miss a barrier, but not one that goes on to the work behind it.
void Block::note_skippers(std::uint32_t waiter) const {
  if (last_accesses_.empty()) return;
  const WatchPlan& watch = kernel_.watch;
  const std::uint64_t block = number_at(info_.index, info_.grid);
  const Instruction* barrier = site_of(waiter).instruction;
  const auto after = watch.after_barrier.find(barrier);
  if (after == watch.after_barrier.end()) return;
  for (const auto& [site, thread] : last_accesses_) {
    const auto access = watch.numbers.find(kernel_.sites[site].instruction);
    if (access == watch.numbers.end() || access->second >= after->second.size() ||
        !after->second[access->second])
      continue;
    info_.recorder->sightings.add({.kind = base::Defect::Kind::skipped_barrier,
                                   .first = {barrier, block, waiter},
                                   .second = {access->first, block, thread}});
  }
}

void Block::watch_release(std::uint32_t number, std::uint32_t waiting) const {
  note_skippers(barriers_[number].first_thread);
  if (info_.races == nullptr) return;
  BlockOrder& order = info_.races->order;
  barriers_[number].threads == 0 ? order.pass_barrier() : order.pass(number, waiting);
}

std::string Block::where_threads_wait(std::optional<std::uint32_t> running) const {
  // By state: the first thread that is in it, and how many are.
  std::map<std::uint32_t, std::pair<std::uint32_t, std::uint32_t>> groups;
  for (std::uint32_t thread = 0; thread < threads_; ++thread) {
    if (thread != running) ++groups.try_emplace(states_[thread], thread, 0).first->second.second;
  }
  std::string text;
  for (const auto& [state, group] : groups) {
    const auto [first, count] = group;
    text += fmt::format("; thread ({})", fmt::join(coordinates_of(first, info_.block), ", "));
    if (count > 1) text += fmt::format(" and {} more", count - 1);
    if (state <= exited) {
      text += state == exited ? " ended" : " not yet started";
    } else {
      const Instruction& instruction = *kernel_.sites[state].instruction;
      text +=
          fmt::format(" at {}, {}", full_name(instruction), describe(kernel_.module, instruction));
    }
  }
  return text;
}

void Block::tell_whereabouts(std::optional<std::pair<std::uint32_t, std::uint32_t>> looping) {
  constexpr std::chrono::milliseconds longest_pause{2000};
  exchange_.fuel = 1024;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_telling_) return;
  const bool is_first_chance = next_telling_.time_since_epoch().count() == 0;
  between_tellings_ = std::min(2 * between_tellings_, longest_pause);
  next_telling_ = now + between_tellings_;
  if (is_first_chance) return;

  std::string text = fmt::format("block ({})", fmt::join(info_.index, ", "));
  const auto place = [&](std::size_t site) {
    const Instruction* instruction = kernel_.sites[site].instruction;
    return instruction != nullptr ? describe(kernel_.module, *instruction) : "the start";
  };
  if (looping) {
    text += fmt::format("; thread ({}) in the loop at {}",
                        fmt::join(coordinates_of(looping->second, info_.block), ", "),
                        place(looping->first));
  }
  if (kernel_.thread != nullptr) {
    text += where_threads_wait(looping ? std::optional(looping->second) : std::nullopt);
  } else if (!looping) {
    text += fmt::format("; its threads in the code after {}",
                        place(static_cast<std::size_t>(region_ - kernel_.regions.data())));
  }
  info_.recorder->watch().still_running(text);
}

}  // namespace pitchwise::ptx
