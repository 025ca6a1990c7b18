// The accesses to one allocation that later work could still race with, by queue.
#pragma once

#include <unordered_map>

#include "observers/check/accessor.hpp"
#include "observers/check/box_log.hpp"
#include "observers/check/vector_clock.hpp"

namespace pitchwise::check {

struct Access;
struct Operation;

/// One queue's accesses. An entry's `order` is its sequence number, and its `tag` its AccessorId.
struct AccessHistory {
  std::shared_ptr<QueueOrder> queue;
  BoxLog reads = {};
  BoxLog writes = {};
};

/// While few queues have a history, each is searched. With many, an index tells which may matter.
class AccessHistories {
 public:
  /// Some accesses of a queue's next operation.
  struct Use {
    QueueOrder& queue;
    const Operation& operation;
    std::span<const Access> accesses;
    const AccessorTable& accessors;
  };

  /// All of them, after dropping the accesses that precede all unanalysed work.
  std::span<AccessHistory> live();
  /// Null if the queue has none.
  [[nodiscard]] const AccessHistory* of(const QueueOrder& queue) const;
  [[nodiscard]] bool was_ever_used() const { return histories_.capacity() != 0; }

  /// Visits at least those of other queues that hold an access which races with the use.
  void for_each_rival(const Use& use, base::FunctionRef<AccessHistory&> visit);
  void add(const Use& use);

 private:
  /// The entries of an index up to `order` happen before `witness`.
  struct Cover {
    Epoch witness;
    std::uint64_t order;
  };
  /// The reads or the writes of all queues. An entry's `tag` is the place of its history, and its
  /// `time` its sequence number.
  struct Log {
    BoxLog boxes;
    std::uint64_t added = 0;
    /// The latest few. Each witness follows the one before.
    Fifo<Cover> covers;

    void add(std::size_t place, const BoxLog::Entry& entry);
  };
  struct Index {
    Log reads;
    Log writes;
    std::unordered_map<const QueueOrder*, std::size_t> places;
    /// Counts down to when it is made anew, without what has retired.
    std::size_t lifetime = 0;
  };

  [[nodiscard]] std::size_t place_of(const QueueOrder& queue) const;
  void make_index();
  std::uint64_t known_prefix(Log& log, const Use& use) const;
  std::optional<std::vector<std::size_t>> rivals_in_index(const Use& use);

  std::vector<AccessHistory> histories_;
  std::unique_ptr<Index> index_;
};

}  // namespace pitchwise::check
