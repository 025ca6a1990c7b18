#include "observers/check/vector_clock.hpp"

#include <atomic>

namespace pitchwise::check {
namespace {

constexpr unsigned digit_bits = 2;
constexpr std::size_t fan_out = 1U << digit_bits;

// Low digits come first, so that consecutive numbers make a balanced trie.
std::size_t digit_of(const QueueOrder& queue, unsigned level) {
  return (queue.number >> (digit_bits * level)) % fan_out;
}

bool is_retired(const Epoch& epoch) { return epoch.seqno <= epoch.queue->retired(); }

std::uint64_t fresh_queue_number() {
  static constinit std::atomic<std::uint64_t> made = 0;
  return made++;
}

}  // namespace

/// A leaf holds an entry of the clock, and a branch the command for which it was made.
struct VectorClock::Node {
  Epoch epoch;
  bool is_leaf;

  [[nodiscard]] const std::array<Trie, fan_out>& children() const;
};

struct VectorClock::Branch : Node {
  std::array<Trie, fan_out> below;
};

const std::array<VectorClock::Trie, fan_out>& VectorClock::Node::children() const {
  return static_cast<const Branch*>(this)->below;
}

struct VectorClock::Join {
  const Epoch& owner;
  const VectorClock& mine;
  const Epoch& epoch;
  const VectorClock& theirs;

  static bool is_void(const Trie& trie) { return !trie || is_retired(trie->epoch); }

  // A leaf stands for a branch that holds only it.
  static const Trie& child_of(const Trie& trie, std::size_t digit, unsigned level) {
    static const auto* const none =
        new Trie;  // never destroyed: static destructors may submit work
    if (!trie->is_leaf) return trie->children()[digit];
    // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): callers pass nodes, not temporaries
    return digit_of(*trie->epoch.queue, level) == digit ? trie : *none;
  }

  static bool covers(const Epoch& last, const VectorClock& clock, const Epoch& other) {
    return other.seqno <= (other.queue == last.queue ? last.seqno : clock.at(*other.queue));
  }

  [[nodiscard]] Trie branch_of(std::array<Trie, fan_out> children) const {
    const auto is_used = [](const Trie& child) { return child != nullptr; };
    const auto used = std::ranges::count_if(children, is_used);
    if (used == 0) return nullptr;
    const Trie& first = *std::ranges::find_if(children, is_used);
    if (used == 1 && first->is_leaf) return first;
    return std::make_shared<Branch>(Branch{{owner, false}, std::move(children)});
  }

  [[nodiscard]] Trie merged(const Trie& a, const Trie& b, unsigned level) const {
    if (a == b || is_void(b) || covers(owner, mine, b->epoch)) return is_void(a) ? nullptr : a;
    if (is_void(a) || covers(epoch, theirs, a->epoch)) return b;
    std::array<Trie, fan_out> children;
    for (std::size_t digit = 0; digit < fan_out; ++digit)
      children[digit] = merged(child_of(a, digit, level), child_of(b, digit, level), level + 1);
    return !a->is_leaf && children == a->children() ? a : branch_of(std::move(children));
  }

