// Value writes and waits: which write has ended a wait, and which could have been missed.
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
    /// It builds on the value before, and so passes on the order of earlier writes.
    bool combines;
  };
  /// The writes that a wait, which is over, surely follows and does not follow already. Where
  /// several could have ended it, that is the first, whichever did.
  [[nodiscard]] std::vector<Change> sources_of(const QueueState& queue,
                                               const Operation& wait) const;

  /// These look for lost wake-ups, once the operation's place in the order is known.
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
  /// Only the latest of each are kept.
  struct History {
    std::deque<Change> changes;
    bool forgot_changes = false;
    std::deque<Record> assignments;
    std::deque<Record> equality_waits;
  };

  /// By the 8 aligned bytes in which a word lies.
  History& history_of(const runtime::Word& word);
  [[nodiscard]] const History* find(const runtime::Word& word) const;

  Reports& reports_;
  std::map<Address, History> histories_;
};

}  // namespace pitchwise::check
