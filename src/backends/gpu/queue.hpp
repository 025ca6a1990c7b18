// A runtime queue on a CUDA stream.
//
// Most commands go to the stream at once, each followed by an event. Those in which the host takes
// part are held back, with all after them, for a helper thread that waits for the stream and runs
// them. So submitting never blocks, and host functions may call the driver.
#pragma once

#include <condition_variable>
#include <deque>

#include "backends/gpu/events.hpp"
#include "backends/gpu/queued_command.hpp"
#include "runtime/backend.hpp"

namespace pitchwise::gpu {

class Queue final : public runtime::Queue, public std::enable_shared_from_this<Queue> {
 public:
  /// On a new stream, or on the caller's.
  Queue(const runtime::Backend& owner, Card& card, Events& events, HostRoutines host,
        std::optional<StreamHandle> adopted);
  ~Queue() override;
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;

  void* share() override;
  /// If the stream is shared, waits until nothing is held back.
  void flush() override;
  void check_not_captured() const override;
  void follow(const runtime::SyncPoint& point, const runtime::Submission& submission) override;
  void stamp(const std::shared_ptr<runtime::Timestamp::Time>& time,
             const runtime::Submission& submission) override;

  [[nodiscard]] std::optional<runtime::SyncPoint> point_in_drop_in(
      runtime::SequenceNumber seqno) const override;

  [[nodiscard]] bool reached(runtime::SequenceNumber seqno) const override;
  void note_polled() override {}
  /// A GPU does not say what it is blocked on, so only WaitMode::until_stalled ever gives up.
  void wait(runtime::SequenceNumber seqno, runtime::WaitMode mode) override;
  [[nodiscard]] bool failed() const override;
  std::exception_ptr take_failure() override;

 private:
  struct Issued {
    QueuedCommand queued;
    /// Null if nothing is left to wait for.
    SharedEvent end;
  };

  void push(runtime::Command&& command, const runtime::Submission& submission) override;
  /// The event after a command: null if it has finished, and nothing if it is still held back.
  [[nodiscard]] std::optional<SharedEvent> event_after(runtime::SequenceNumber seqno) const;
  [[nodiscard]] static std::optional<SharedEvent> event_at(const runtime::SyncPoint& point);
  SharedEvent issue(QueuedCommand& queued);
  /// These two need the mutex. Without an event, the command ends with the one before.
  void note_issued(QueuedCommand&& queued, SharedEvent end);
  [[nodiscard]] bool has_room_for(const QueuedCommand& queued) const;
  void capture(QueuedCommand&& queued, GraphHandle graph);
  void show_order_after(const runtime::SyncPoint& software);
  void help();
  void retire() const;
  [[nodiscard]] bool has_finished(const Issued& issued) const;
  void fail(std::exception_ptr failure) const;

  Card& card_;
  Events& events_;
  HostRoutines host_;
  StreamHandle stream_ = nullptr;
  bool owns_stream_;
  std::atomic<bool> shared_;

  // In order: finished commands, then issued ones, then those held back. The helper runs while any
  // are held back, and leaves the one that it is working on in place.
  mutable DriverMutex mutex_;
  mutable std::atomic<runtime::SequenceNumber> finished_ = 0;
  mutable std::deque<Issued> issued_;
  /// The driver's commands for those.
  mutable std::size_t driver_commands_ = 0;
  std::deque<QueuedCommand> held_;
  std::condition_variable_any one_issued_;

  mutable std::mutex failure_mutex_;
  mutable std::exception_ptr failure_;
};

}  // namespace pitchwise::gpu
