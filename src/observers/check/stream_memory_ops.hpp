// Stream memory operations (value writes and waits): which write ended a wait, and which could
// replace a value before a wait sees it.
#pragma once

#include "observers/check/reports.hpp"

namespace pitchwise::check {

class StreamMemoryOps {
 public:
  explicit StreamMemoryOps(Reports& reports) : reports_(reports) {}

  /// A value write has changed its word.
  void changed(QueueState& queue, const Operation& write, std::uint64_t before,
               std::uint64_t after);

  struct Change {
    Epoch epoch;
    Time submitted;
    Caller caller;
    runtime::Word word;
    std::uint64_t before;
    std::uint64_t after;
    /// The write adds or combines bits, so a wait that it ends also follows the earlier writes.
    bool combines;
  };
  /// For a wait that has ended: the writes that surely precede it, other than those it is already
  /// ordered after. If several writes could have ended it, the earliest counts, whichever did.
  [[nodiscard]] std::vector<Change> sources_of(const QueueState& queue,
                                               const Operation& wait) const;

  /// These look for lost wake-ups, once the operation's vector clock is known.
  void write_analysed(QueueState& queue, const Operation& write);
  void wait_analysed(QueueState& queue, const Operation& wait);
  /// For a wait that is stuck: reports a write that has replaced its value.
  void report_missed_value(const QueueState& queue, const Operation& wait);

  void released(const AllocationShadow& shadow);

 private:
  struct Record {
    Epoch epoch;
    Caller caller;
    runtime::WaitValue wait;
  };
  /// The operations on one word. Only the latest of each kind are kept.
  struct History {
    std::deque<Change> changes;
    bool forgot_changes = false;
    std::deque<Record> assignments;
    std::deque<Record> equality_waits;
  };

  /// Words within the same aligned 8 bytes share a history.
  History& history_of(const runtime::Word& word);
  [[nodiscard]] const History* find(const runtime::Word& word) const;

  Reports& reports_;
  std::map<Address, History> histories_;
};

}  // namespace pitchwise::check
