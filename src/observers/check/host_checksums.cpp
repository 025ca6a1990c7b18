#include "observers/check/host_checksums.hpp"

#include <bit>
#include <cstring>

#include "base/pages.hpp"

namespace pitchwise::check {
namespace {

// Hashing costs by the byte, so each call site has a budget for whole operands. After that, only
// the first and last bytes are sampled: of each large operation, and of some small ones.
constexpr std::size_t budget_per_site = std::size_t{64} << 20;
constexpr std::size_t cost_of_a_row = 64;
constexpr std::size_t cost_of_a_box = 4096;
constexpr std::size_t most_mismatches = 256;
constexpr std::size_t sampled_bytes = 256;
constexpr std::size_t cost_between_samples = std::size_t{128} << 10;

// XXH3 takes 1.5 to 1.8 times as long on rows of 16 to 256 B, and is faster on long rows only with
// the AVX dispatch of its shared library. Each step here is invertible, so a change within one word
// always shows.
std::uint64_t hash_of(const AllocationShadow& shadow, const Box& box) {
  const PageClaim open(shadow.pages, box.bounds(), Guard::open);
  const auto mix = [](std::uint64_t hash, Address address, std::size_t size) {
    std::uint64_t word = 0;
    std::memcpy(&word, reinterpret_cast<const void*>(address), size);
    return std::rotl(hash ^ word, 29) * 0x9e3779b97f4a7c15;
  };
  constexpr std::size_t word = sizeof(std::uint64_t);
  std::array<std::uint64_t, 4> sums{};
  for (std::size_t row = 0; row < box.rows * box.slices; ++row) {
    Address next = box.row(row);
    const Address end = next + box.width;
    for (; end - next >= 4 * word; next += 4 * word) {
      sums = {mix(sums[0], next, word), mix(sums[1], next + word, word),
              mix(sums[2], next + (2 * word), word), mix(sums[3], next + (3 * word), word)};
    }
    for (; end - next >= word; next += word) sums[0] = mix(sums[0], next, word);
    for (; next < end; ++next) sums[1] = mix(sums[1], next, 1);
  }
  return sums[0] + (3 * sums[1]) + (5 * sums[2]) + (7 * sums[3]);
}

// A faulty program may have freed pageable memory.
bool is_readable(const AllocationShadow& shadow, const Box& box) {
  return shadow.is_pageable() ? base::is_mapped(box.start, box.end() - box.start)
                              : !shadow.released;
}

bool has_started(const QueueOrder& queue, SequenceNumber seqno) {
  return static_cast<const QueueState&>(queue).started >= seqno;
}

}  // namespace

void HostChecksums::choose_operands(Operation& operation) {
  const Access* first = nullptr;
  const Access* last = nullptr;
  std::size_t cost = 0;
  for (const Access& access : operation.accesses) {
    if (!access.shadow->is_host_visible()) continue;
    last = &access;
    if (first == nullptr) first = last;
    cost +=
        cost_of_a_box + access.box.bytes() + (access.box.rows * access.box.slices * cost_of_a_row);
  }
  if (first == nullptr) return;
  auto& [spent, skipped] = budgets_[operation.caller];
  if (cost <= budget_per_site - spent) {
    spent += cost;
    std::ranges::copy_if(operation.accesses, std::back_inserter(operation.checksummed),
                         [](const Access& access) { return access.shadow->is_host_visible(); });
    return;
  }
  skipped += cost;
  if (skipped < cost_between_samples) return;
  skipped = 0;
  const Box head{first->box.start, std::min(first->box.width, sampled_bytes)};
  const std::size_t width = std::min(last->box.width, sampled_bytes);
  const Box tail{last->box.end() - width, width};
  operation.checksummed.push_back({first->shadow, head, first->accessor});
  if (tail != head) operation.checksummed.push_back({last->shadow, tail, last->accessor});
}

void HostChecksums::submitted(QueueState& queue, Operation& operation) {
  choose_operands(operation);
  if (operation.checksummed.empty()) return;
  std::deque<Pending>& pending = pending_[&queue];
  for (const Access& access : operation.checksummed) {
    pending.push_back({operation.seqno, access.box});
    // While a host function runs or is queued ahead, it or a thread that it wakes may rightly write
    // the operand before this command starts.
    if (host_functions_ == 0 && queue.last_host_function <= queue.started)
      record(queue, operation, access);
  }
}

void HostChecksums::record(QueueState& queue, const Operation& operation, const Access& access) {
  const Box& box = access.box;
  const bool is_changing = std::ranges::any_of(
      writers_, [&](const auto& writer) { return writer.second.meets(box.bounds()); });
  if (is_changing || !is_readable(*access.shadow, box)) return;
  Checksum checksum{access.shadow->shared_from_this(),
                    queue.shared_from_this(),
                    operation.seqno,
                    operation.time,
                    access.accessor,
                    hash_of(*access.shadow, box)};
  Checksum* own = nullptr;
  const auto [first, last] = checksums_.equal_range(box);
  const bool is_indexed = first != last;
  for (auto entry = first; entry != last; ++entry) {
    Checksum& former = entry->second;
    if (std::exchange(former.hash, checksum.hash) != checksum.hash) note_mismatch(box, former);
    if (former.queue == checksum.queue) own = &former;
  }
  if (own != nullptr) {
    if (own->seqno < checksum.seqno) *own = std::move(checksum);
    return;
  }
  checksums_.emplace(box, std::move(checksum));
  if (is_indexed) return;
  if (index_.entries().size() > (2 * checksums_.size()) + 8) {
    index_.retire(index_order_++);
    for (const auto& [other, unused] : checksums_) index_.add({other, index_order_});
  }
  index_.add({box, ++index_order_});
}

void HostChecksums::note_mismatch(const Box& box, const Checksum& checksum) {
  if (mismatches_.size() < most_mismatches)
    mismatches_.push_back({box, checksum, now_, runtime::current_site()});
}

void HostChecksums::verify(const Box& box, const Checksum& checksum) {
  if (is_readable(*checksum.shadow, box) && hash_of(*checksum.shadow, box) != checksum.hash)
    note_mismatch(box, checksum);
}

void HostChecksums::report_mismatches(Time horizon) {
  if (mismatches_.empty()) return;
  for (const auto& [launch, since] : kernels_) horizon = std::min(horizon, since);
  std::erase_if(mismatches_, [&](const Mismatch& mismatch) {
    const auto& [box, checksum, noticed, site] = mismatch;
    if (noticed >= horizon || checksum.seqno > checksum.queue->analysed) return false;
    reports_.host_write(*checksum.shadow, {*checksum.queue, checksum.time, checksum.accessor, box},
                        site);
    return true;
  });
}

void HostChecksums::drop_all() { checksums_.clear(); }

template <class Test>
void HostChecksums::drop_if(const Box& box, bool verifying, const Test& test) {
  for (auto [entry, last] = checksums_.equal_range(box); entry != last;) {
    if (!test(entry->second)) {
      ++entry;
      continue;
    }
    if (verifying) verify(box, entry->second);
    entry = checksums_.erase(entry);
  }
}

void HostChecksums::exempt(const QueueState& queue, const Operation& operation) {
  const auto is_its_own = [&](const Checksum& checksum) {
    return checksum.queue.get() == &queue && checksum.seqno == operation.seqno;
  };
  for (const Access& access : operation.checksummed) drop_if(access.box, false, is_its_own);
  std::erase_if(mismatches_,
                [&](const Mismatch& mismatch) { return is_its_own(mismatch.checksum); });
}

void HostChecksums::drop_overlapping(const Box& box, bool verifying) {
  if (checksums_.empty()) return index_.retire(index_order_);
  index_.search(box, 0, [&](const BoxLog::Entry& entry, bool& /*done*/) {
    drop_if(entry.box, verifying, [](const Checksum& /*any*/) { return true; });
  });
}

void HostChecksums::starting(const Operation& operation) {
  Bounds written;
  for (const Access& access : operation.accesses) {
    if (!access.shadow->is_host_visible() || !writes(accessors_[access.accessor].type)) continue;
    drop_overlapping(access.box, true);
    written.include(access.box.bounds());
  }
  if (written.high != 0) writers_.emplace_back(&operation, written);
}

void HostChecksums::finished(QueueState& queue, const Operation& operation) {
  std::erase_if(writers_, [&](const auto& writer) { return writer.first == &operation; });
  if (operation.seqno > queue.analysed) return;
  for (const Access& access : operation.checksummed) {
    const auto [first, last] = checksums_.equal_range(access.box);
    const auto is_on_queue = [&](const auto& entry) { return entry.second.queue.get() == &queue; };
    if (std::none_of(first, last, is_on_queue)) record(queue, operation, access);
  }
}

void HostChecksums::kernel_finished(const Operation& launch) {
  const auto running =
      std::ranges::find(kernels_, &launch, [](const auto& entry) { return entry.first; });
  const Time since = running->second;
  kernels_.erase(running);
  for (const Access& access : launch.accesses) {
    if (!access.shadow->is_host_visible() || !writes(accessors_[access.accessor].type)) continue;
    drop_overlapping(access.box, false);
    std::erase_if(mismatches_, [&](const Mismatch& mismatch) {
      return mismatch.noticed >= since && overlaps(mismatch.box, access.box);
    });
  }
}

void HostChecksums::host_function_starting() {
  ++host_functions_;
  std::erase_if(checksums_, [&](const auto& entry) {
    if (has_started(*entry.second.queue, entry.second.seqno)) return false;
    verify(entry.first, entry.second);
    return true;
  });
}

void HostChecksums::drop_up_to(const QueueOrder& queue, SequenceNumber seqno, bool verifying) {
  const auto found = pending_.find(&queue);
  if (found == pending_.end()) return;
  std::deque<Pending>& pending = found->second;
  for (; !pending.empty() && pending.front().seqno <= seqno; pending.pop_front()) {
    drop_if(pending.front().box, verifying, [&](const Checksum& checksum) {
      return checksum.queue.get() == &queue && checksum.seqno <= seqno;
    });
  }
  if (pending.empty()) pending_.erase(found);
}

void HostChecksums::host_synced(const QueueOrder& queue, Time time) {
  std::erase_if(mismatches_, [&](const Mismatch& mismatch) {
    return mismatch.checksum.queue.get() == &queue &&
           mismatch.checksum.seqno <= queue.host_synced() && time <= mismatch.noticed;
  });
  // Verify only if the edge is applied at once. Later, the host may rightly have changed the bytes.
  drop_up_to(queue, queue.host_synced(), time == now_);
}

void HostChecksums::released(const AllocationShadow& shadow) {
  if (shadow.is_host_visible()) forget(Box::of(shadow.bounds));
}

}  // namespace pitchwise::check
