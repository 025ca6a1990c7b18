#include "observers/check/access_histories.hpp"

#include "observers/check/operation.hpp"

namespace pitchwise::check {
namespace {

constexpr std::size_t most_without_index = 16;
constexpr std::size_t most_covers = 16;

void drop_retired(AccessHistory& history) {
  history.reads.retire(history.queue->retired());
  history.writes.retire(history.queue->retired());
}

bool is_empty(const AccessHistory& history) {
  return history.reads.empty() && history.writes.empty();
}

}  // namespace

void AccessHistories::Log::add(std::size_t place, const BoxLog::Entry& entry) {
  boxes.add({entry.box, ++added, static_cast<std::uint32_t>(place), entry.order});
}

std::span<AccessHistory> AccessHistories::live() {
  for (AccessHistory& history : histories_) drop_retired(history);
  // A few empty ones are kept for their room.
  constexpr std::size_t always_kept = 4;
  if (!index_ && histories_.size() > always_kept) std::erase_if(histories_, is_empty);
  return histories_;
}

// The number of histories, if the queue has none.
std::size_t AccessHistories::place_of(const QueueOrder& queue) const {
  if (index_) {
    const auto found = index_->places.find(&queue);
    return found != index_->places.end() ? found->second : histories_.size();
  }
  std::size_t place = 0;
  while (place < histories_.size() && histories_[place].queue.get() != &queue) ++place;
  return place;
}

const AccessHistory* AccessHistories::of(const QueueOrder& queue) const {
  const std::size_t place = place_of(queue);
  return place < histories_.size() ? &histories_[place] : nullptr;
}

void AccessHistories::add(const Use& use) {
  const std::size_t place = place_of(use.queue);
  if (place == histories_.size()) {
    histories_.push_back({use.queue.shared_from_this()});
    if (index_) index_->places.emplace(&use.queue, place);
  }
  AccessHistory& history = histories_[place];
  const auto writes_in = [&](const Access& access) {
    return writes(use.accessors[access.accessor].type);
  };
  // A batch's accesses to one allocation are mostly all reads or all writes.
  (writes_in(use.accesses.front()) ? history.writes : history.reads).reserve(use.accesses.size());
  for (const Access& access : use.accesses) {
    const bool is_write = writes_in(access);
    const BoxLog::Entry entry{access.box, use.operation.seqno, access.accessor, use.operation.time};
    (is_write ? history.writes : history.reads).add(entry);
    if (index_) (is_write ? index_->writes : index_->reads).add(place, entry);
  }
  if (index_) index_->lifetime -= std::min(index_->lifetime, use.accesses.size());
  if (index_ ? index_->lifetime == 0 : histories_.size() > most_without_index) make_index();
}

void AccessHistories::make_index() {
  index_ = nullptr;
  if (live().size() <= most_without_index) return;
  index_ = std::make_unique<Index>();
  for (std::size_t place = 0; place < histories_.size(); ++place)
    index_->places.emplace(histories_[place].queue.get(), place);
  for (const auto& [from, to] : {std::pair(&AccessHistory::reads, &index_->reads),
                                 std::pair(&AccessHistory::writes, &index_->writes)}) {
    std::vector<std::pair<const BoxLog::Entry*, std::size_t>> entries;
    for (std::size_t place = 0; place < histories_.size(); ++place) {
      for (const BoxLog::Entry& entry : (histories_[place].*from).entries())
        entries.emplace_back(&entry, place);
    }
    std::ranges::sort(entries, {}, [](const auto& each) { return each.first->time; });
    for (const auto& [entry, place] : entries) to->add(place, *entry);
    index_->lifetime += 4 * entries.size();
  }
}

// The order up to which the use is known to follow all entries. Only a use that follows the last
// witness looks further, so each entry is passed once.
std::uint64_t AccessHistories::known_prefix(Log& log, const Use& use) const {
  const auto follows = [&](const QueueOrder& other, SequenceNumber seqno) {
    return seqno <= use.queue.last_preceding(other, use.operation.time);
  };
  const auto unknown = std::ranges::partition_point(log.covers, [&](const Cover& cover) {
    return follows(*cover.witness.queue, cover.witness.seqno);
  });
  const std::uint64_t covered = unknown == log.covers.begin() ? 0 : std::prev(unknown)->order;
  if (unknown != log.covers.end()) return covered;
  const std::span entries = log.boxes.entries();
  std::uint64_t known = covered;
  for (auto next = std::ranges::upper_bound(entries, covered, {}, &BoxLog::Entry::order);
       next != entries.end() && follows(*histories_[next->tag].queue, next->time); ++next) {
    known = next->order;
  }
  if (known == covered) return known;
  log.covers.push_back({{use.queue.shared_from_this(), use.operation.seqno}, known});
  if (log.covers.size() > most_covers) log.covers.pop_front();
  return known;
}

// Gives up once asking every history would be less work.
std::optional<std::vector<std::size_t>> AccessHistories::rivals_in_index(const Use& use) {
  std::vector<std::size_t> places;
  const std::size_t most = histories_.size() + use.accesses.size();
  for (Log* log : {&index_->writes, &index_->reads}) {
    const std::uint64_t known = known_prefix(*log, use);
    for (const Access& access : use.accesses) {
      if (log == &index_->reads && !writes(use.accessors[access.accessor].type)) continue;
      log->boxes.search(access.box, known, [&](const BoxLog::Entry& entry, bool& done) {
        places.push_back(entry.tag);
        done = places.size() > most;
      });
      if (places.size() > most) return std::nullopt;
    }
  }
  std::ranges::sort(places);
  places.erase(std::ranges::unique(places).begin(), places.end());
  return places;
}

void AccessHistories::for_each_rival(const Use& use, base::FunctionRef<AccessHistory&> visit) {
  const auto consider = [&](AccessHistory& history) {
    if (history.queue.get() != &use.queue && !is_empty(history)) visit(history);
  };
  if (const auto places = index_ ? rivals_in_index(use) : std::nullopt) {
    for (const std::size_t place : *places) consider(histories_[place]);
  } else {
    for (AccessHistory& history : live()) consider(history);
  }
}

}  // namespace pitchwise::check
