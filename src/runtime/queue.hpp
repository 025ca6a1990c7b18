// The order of commands, as a back end must provide it.
#pragma once

#include <exception>
#include <optional>
#include <utility>

#include "runtime/command.hpp"

namespace pitchwise::check {
struct QueueState;
}  // namespace pitchwise::check

namespace pitchwise::runtime {

class Backend;

/// When a waiting host gives up.
enum class WaitMode : std::uint8_t {
  /// As soon as the work stalls on a value, a host function or a kernel, which may be polling.
  until_stalled,
  /// When the work needs a value that no other work is on its way to write. This very thread may
  /// be about to store it.
  unless_blocked,
  until_done,
};

/// In the order of the vendors' access orders.
enum class SourceRead : std::uint8_t { in_order, during_call, any_time };

/// The sources of a copy that are not read in stream order.
struct EarlyReads {
  /// Does nothing while there are no observers.
  void add(const plan::RegionRef& region, SourceRead read);

  plan::RegionList during_call;
  plan::RegionList any_time;
};

/// What observers must know of a command, and the command does not say.
struct Submission {
  /// Where the graph node was made that the command belongs to.
  CallSite node = 0;
  const EarlyReads* early_reads = nullptr;
  /// The call returns only when the command has run.
  bool blocks = false;
  /// Observers take the source for staged, as `early_reads` says, although it was not.
  bool as_if_staged = false;
};

/// Runs commands in order, concurrently with the host and with other queues. Dropping a queue
/// lets its work finish.
class Queue {
 public:
  explicit Queue(const Backend& owner) : backend(owner) {}
  virtual ~Queue() = default;

  // Under the runtime's lock. These never block.
  SequenceNumber submit(Command&& command, const Submission& submission = {}) {
    push(std::move(command), submission);
    return ++last_;
  }
  [[nodiscard]] SequenceNumber last() const { return last_; }
  /// While the result lives, held_points() lists what is now the last command. Null if there are no
  /// observers.
  [[nodiscard]] std::shared_ptr<const void> hold_last();
  [[nodiscard]] std::vector<SequenceNumber> held_points() const;
  /// Makes later work wait for a point of another queue, which may be another back end's.
  virtual void follow(const SyncPoint& point, const Submission& submission) = 0;
  /// `time` starts as now, and is set again when the work so far has finished.
  virtual void stamp(const std::shared_ptr<Timestamp::Time>& time,
                     const Submission& submission) = 0;

  /// If a drop-in runs this queue's work: the point of its software queue that comes after a
  /// command. Nothing while that is not known yet, and for any other queue.
  [[nodiscard]] virtual std::optional<SyncPoint> point_in_drop_in(SequenceNumber /*seqno*/) const {
    return std::nullopt;
  }

  // With or without the lock.
  [[nodiscard]] virtual bool reached(SequenceNumber seqno) const = 0;
  /// Says that the host is polling for this queue's work.
  virtual void note_polled() = 0;
  virtual void wait(SequenceNumber seqno, WaitMode mode) = 0;
  /// Whether a command has failed since the last take_failure(). Later ones still run.
  [[nodiscard]] virtual bool failed() const = 0;
  virtual std::exception_ptr take_failure() = 0;

  /// The driver's stream, which from now on may also carry the caller's own work. Throws Error if
  /// the back end has no driver.
  virtual void* share() = 0;
  /// Throws Error if the driver is capturing that stream. For calls that could not join its graph
  /// whole.
  virtual void check_not_captured() const {}
  /// For after each call, without the lock: sees that the caller's next work on a shared stream
  /// comes after all that has been submitted.
  virtual void flush() {}

  const Backend& backend;
  /// How observers name it.
  struct Tag {
    enum class Owner : std::uint8_t { graph, stream, legacy_stream };

    Owner owner = Owner::graph;
    /// Streams count from 1, in the order of their making; graphs' queues count by themselves.
    std::uint64_t number = 0;
    CallSite made = current_site();
    /// A stream's device, if there are several.
    std::optional<int> device = {};
    /// For a legacy stream: as Context::number.
    std::uint64_t context = 0;
  } tag;
  CheckerSlot<check::QueueState> shadow;

 private:
  virtual void push(Command&& command, const Submission& submission) = 0;

  SequenceNumber last_ = 0;
  std::vector<std::shared_ptr<const SequenceNumber>> holds_;
};

}  // namespace pitchwise::runtime
