// A runtime queue on a CUDA stream.
//
// Most commands go to the stream at once, each followed by an event. Those in which the host takes
// part are held back, with all after them, for a helper thread that waits for the stream and runs
// them. So submitting never blocks, and host functions may call the driver.
#pragma once

#include <condition_variable>
#include <deque>

#include "backends/gpu/events.hpp"
#include "backends/gpu/step.hpp"
#include "runtime/backend.hpp"

namespace pitchwise::gpu {

class Queue final : public runtime::Queue, public std::enable_shared_from_this<Queue> {
 public:
  /// On a new stream, or on the caller's.
  Queue(Card& card, Events& events, Host host, std::optional<StreamHandle> adopted);
  ~Queue() override;
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;

  /// The stream, which from now on may also carry the caller's own work.
  StreamHandle share();
  /// For after each call: if the stream is shared, waits until nothing is held back, so that the
  /// caller's next work comes after. Without the runtime's lock.
  void flush();

  [[nodiscard]] bool reached(runtime::Ticket ticket) const override;
  void hasten() override {}
  /// A GPU does not say what it is blocked on, so only Patience::while_moving ever gives up.
  void wait(runtime::Ticket ticket, runtime::Patience patience) override;
  [[nodiscard]] bool failed() const override;
  std::exception_ptr take_failure() override;
  [[nodiscard]] bool on_gpu() const override { return true; }

 private:
  struct Issued {
    Step step;
    /// Null if the driver has failed.
    SharedEvent end;
  };

  void push(runtime::Command&& command) override;
  /// The event after a command: null if it has finished, and nothing if it is still held back.
  [[nodiscard]] std::optional<SharedEvent> event_after(runtime::Ticket ticket) const;
  [[nodiscard]] static std::optional<SharedEvent> event_at(const runtime::Point& point);
  SharedEvent issue(Step& step);
  void help();
  void retire() const;
  [[nodiscard]] bool has_finished(const Issued& issued) const;
  void fail(std::exception_ptr failure) const;

  Card& card_;
  Events& events_;
  Host host_;
  StreamHandle stream_ = nullptr;
  bool owns_stream_;
  std::atomic<bool> shared_;

  // In order: finished commands, then issued ones, then those held back. The helper runs while any
  // are held back, and leaves the one that it is working on in place.
  mutable std::mutex mutex_;
  mutable std::atomic<runtime::Ticket> finished_ = 0;
  mutable std::deque<Issued> issued_;
  std::deque<Step> held_;
  std::condition_variable one_issued_;

  mutable std::mutex failure_mutex_;
  mutable std::exception_ptr failure_;
};

}  // namespace pitchwise::gpu
