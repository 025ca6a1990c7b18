#include "observers/check/stream_memory_ops.hpp"

namespace pitchwise::check {
namespace {

constexpr std::size_t most_records = 64;
constexpr std::size_t most_changes = 4096;

Address cell_of(const runtime::Word& word) { return word.address & ~Address{7}; }

// Returns whether the oldest item was dropped to make room.
template <class T>
bool push_bounded(std::deque<T>& latest, T item, std::size_t most_kept = most_records) {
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

bool follows(const QueueState& queue, const Operation& operation, const Epoch& epoch) {
  return epoch.seqno <= queue.last_preceding(*epoch.queue, operation.time);
}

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
  const auto is_retired = [](const Epoch& epoch) { return epoch.seqno <= epoch.queue->retired(); };
  while (!history.changes.empty() && is_retired(history.changes.front().epoch)) {
    history.changes.pop_front();
    history.forgot_changes = false;
  }
  history.forgot_changes |= push_bounded(history.changes,
                                         {queue.epoch(write.seqno), write.time, write.caller,
                                          write.wait.word, before, after, write.combines},
                                         most_changes);
}

std::vector<StreamMemoryOps::Change> StreamMemoryOps::sources_of(const QueueState& queue,
                                                                 const Operation& wait) const {
  const History* history = find(wait.wait.word);
  if (history == nullptr) return {};
  std::vector<Change> chain;
  bool is_oldest = history->forgot_changes;
  for (const Change& change : history->changes) {
    if (!meet(change.word, wait.wait.word)) continue;
    const bool may_hide_others = std::exchange(is_oldest, false);
    if (!change.combines) chain.clear();
    if (follows(queue, wait, change.epoch)) continue;
    chain.push_back(change);
    // What a write of another size has made of the word is not known.
    if (!is_same(change.word, wait.wait.word)) return chain;
    const bool ends_it = !wait.wait.accepts(change.before) && wait.wait.accepts(change.after);
    if (ends_it || (may_hide_others && wait.wait.accepts(change.before))) return chain;
  }
  return {};
}

void StreamMemoryOps::write_analysed(QueueState& queue, const Operation& write) {
  if (write.combines) return;
  History& history = history_of(write.wait.word);
  for (const Record& record : history.equality_waits) {
    if (!is_same(record.wait.word, write.wait.word) || record.wait.accepts(write.wait.value))
      continue;
    if (follows(queue, write, record.epoch)) continue;
    reports_.lost_wakeup(*write.shadows.front(), {*record.epoch.queue, record.caller, record.wait},
                         {queue, write.caller, write.wait}, write.time);
  }
  push_bounded(history.assignments, {queue.epoch(write.seqno), write.caller, write.wait});
}

void StreamMemoryOps::wait_analysed(QueueState& queue, const Operation& wait) {
  if (wait.wait.until != runtime::WaitValue::Until::equal) return;
  History& history = history_of(wait.wait.word);
  // Report only if a value write is known to have ended the wait. If the host stored the value, an
  // unordered write may as well have come before that store.
  const auto is_source = [&](const Record& record) {
    return is_same(record.wait.word, wait.wait.word) && wait.wait.accepts(record.wait.value) &&
           follows(queue, wait, record.epoch);
  };
  if (std::ranges::any_of(history.assignments, is_source)) {
    for (const Record& record : history.assignments) {
      if (!is_same(record.wait.word, wait.wait.word) || wait.wait.accepts(record.wait.value))
        continue;
      if (follows(queue, wait, record.epoch)) continue;
      reports_.lost_wakeup(*wait.shadows.front(), {queue, wait.caller, wait.wait},
                           {*record.epoch.queue, record.caller, record.wait}, wait.time);
    }
  }
  push_bounded(history.equality_waits, {queue.epoch(wait.seqno), wait.caller, wait.wait});
}

void StreamMemoryOps::report_missed_value(const QueueState& queue, const Operation& wait) {
  const History* history = find(wait.wait.word);
  if (history == nullptr || wait.wait.until != runtime::WaitValue::Until::equal) return;
  for (const Change& change : history->changes) {
    if (!is_same(change.word, wait.wait.word) || !wait.wait.accepts(change.before)) continue;
    if (wait.wait.accepts(change.after) || follows(queue, wait, change.epoch)) continue;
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
