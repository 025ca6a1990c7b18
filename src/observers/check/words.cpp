#include "observers/check/words.hpp"

namespace pitchwise::check {
namespace {

constexpr std::size_t most_uses = 64;
constexpr std::size_t most_changes = 4096;

Address cell_of(const runtime::Word& word) { return word.address & ~Address{7}; }

// Whether it had to forget one.
template <class T>
bool keep(std::deque<T>& latest, T item, std::size_t most_kept = most_uses) {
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

bool follows(const Track& track, const Operation& operation, const Place& place) {
  return place.seqno <= track.seen_of(*place.lane, operation.time);
}

}  // namespace

Words::History& Words::history_of(const runtime::Word& word) { return histories_[cell_of(word)]; }

const Words::History* Words::find(const runtime::Word& word) const {
  const auto found = histories_.find(cell_of(word));
  return found == histories_.end() ? nullptr : &found->second;
}

void Words::changed(Track& track, const Operation& write, std::uint64_t before,
                    std::uint64_t after) {
  History& history = history_of(write.wait.word);
  // All that is yet to be judged follows these.
  const auto is_retired = [](const Place& place) { return place.seqno <= place.lane->retired(); };
  while (!history.changes.empty() && is_retired(history.changes.front().place)) {
    history.changes.pop_front();
    history.forgot_changes = false;
  }
  history.forgot_changes |= keep(history.changes,
                                 {track.place(write.seqno), write.time, write.caller,
                                  write.wait.word, before, after, write.combines},
                                 most_changes);
}

std::vector<Words::Change> Words::sources_of(const Track& track, const Operation& wait) const {
  const History* history = find(wait.wait.word);
  if (history == nullptr) return {};
  std::vector<Change> chain;
  bool is_oldest = history->forgot_changes;
  for (const Change& change : history->changes) {
    if (!meet(change.word, wait.wait.word)) continue;
    const bool may_hide_others = std::exchange(is_oldest, false);
    if (!change.combines) chain.clear();
    if (follows(track, wait, change.place)) continue;
    chain.push_back(change);
    // What a write of another size has made of the word is not known.
    if (!is_same(change.word, wait.wait.word)) return chain;
    const bool ends_it = !wait.wait.accepts(change.before) && wait.wait.accepts(change.after);
    if (ends_it || (may_hide_others && wait.wait.accepts(change.before))) return chain;
  }
  return {};
}

void Words::write_judged(Track& track, const Operation& write) {
  if (write.combines) return;
  History& history = history_of(write.wait.word);
  for (const Use& use : history.equality_waits) {
    if (!is_same(use.wait.word, write.wait.word) || use.wait.accepts(write.wait.value)) continue;
    if (follows(track, write, use.place)) continue;
    reports_.lost_wakeup(*write.tracts.front(), {*use.place.lane, use.caller, use.wait},
                         {track, write.caller, write.wait}, write.time);
  }
  keep(history.assignments, {track.place(write.seqno), write.caller, write.wait});
}

void Words::wait_judged(Track& track, const Operation& wait) {
  if (wait.wait.until != runtime::WaitValue::Until::equal) return;
  History& history = history_of(wait.wait.word);
  // A write that follows neither may as well have come before a value that the host has stored.
  const auto is_source = [&](const Use& use) {
    return is_same(use.wait.word, wait.wait.word) && wait.wait.accepts(use.wait.value) &&
           follows(track, wait, use.place);
  };
  if (std::ranges::any_of(history.assignments, is_source)) {
    for (const Use& use : history.assignments) {
      if (!is_same(use.wait.word, wait.wait.word) || wait.wait.accepts(use.wait.value)) continue;
      if (follows(track, wait, use.place)) continue;
      reports_.lost_wakeup(*wait.tracts.front(), {track, wait.caller, wait.wait},
                           {*use.place.lane, use.caller, use.wait}, wait.time);
    }
  }
  keep(history.equality_waits, {track.place(wait.seqno), wait.caller, wait.wait});
}

void Words::explain_miss(const Track& track, const Operation& wait) {
  const History* history = find(wait.wait.word);
  if (history == nullptr || wait.wait.until != runtime::WaitValue::Until::equal) return;
  for (const Change& change : history->changes) {
    if (!is_same(change.word, wait.wait.word) || !wait.wait.accepts(change.before)) continue;
    if (wait.wait.accepts(change.after) || follows(track, wait, change.place)) continue;
    const runtime::WaitValue write{change.word, {}, change.after};
    reports_.lost_wakeup(*wait.tracts.front(), {track, wait.caller, wait.wait},
                         {*change.place.lane, change.caller, write}, wait.time);
  }
}

void Words::released(const Tract& tract) {
  histories_.erase(histories_.lower_bound(tract.bounds.low),
                   histories_.lower_bound(tract.bounds.high));
}

}  // namespace pitchwise::check