  [[nodiscard]] Trie with_epoch(const Trie& trie, unsigned level) const {
    if (is_void(trie) || (trie->is_leaf && trie->epoch.queue == epoch.queue))
      return std::make_shared<Node>(Node{epoch, true});
    std::array<Trie, fan_out> children;
    for (std::size_t digit = 0; digit < fan_out; ++digit) {
      const Trie& child = child_of(trie, digit, level);
      if (digit == digit_of(*epoch.queue, level)) {
        children[digit] = with_epoch(child, level + 1);
      } else if (!is_void(child)) {
        children[digit] = child;
      }
    }
    return branch_of(std::move(children));
  }
};

SequenceNumber VectorClock::at(const QueueOrder& queue) const {
  const Node* node = root_.get();
  for (unsigned level = 0; node != nullptr && !node->is_leaf; ++level)
    node = node->children()[digit_of(queue, level)].get();
  return node != nullptr && node->epoch.queue.get() == &queue ? node->epoch.seqno : 0;
}

void VectorClock::join(const Epoch& owner, const Epoch& epoch, const VectorClock& theirs) {
  host_time = std::max(host_time, theirs.host_time);
  if (is_retired(epoch) || Join::covers(owner, *this, epoch)) return;
  const Join join{owner, *this, epoch, theirs};
  root_ = join.with_epoch(join.merged(root_, theirs.root_, 0), 0);
}

void VectorClock::list_unsynced(std::vector<const Epoch*>& epochs) const {
  list_unsynced(root_, epochs);
}

void VectorClock::list_unsynced(const Trie& trie, std::vector<const Epoch*>& epochs) {
  if (!trie || trie->epoch.seqno <= trie->epoch.queue->host_synced()) return;
  if (trie->is_leaf) return epochs.push_back(&trie->epoch);
  for (const Trie& child : trie->children()) list_unsynced(child, epochs);
}

QueueOrder::QueueOrder(std::string stream, CallSite made, SequenceNumber earlier)
    : number(fresh_queue_number()),
      name(std::move(stream)),
      made_at(made),
      analysed(earlier),
      retired_(earlier) {}

SequenceNumber QueueOrder::host_synced_at(Time time) const {
  if (host_syncs_.empty()) return retired_;
  const auto later = std::ranges::upper_bound(host_syncs_, time, {}, &HostSync::time);
  return later == host_syncs_.begin() ? retired_ : std::prev(later)->seqno;
}

const VectorClock& QueueOrder::clock_at(SequenceNumber seqno) const {
  static const auto* const empty = new VectorClock;
  if (!clocks_.empty() && clocks_.back().from <= seqno) return clocks_.back().clock;
  const auto later = std::ranges::upper_bound(clocks_, seqno, {}, &ClockChange::from);
  return later == clocks_.begin() ? *empty : std::prev(later)->clock;
}

SequenceNumber QueueOrder::last_preceding(const QueueOrder& other, Time time) const {
  if (&other == this) return ~SequenceNumber{0};
  const SequenceNumber known = other.host_synced_at(std::max(time, host_time()));
  return clocks_.empty() ? known : std::max(known, clocks_.back().clock.at(other));
}

void QueueOrder::order_after(SequenceNumber seqno, const Epoch& epoch, Time host_time) {
  if (clocks_.empty() || clocks_.back().from != seqno) clocks_.push_back({seqno, clock_at(seqno)});
  VectorClock& clock = clocks_.back().clock;
  clock.host_time = std::max(clock.host_time, host_time);
  if (epoch.queue)
    clock.join({shared_from_this(), seqno}, epoch, epoch.queue->clock_at(epoch.seqno));
}

void QueueOrder::forget_clocks(SequenceNumber first_kept, std::span<const SequenceNumber> wanted) {
  Fifo<ClockChange> kept;
  for (std::size_t index = 0; index < clocks_.size(); ++index) {
    const auto next_wanted = std::ranges::lower_bound(wanted, clocks_[index].from);
    const SequenceNumber needed =
        next_wanted == wanted.end() ? first_kept : std::min(*next_wanted, first_kept);
    if (index + 1 == clocks_.size() || needed < clocks_[index + 1].from)
      kept.push_back(clocks_[index]);
  }
  clocks_ = std::move(kept);
}

void QueueOrder::retire_first_host_sync() {
  retired_ = host_syncs_.front().seqno;
  host_syncs_.pop_front();
  // The host has waited for all that these clocks hold, so they add nothing.
  while (!clocks_.empty() && clocks_.front().from <= retired_) clocks_.pop_front();
}

void HostClock::join(const Epoch& epoch, Time time, base::FunctionRef<QueueOrder&> changed) {
  if (epoch.seqno <= epoch.queue->host_synced()) return;
  std::vector<const Epoch*> news{&epoch};
  epoch.queue->clock_at(epoch.seqno).list_unsynced(news);
  for (const Epoch* done : news) {
    QueueOrder& queue = *done->queue;
    if (done->seqno <= queue.host_synced()) continue;
    queue.host_syncs_.push_back({time, done->seqno});
    unretired_.push_back(done->queue);
    changed(queue);
  }
}

void HostClock::retire_up_to(Time time) {
  for (; !unretired_.empty() && unretired_.front()->host_syncs_.front().time <= time;
       unretired_.pop_front()) {
    unretired_.front()->retire_first_host_sync();
  }
}

}  // namespace pitchwise::check
