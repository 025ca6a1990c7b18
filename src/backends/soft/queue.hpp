#pragma once

#include <limits>
#include <map>

#include "backends/soft/kernels.hpp"

namespace pitchwise::soft {

class Scheduler;

/// A queue of the software device. It has no thread of its own; the scheduler moves it along.
class Queue final : public runtime::Queue, public std::enable_shared_from_this<Queue> {
 public:
  explicit Queue(Scheduler& scheduler) : scheduler_(scheduler) {}

  [[nodiscard]] bool reached(runtime::Ticket ticket) const override { return done_ >= ticket; }
  void hasten() override;
  void wait(runtime::Ticket ticket, runtime::Patience patience) override;
  [[nodiscard]] bool failed() const override { return failed_; }
  std::exception_ptr take_failure() override;

 private:
  friend class Scheduler;

  static constexpr runtime::Ticket never = std::numeric_limits<runtime::Ticket>::max();

  /// All but `idle` and `running` tell what the next command needs.
  enum class State : std::uint8_t { idle, ready, running, calling, on_value, on_queue, held };

  void push(runtime::Command&& command) override;
  [[nodiscard]] runtime::Command& next() { return batch_[position_]; }

  Scheduler& scheduler_;

  // Guarded by the scheduler's mutex.
  State state_ = State::idle;
  bool listed_as_ready_ = false;
  std::vector<runtime::Command> incoming_;
  std::size_t bytes_unannounced_ = 0;
  std::multimap<runtime::Ticket, std::shared_ptr<Queue>> dependents_;
  std::exception_ptr failure_;
  /// The context of the kernel that it is running, if any.
  const runtime::Context* kernel_context_ = nullptr;
  bool run_by_host_ = false;
  /// When it came to its value wait, host function or kernel, or was held back.
  std::chrono::steady_clock::time_point held_since_;
  // Kept only under supervision.
  runtime::Ticket pushed_ = 0;
  runtime::Ticket last_write_ = 0;
  std::uint64_t rounds_seen_ = 0;
  std::chrono::steady_clock::time_point polled_at_;

  // These belong to the thread that runs or calls, and otherwise to the mutex's holder.
  std::vector<runtime::Command> batch_;
  std::size_t position_ = 0;
  /// The next command is a Wait whose condition held, though it may no longer.
  bool wait_is_over_ = false;

  std::atomic<runtime::Ticket> done_ = 0;
  /// The first ticket that a host or another queue must be told of.
  std::atomic<runtime::Ticket> wanted_ = never;
  std::atomic<bool> failed_ = false;
  /// Commands up to this are not held back.
  std::atomic<runtime::Ticket> allowed_ = 0;
  KernelControl kernel_;
};

}  // namespace pitchwise::soft
