// The happens-before order: vector clocks over queues, and what the host has waited for.
//
// The host counts as one party. What any of its threads has waited for precedes all that is
// submitted later, since the threads may have told each other. Clocks leave out what the host has
// waited for, so they stay as small as the work in flight.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/function_ref.hpp"
#include "observers/check/fifo.hpp"
#include "runtime/call_scope.hpp"
#include "runtime/command.hpp"

namespace pitchwise::check {

using runtime::CallSite;
using runtime::SequenceNumber;

/// Logical time: a count of the events that the checker has seen.
using Time = std::uint64_t;

class QueueOrder;

/// One entry of a vector clock: a queue's commands up to and including `seqno`.
struct Epoch {
  std::shared_ptr<QueueOrder> queue;
  SequenceNumber seqno = 0;
};

/// What happens before a command, apart from the earlier commands of its own queue.
///
/// A trie over the queues' numbers, whose nodes never change, so that clocks share them. Each
/// branch names the command for which it was made. Whoever follows that command knows all of the
/// branch, so a join looks only at the parts in which both clocks have news.
class VectorClock {
 public:
  /// The last such command of a queue, or 0. Retired ones may be left out.
  [[nodiscard]] SequenceNumber at(const QueueOrder& queue) const;
  /// Makes this the clock of `owner`, which also follows `epoch`, whose clock is `theirs`.
  void join(const Epoch& owner, const Epoch& epoch, const VectorClock& theirs);
  /// Adds the epochs that the host has not waited for.
  void list_unsynced(std::vector<const Epoch*>& epochs) const;

  /// The command also follows all that the host had waited for at this time. Set by waits on flags
  /// that the host may have written.
  Time host_time = 0;

 private:
  struct Node;
  struct Branch;
  struct Join;
  using Trie = std::shared_ptr<const Node>;

  static void list_unsynced(const Trie& trie, std::vector<const Epoch*>& epochs);

  Trie root_;
};

/// The vector clocks of one queue's commands. The commands are analysed in sequence, each after all
/// that happens before it.
class QueueOrder : public std::enable_shared_from_this<QueueOrder> {
 public:
  QueueOrder(std::string stream, CallSite made, SequenceNumber earlier);

  /// The last of this queue's commands that the host knew to be over at `time`, or knows now.
  [[nodiscard]] SequenceNumber host_synced_at(Time time) const;
  [[nodiscard]] SequenceNumber host_synced() const {
    return host_syncs_.empty() ? retired_ : host_syncs_.back().seqno;
  }
  /// Commands up to this one precede all unanalysed work, so they can race with nothing more.
  [[nodiscard]] SequenceNumber retired() const { return retired_; }

  /// The last command of `other` that happens before this queue's next one, submitted at `time`.
  [[nodiscard]] SequenceNumber last_preceding(const QueueOrder& other, Time time) const;
  [[nodiscard]] Time host_time() const {
    return clocks_.empty() ? 0 : clocks_.back().clock.host_time;
  }

  /// Orders this queue's commands from `seqno` on after `epoch`, which must have been analysed, and
  /// after all that the host had waited for at `host_time`.
  void order_after(SequenceNumber seqno, const Epoch& epoch, Time host_time = 0);

  [[nodiscard]] std::size_t clock_count() const { return clocks_.size(); }
  /// Forgets the clocks of commands before `first_kept`, other than those in `wanted`, which is
  /// sorted. The caller promises that no other will be followed or waited for.
  void forget_clocks(SequenceNumber first_kept, std::span<const SequenceNumber> wanted);

  /// No two queues have the same.
  const std::uint64_t number;
  std::string name;
  CallSite made_at;
  SequenceNumber analysed;

 private:
  friend class HostClock;

  struct ClockChange {
    SequenceNumber from;
    VectorClock clock;
  };
  struct HostSync {
    Time time;
    SequenceNumber seqno;
  };

  [[nodiscard]] const VectorClock& clock_at(SequenceNumber seqno) const;
  void retire_first_host_sync();

  Fifo<ClockChange> clocks_;
  /// How far the host had waited for this queue, and when. An entry is kept while an unanalysed
  /// command may have been submitted before it.
  Fifo<HostSync> host_syncs_;
  SequenceNumber retired_;
};

class HostClock {
 public:
  /// From `time` on, the host knows that `epoch`, which must have been analysed, and all before it
  /// are over. The times never fall. Calls `changed` for each queue on which that advances the
  /// host's clock.
  void join(const Epoch& epoch, Time time, base::FunctionRef<QueueOrder&> changed);
  /// The caller promises that nothing unanalysed was submitted before `time`.
  void retire_up_to(Time time);

 private:
  /// The queue of each HostSync, oldest first.
  Fifo<std::shared_ptr<QueueOrder>> unretired_;
};

}  // namespace pitchwise::check
