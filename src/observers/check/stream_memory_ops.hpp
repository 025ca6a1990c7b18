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
  /// A queue's waits are asked about in their order. The result lasts until the next call.
  [[nodiscard]] std::span<const Change* const> sources_of(const QueueState& queue,
                                                          const Operation& wait);
  /// Visits all that sources_of() may yet return.
  void for_each_source(base::FunctionRef<const Epoch&> visit) const;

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
  /// How far a queue that waits on a word is known to follow its changes.
  struct Bookmark {
    std::uint64_t queue;
    runtime::Word word;
    /// It follows those before this one, counting the dropped ones too.
    std::uint64_t change;
  };
  /// The operations on one word. Only the latest of each kind are kept.
  struct History {
    Fifo<Change> changes;
    std::uint64_t dropped_changes = 0;
    bool forgot_changes = false;
    Fifo<Record> assignments;
    Fifo<Record> equality_waits;
    Fifo<Bookmark> bookmarks;

    Bookmark& bookmark_of(const QueueOrder& queue, const runtime::Word& word);
  };

  /// Words within the same aligned 8 bytes share a history.
  History& history_of(const runtime::Word& word);
  [[nodiscard]] const History* find(const runtime::Word& word) const;

  Reports& reports_;
  std::map<Address, History> histories_;
  std::vector<const Change*> sources_;
};

}  // namespace pitchwise::check
