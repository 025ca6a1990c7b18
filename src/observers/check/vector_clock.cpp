#include "observers/check/vector_clock.hpp"

namespace pitchwise::check {
namespace {

const QueueOrder* queue_of(const Epoch& epoch) { return epoch.queue.get(); }

}  // namespace

SequenceNumber QueueOrder::host_synced_at(Time time) const {
  if (host_syncs_.empty()) return retired_;
  const auto later = std::ranges::upper_bound(host_syncs_, time, {}, &HostSync::time);
  return later == host_syncs_.begin() ? retired_ : std::prev(later)->seqno;
}

const VectorClock* QueueOrder::clock_at(SequenceNumber seqno) const {
  if (clocks_.empty()) return nullptr;
  const auto later = std::ranges::upper_bound(clocks_, seqno, {}, &ClockChange::from);
  return later == clocks_.begin() ? nullptr : &std::prev(later)->clock;
}

SequenceNumber QueueOrder::last_preceding(const QueueOrder& other, Time time) const {
  if (&other == this) return ~SequenceNumber{0};
  const SequenceNumber known = other.host_synced_at(std::max(time, host_time()));
  if (clocks_.empty()) return known;
  const std::vector<Epoch>& epochs = clocks_.back().clock.epochs;
  const auto found = std::ranges::lower_bound(epochs, &other, {}, queue_of);
  return found != epochs.end() && queue_of(*found) == &other ? std::max(known, found->seqno)
                                                             : known;
}

void QueueOrder::order_after(SequenceNumber seqno, const Epoch& epoch, Time host_time) {
  VectorClock merged = clocks_.empty() ? VectorClock{} : clocks_.back().clock;
  merged.host_time = std::max(merged.host_time, host_time);
  if (epoch.queue) {
    if (const VectorClock* theirs = epoch.queue->clock_at(epoch.seqno)) {
      merged.host_time = std::max(merged.host_time, theirs->host_time);
      merged.epochs.insert(merged.epochs.end(), theirs->epochs.begin(), theirs->epochs.end());
    }
    merged.epochs.push_back(epoch);
  }
  // Puts the latest epoch of each queue first, and keeps only that.
  std::ranges::sort(merged.epochs, [](const Epoch& a, const Epoch& b) {
    return a.queue != b.queue ? a.queue < b.queue : a.seqno > b.seqno;
  });
  const auto repeated = std::ranges::unique(merged.epochs, {}, queue_of);
  merged.epochs.erase(repeated.begin(), repeated.end());
  std::erase_if(merged.epochs, [&](const Epoch& other) {
    return queue_of(other) == this || other.seqno <= other.queue->retired_;
  });
  if (!clocks_.empty() && clocks_.back().from == seqno) clocks_.pop_back();
  clocks_.push_back({seqno, std::move(merged)});
}

void QueueOrder::retire_up_to(Time time) {
  for (; !host_syncs_.empty() && host_syncs_.front().time <= time; host_syncs_.pop_front()) {
    retired_ = host_syncs_.front().seqno;
  }
  // The host has waited for all that these clocks hold, so they add nothing.
  while (!clocks_.empty() && clocks_.front().from <= retired_) clocks_.pop_front();
}

void HostClock::join(const Epoch& epoch, Time time, base::FunctionRef<QueueOrder&> changed) {
  const auto advance = [&](const Epoch& done) {
    QueueOrder& queue = *done.queue;
    if (done.seqno <= queue.host_synced()) return;
    if (queue.host_syncs_.empty()) unretired_.push_back(done.queue);
    // Keeps the times ascending, even if an edge had to wait for its epoch to be analysed.
    queue.host_syncs_.push_back(
        {queue.host_syncs_.empty() ? time : std::max(time, queue.host_syncs_.back().time),
         done.seqno});
    changed(queue);
  };
  if (epoch.seqno <= epoch.queue->host_synced()) return;
  advance(epoch);
  if (const VectorClock* clock = epoch.queue->clock_at(epoch.seqno)) {
    for (const Epoch& earlier : clock->epochs) advance(earlier);
  }
}

void HostClock::retire_up_to(Time time) {
  std::erase_if(unretired_, [&](const std::shared_ptr<QueueOrder>& queue) {
    queue->retire_up_to(time);
    return queue->host_syncs_.empty();
  });
}

}  // namespace pitchwise::check
