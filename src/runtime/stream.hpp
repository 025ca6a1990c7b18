// Streams: a queue, the implicit order around the legacy stream, and capture.
#pragma once

#include "runtime/device.hpp"
#include "runtime/event.hpp"
#include "runtime/fault.hpp"

namespace pitchwise::runtime {

class Executable;

/// Streams that share a legacy stream and can be waited for together.
struct Context : std::enable_shared_from_this<Context> {
  Context(Device& owner, Api made_by) : device(owner), api(made_by) {}

  /// Waits for all its streams, destroyed ones included.
  void synchronize() const;

  Device& device;
  Api api;
  /// Null for the native API, and until first used.
  std::shared_ptr<Stream> legacy;
  /// The blocking streams that may have work which the legacy stream has not followed yet.
  std::vector<std::weak_ptr<Stream>> ahead_of_legacy;
  /// What a drop-in's callers know it by; 0 once they have destroyed it.
  Handle vendor_handle = 0;
  /// Those that the program has created count from 1. 0 for a device's own.
  std::uint64_t number = 0;
  /// For malloc() in kernels. The first launch that may call it makes the arena, which then stays.
  std::size_t heap_limit = base::default_heap_bytes;
  std::shared_ptr<Allocation> heap_arena;
  /// Waits and queries throw it, whichever stream it came from.
  Fault fault;
};

class Stream : public std::enable_shared_from_this<Stream> {
 public:
  /// Work on the legacy stream follows all earlier work on its context's blocking streams, and
  /// their later work follows it.
  enum class Kind : std::uint8_t { legacy, blocking, non_blocking };

  /// Without a queue, the device's back end makes one.
  Stream(std::shared_ptr<Context> context, Kind kind, int priority = 0,
         std::shared_ptr<Queue> queue = nullptr);

  [[nodiscard]] const std::shared_ptr<Context>& context() const { return context_; }
  [[nodiscard]] Backend& backend() const { return context_->device.backend(); }
  [[nodiscard]] Queue& queue() const { return *queue_; }
  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] int priority() const { return priority_; }
  [[nodiscard]] std::uint64_t id() const { return id_; }
  [[nodiscard]] bool capturing() const { return capture_state.capture != nullptr; }

  /// Queues work or, during a capture, stores it. These may let go of the runtime's lock at their
  /// end, to keep a long queue from growing.
  void submit(Command&& command, const Submission& submission = {});
  void submit(Work work);
  void launch(Executable& graph);
  /// Queues a command and waits for it. Throws Error during a capture.
  void run(Command&& command, Guarantee guarantee = Guarantee::documented,
           Submission submission = {});

  /// During a capture these make edges, or nodes of their own if `external`.
  void record(const std::shared_ptr<Event>& event, bool external = false);
  void wait(const std::shared_ptr<Event>& event, bool external = false);

  /// Invalidates a capture of this stream, and throws Error.
  void check_not_capturing() const;

  /// The point after all that new work would have to follow. Not for use during a capture.
  SyncPoint mark();

  /// These throw Error during a capture.
  bool query();
  void synchronize();

  Handle handle = 0;
  CaptureState capture_state;
  /// The frontier as last shown to a caller, who is handed a pointer to it.
  std::vector<Handle> shown_frontier;

 private:
  friend class BusyStreams;

  void check_legacy_use() const;
  void prepare();
  void follow_blocking_streams();
  void follow_legacy_stream();
  void note_kernel();
  void throttle(std::size_t weight);
  [[nodiscard]] std::vector<SyncPoint> work_ahead() const;

  std::shared_ptr<Context> context_;
  Kind kind_;
  int priority_;
  std::uint64_t id_ = fresh_id();
  std::shared_ptr<Queue> queue_;
  bool listed_as_busy_ = false;
  bool is_ahead_of_legacy_ = false;
  /// How far this stream has followed the legacy stream, and that has followed this one.
  SequenceNumber legacy_followed_ = 0;
  SequenceNumber followed_by_legacy_ = 0;
  /// The last command that may run a kernel.
  SequenceNumber last_kernel_ = 0;
  SequenceNumber last_throttled_ = 0;
  std::size_t unthrottled_weight_ = 0;
};

/// Puts work other than a child graph on a queue.
void enqueue(const Work& work, const std::shared_ptr<Queue>& queue);

}  // namespace pitchwise::runtime
