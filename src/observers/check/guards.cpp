#include "observers/check/guards.hpp"

#include <bit>
#include <cstring>

#include "base/pages.hpp"

namespace pitchwise::check {
namespace {

// Hashing costs by the byte. So each call site has whole operands guarded until it has used this
// up, and then only their first and last bytes: of each large operation, and of some small ones.
constexpr std::size_t allowance = std::size_t{64} << 20;
constexpr std::size_t cost_of_a_row = 64;
constexpr std::size_t cost_of_a_box = 4096;
constexpr std::size_t most_suspicions = 256;
constexpr std::size_t guarded_end = 256;
constexpr std::size_t cost_between_ends = std::size_t{128} << 10;

// Several times as fast as std::hash, which would double the time of a copy. Each step can be
// undone, so a change within one word always shows.
std::uint64_t hash_of(const Box& box) {
  const auto mix = [](std::uint64_t hash, Address address, std::size_t size) {
    std::uint64_t word = 0;
    std::memcpy(&word, reinterpret_cast<const void*>(address), size);
    return std::rotl(hash ^ word, 29) * 0x9e3779b97f4a7c15;
  };
  constexpr std::size_t word = sizeof(std::uint64_t);
  std::array<std::uint64_t, 4> lanes{};
  for (std::size_t row = 0; row < box.rows * box.slices; ++row) {
    Address next = box.row(row);
    const Address end = next + box.width;
    for (; end - next >= 4 * word; next += 4 * word) {
      lanes = {mix(lanes[0], next, word), mix(lanes[1], next + word, word),
               mix(lanes[2], next + (2 * word), word), mix(lanes[3], next + (3 * word), word)};
    }
    for (; end - next >= word; next += word) lanes[0] = mix(lanes[0], next, word);
    for (; next < end; ++next) lanes[1] = mix(lanes[1], next, 1);
  }
  return lanes[0] + (3 * lanes[1]) + (5 * lanes[2]) + (7 * lanes[3]);
}

// A faulty program may have freed pageable memory.
bool is_readable(const Tract& tract, const Box& box) {
  return tract.is_pageable() ? base::is_mapped(box.start, box.end() - box.start) : !tract.released;
}

bool has_started(const Lane& lane, SequenceNumber seqno) {
  return static_cast<const Track&>(lane).started >= seqno;
}

}  // namespace

void Guards::choose(Operation& operation) {
  const Access* first = nullptr;
  const Access* last = nullptr;
  std::size_t cost = 0;
  for (const Access& access : operation.accesses) {
    if (!access.tract->is_hosts()) continue;
    last = &access;
    if (first == nullptr) first = last;
    cost +=
        cost_of_a_box + access.box.bytes() + (access.box.rows * access.box.slices * cost_of_a_row);
  }
  if (first == nullptr) return;
  auto& [spent, unguarded] = accounts_[operation.caller];
  if (cost <= allowance - spent) {
    spent += cost;
    std::ranges::copy_if(operation.accesses, std::back_inserter(operation.guarded),
                         [](const Access& access) { return access.tract->is_hosts(); });
    return;
  }
  unguarded += cost;
  if (unguarded < cost_between_ends) return;
  unguarded = 0;
  const Box head{first->box.start, std::min(first->box.width, guarded_end)};
  const std::size_t width = std::min(last->box.width, guarded_end);
  const Box tail{last->box.end() - width, width};
  operation.guarded.push_back({first->tract, head, first->actor});
  if (tail != head) operation.guarded.push_back({last->tract, tail, last->actor});
}

void Guards::submitted(Track& track, Operation& operation) {
  choose(operation);
  if (operation.guarded.empty()) return;
  std::deque<Due>& due = due_[&track];
  for (const Access& access : operation.guarded) {
    due.push_back({operation.seqno, access.box});
    // The host may still be told by a host function ahead, and then answer it, before this starts.
    if (calls_ == 0 && track.last_call <= track.started) arm(track, operation, access);
  }
}

void Guards::arm(Track& track, const Operation& operation, const Access& access) {
  const Box& box = access.box;
  const bool is_changing = std::ranges::any_of(
      writers_, [&](const auto& writer) { return writer.second.meets(box.bounds()); });
  if (is_changing || !is_readable(*access.tract, box)) return;
  Guard guard{access.tract->shared_from_this(),
              track.shared_from_this(),
              operation.seqno,
              operation.time,
              access.actor,
              hash_of(box)};
  Guard* own = nullptr;
  const auto [first, last] = guards_.equal_range(box);
  const bool is_indexed = first != last;
  for (auto entry = first; entry != last; ++entry) {
    Guard& former = entry->second;
    if (std::exchange(former.hash, guard.hash) != guard.hash) suspect(box, former);
    if (former.lane == guard.lane) own = &former;
  }
  if (own != nullptr) {
    if (own->seqno < guard.seqno) *own = std::move(guard);
    return;
  }
  guards_.emplace(box, std::move(guard));
  if (is_indexed) return;
  if (index_.entries().size() > (2 * guards_.size()) + 256) {
    index_.retire(armed_++);
    for (const auto& [other, unused] : guards_) index_.add({other, armed_});
  }
  index_.add({box, ++armed_});
}

void Guards::suspect(const Box& box, const Guard& guard) {
  if (suspicions_.size() < most_suspicions)
    suspicions_.push_back({box, guard, now_, runtime::current_site()});
}

void Guards::verify(const Box& box, const Guard& guard) {
  if (is_readable(*guard.tract, box) && hash_of(box) != guard.hash) suspect(box, guard);
}

void Guards::decide(Time horizon) {
  if (suspicions_.empty()) return;
  for (const auto& [launch, since] : kernels_) horizon = std::min(horizon, since);
  std::erase_if(suspicions_, [&](const Suspicion& suspicion) {
    const auto& [box, guard, noticed, site] = suspicion;
    if (noticed >= horizon || guard.seqno > guard.lane->judged) return false;
    reports_.host_edit(*guard.tract, {*guard.lane, guard.time, guard.actor, box}, site);
    return true;
  });
}

void Guards::give_up() { guards_.clear(); }

template <class Test>
void Guards::end_if(const Box& box, bool verifying, const Test& test) {
  for (auto [entry, last] = guards_.equal_range(box); entry != last;) {
    if (!test(entry->second)) {
      ++entry;
      continue;
    }
    if (verifying) verify(box, entry->second);
    entry = guards_.erase(entry);
  }
}

void Guards::excuse(const Track& track, const Operation& operation) {
  const auto is_its_own = [&](const Guard& guard) {
    return guard.lane.get() == &track && guard.seqno == operation.seqno;
  };
  for (const Access& access : operation.guarded) end_if(access.box, false, is_its_own);
  std::erase_if(suspicions_,
                [&](const Suspicion& suspicion) { return is_its_own(suspicion.guard); });
}

void Guards::end_overlapping(const Box& box, bool verifying) {
  if (guards_.empty()) return;
  index_.search(box, 0, [&](const BoxLog::Entry& entry, bool& /*done*/) {
    end_if(entry.box, verifying, [](const Guard& /*any*/) { return true; });
  });
}

void Guards::starting(const Operation& operation) {
  Bounds written;
  for (const Access& access : operation.accesses) {
    if (!access.tract->is_hosts() || !writes(actors_[access.actor].act)) continue;
    end_overlapping(access.box, true);
    written.include(access.box.bounds());
  }
  if (written.high != 0) writers_.emplace_back(&operation, written);
}

void Guards::finished(Track& track, const Operation& operation) {
  std::erase_if(writers_, [&](const auto& writer) { return writer.first == &operation; });
  if (operation.seqno > track.judged) return;
  for (const Access& access : operation.guarded) {
    const auto [first, last] = guards_.equal_range(access.box);
    const auto is_on_track = [&](const auto& entry) { return entry.second.lane.get() == &track; };
    if (std::none_of(first, last, is_on_track)) arm(track, operation, access);
  }
}

void Guards::kernel_finished(const Operation& launch) {
  const auto running =
      std::ranges::find(kernels_, &launch, [](const auto& entry) { return entry.first; });
  const Time since = running->second;
  kernels_.erase(running);
  for (const Access& access : launch.accesses) {
    if (!access.tract->is_hosts() || !writes(actors_[access.actor].act)) continue;
    end_overlapping(access.box, false);
    std::erase_if(suspicions_, [&](const Suspicion& suspicion) {
      return suspicion.noticed >= since && overlaps(suspicion.box, access.box);
    });
  }
}

void Guards::call_starting() {
  ++calls_;
  std::erase_if(guards_, [&](const auto& entry) {
    if (has_started(*entry.second.lane, entry.second.seqno)) return false;
    verify(entry.first, entry.second);
    return true;
  });
}

void Guards::end_up_to(const Lane& lane, SequenceNumber seqno, bool verifying) {
  const auto found = due_.find(&lane);
  if (found == due_.end()) return;
  std::deque<Due>& due = found->second;
  for (; !due.empty() && due.front().seqno <= seqno; due.pop_front()) {
    end_if(due.front().box, verifying,
           [&](const Guard& guard) { return guard.lane.get() == &lane && guard.seqno <= seqno; });
  }
  if (due.empty()) due_.erase(found);
}

void Guards::learnt(const Lane& lane, Time time) {
  std::erase_if(suspicions_, [&](const Suspicion& suspicion) {
    return suspicion.guard.lane.get() == &lane && suspicion.guard.seqno <= lane.known() &&
           time <= suspicion.noticed;
  });
  // If the judge comes late, the host has had time to make changes that are right.
  end_up_to(lane, lane.known(), time == now_);
}

void Guards::released(const Tract& tract) {
  if (tract.is_hosts()) end_overlapping(Box::of(tract.bounds), false);
}

}  // namespace pitchwise::check
