#include "observers/check/stream_memory_ops.hpp"

namespace pitchwise::check {
namespace {

constexpr std::size_t most_records = 64;
constexpr std::size_t most_changes = 4096;

Address cell_of(const runtime::Word& word) { return word.address & ~Address{7}; }

// Returns whether the oldest item was dropped to make room.
template <class T>
bool push_bounded(Fifo<T>& latest, T item, std::size_t most_kept = most_records) {
  latest.push_back(std::move(item));
  if (latest.size() <= most_kept) return false;
  latest.pop_front();
  return true;
}

bool is_same(const runtime::Word& a, const runtime::Word& b) {
  return a.address == b.address && a.size == b.size;
}

bool meet(const runtime::Word& a, const runtime::Word& b) {
  return a.address < b.address + b.size && b.address < a.address + a.size;
}

// Whether an operation follows an epoch. Most of a word's history is of one or two queues.
class Follows {
 public:
  Follows(const QueueOrder& queue, const Operation& operation)
      : queue_(queue), time_(operation.time) {}

  bool operator()(const Epoch& epoch) {
    if (std::exchange(other_, epoch.queue.get()) != epoch.queue.get())
      last_ = queue_.last_preceding(*other_, time_);
    return epoch.seqno <= last_;
  }

 private:
  const QueueOrder& queue_;
  Time time_;
  const QueueOrder* other_ = nullptr;
  SequenceNumber last_ = 0;
};

}  // namespace

StreamMemoryOps::History& StreamMemoryOps::history_of(const runtime::Word& word) {
  return histories_[cell_of(word)];
}

const StreamMemoryOps::History* StreamMemoryOps::find(const runtime::Word& word) const {
  const auto found = histories_.find(cell_of(word));
  return found == histories_.end() ? nullptr : &found->second;
}

void StreamMemoryOps::changed(QueueState& queue, const Operation& write, std::uint64_t before,
                              std::uint64_t after) {
  History& history = history_of(write.wait.word);
  // Drop the changes that precede all unanalysed work.
  while (!history.changes.empty() &&
         history.changes.front().epoch.seqno <= history.changes.front().epoch.queue->retired()) {
    history.changes.pop_front();
    ++history.dropped_changes;
    history.forgot_changes = false;
  }
  if (push_bounded(history.changes,
                   {queue.epoch(write.seqno), write.time, write.caller, write.wait.word, before,
                    after, write.combines},
                   most_changes)) {
    ++history.dropped_changes;
    history.forgot_changes = true;
  }
}

StreamMemoryOps::Bookmark& StreamMemoryOps::History::bookmark_of(const QueueOrder& queue,
                                                                 const runtime::Word& word) {
  for (Bookmark& bookmark : bookmarks) {
    if (bookmark.queue == queue.number && is_same(bookmark.word, word)) return bookmark;
  }
  push_bounded(bookmarks, {queue.number, word, 0});
  return bookmarks.back();
}

std::span<const StreamMemoryOps::Change* const> StreamMemoryOps::sources_of(const QueueState& queue,
                                                                            const Operation& wait) {
  const auto found = histories_.find(cell_of(wait.wait.word));
  if (found == histories_.end()) return {};
  History& history = found->second;
  const std::uint64_t dropped = history.dropped_changes;
  std::uint64_t& bookmark = history.bookmark_of(queue, wait.wait.word).change;
  Follows follows(queue, wait);
  sources_.clear();
  bool is_oldest = history.forgot_changes && bookmark <= dropped;
  bool follows_all = true;
  for (std::size_t index = std::max(bookmark, dropped) - dropped; index < history.changes.size();
       ++index) {
    const Change& change = history.changes[index];
    if (!meet(change.word, wait.wait.word)) continue;
    const bool may_hide_others = std::exchange(is_oldest, false);
    if (!change.combines) sources_.clear();
    if (follows(change.epoch)) {
      if (follows_all) bookmark = dropped + index + 1;
      continue;
    }
    follows_all = false;
    sources_.push_back(&change);
    // What a write of another size has made of the word is not known.
    if (!is_same(change.word, wait.wait.word)) return sources_;
    const bool ends_it = !wait.wait.accepts(change.before) && wait.wait.accepts(change.after);
    if (ends_it || (may_hide_others && wait.wait.accepts(change.before))) return sources_;
  }
  return {};
}

void StreamMemoryOps::for_each_source(base::FunctionRef<const Epoch&> visit) const {
  for (const auto& [cell, history] : histories_) {
    for (const Change& change : history.changes) visit(change.epoch);
  }
}

void StreamMemoryOps::write_analysed(QueueState& queue, const Operation& write) {
  if (write.combines) return;
  History& history = history_of(write.wait.word);
  Follows follows(queue, write);
  for (const Record& record : history.equality_waits) {
    if (!is_same(record.wait.word, write.wait.word) || follows(record.epoch) ||
        record.wait.accepts(write.wait.value))
      continue;
    reports_.lost_wakeup(*write.shadows.front(), {*record.epoch.queue, record.caller, record.wait},
                         {queue, write.caller, write.wait}, write.time);
  }
  push_bounded(history.assignments, {queue.epoch(write.seqno), write.caller, write.wait});
}

void StreamMemoryOps::wait_analysed(QueueState& queue, const Operation& wait) {
  if (wait.wait.until != runtime::WaitValue::Until::equal) return;
  History& history = history_of(wait.wait.word);
  Follows follows(queue, wait);
  // Report only if a value write is known to have ended the wait. If the host stored the value, an
  // unordered write may as well have come before that store.
  const auto is_source = [&](const Record& record) {
    return is_same(record.wait.word, wait.wait.word) && wait.wait.accepts(record.wait.value) &&
           follows(record.epoch);
  };
  for (const Record& record : history.assignments) {
    if (!is_same(record.wait.word, wait.wait.word) || follows(record.epoch) ||
        wait.wait.accepts(record.wait.value))
      continue;
    if (std::ranges::none_of(history.assignments, is_source)) break;
    reports_.lost_wakeup(*wait.shadows.front(), {queue, wait.caller, wait.wait},
                         {*record.epoch.queue, record.caller, record.wait}, wait.time);
  }
  push_bounded(history.equality_waits, {queue.epoch(wait.seqno), wait.caller, wait.wait});
}

void StreamMemoryOps::report_missed_value(const QueueState& queue, const Operation& wait) {
  const History* history = find(wait.wait.word);
  if (history == nullptr || wait.wait.until != runtime::WaitValue::Until::equal) return;
  Follows follows(queue, wait);
  for (const Change& change : history->changes) {
    if (!is_same(change.word, wait.wait.word) || !wait.wait.accepts(change.before)) continue;
    if (wait.wait.accepts(change.after) || follows(change.epoch)) continue;
    const runtime::WaitValue write{change.word, {}, change.after};
    reports_.lost_wakeup(*wait.shadows.front(), {queue, wait.caller, wait.wait},
                         {*change.epoch.queue, change.caller, write}, wait.time);
  }
}

void StreamMemoryOps::released(const AllocationShadow& shadow) {
  histories_.erase(histories_.lower_bound(shadow.bounds.low),
                   histories_.lower_bound(shadow.bounds.high));
}

}  // namespace pitchwise::check
