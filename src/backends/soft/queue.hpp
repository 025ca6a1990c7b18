#pragma once

#include <limits>
#include <map>
#include <mutex>

#include "backends/soft/kernels.hpp"
#include "base/thread_sanitizer.hpp"

namespace pitchwise::soft {

class Scheduler;

using Clock = std::chrono::steady_clock;
/// A hold on the scheduler's mutex, which guards all classes of this folder that do not say
/// otherwise.
using Guard = std::unique_lock<std::mutex>;
using runtime::SequenceNumber;

/// A queue of the software device. It has no thread of its own: the scheduler's parts move it
/// along, and its data members are theirs.
class Queue final : public runtime::Queue, public std::enable_shared_from_this<Queue> {
 public:
  static constexpr SequenceNumber never = std::numeric_limits<SequenceNumber>::max();

  /// All but `idle` and `running` tell what the next command needs.
  enum class State : std::uint8_t { idle, ready, running, calling, on_value, on_queue, held };

  Queue(const runtime::Backend& owner, Scheduler& scheduler)
      : runtime::Queue(owner), scheduler_(scheduler) {}

  void follow(const runtime::SyncPoint& point, const runtime::Submission& submission) override;
  void stamp(const std::shared_ptr<runtime::Timestamp::Time>& time,
             const runtime::Submission& submission) override;
  [[nodiscard]] bool reached(SequenceNumber seqno) const override {
    if (done < seqno) return false;
    base::note_acquire(&done);
    return true;
  }
  void note_polled() override;
  void wait(SequenceNumber seqno, runtime::WaitMode mode) override;
  [[nodiscard]] bool failed() const override { return has_failure; }
  std::exception_ptr take_failure() override;
  void* share() override;

  [[nodiscard]] runtime::Command& next() { return batch[position]; }

  // Guarded by the scheduler's mutex.
  State state = State::idle;
  bool listed_as_ready = false;
  std::vector<runtime::Command> incoming;
  /// The work that has been pushed since the watcher was last woken early.
  std::size_t bytes_unannounced = 0;
  /// The queues that are parked on this one, by the command that they wait for.
  std::multimap<SequenceNumber, std::shared_ptr<Queue>> dependents;
  std::exception_ptr failure;
  /// The context of the kernel that it is running, if any.
  const runtime::Context* kernel_context = nullptr;
  bool run_by_host = false;
  /// When it came to its value wait, host function or kernel, or was held back.
  Clock::time_point blocked_since;
  // Kept only under a checker's policy.
  SequenceNumber last_pushed = 0;
  SequenceNumber last_write = 0;
  std::uint64_t idle_rounds_seen = 0;
  Clock::time_point kernel_polled_at;

  // These belong to the thread that runs or calls, and otherwise to the mutex's holder.
  std::vector<runtime::Command> batch;
  std::size_t position = 0;
  /// The next command is a WaitValue whose condition held, though it may no longer.
  bool wait_is_over = false;

  std::atomic<SequenceNumber> done = 0;
  /// The first command whose end a host or another queue must be told of.
  std::atomic<SequenceNumber> wanted = never;
  std::atomic<bool> has_failure = false;
  /// Commands up to this are not held back.
  std::atomic<SequenceNumber> allowed = 0;
  KernelControl kernel;

 private:
  void push(runtime::Command&& command, const runtime::Submission& submission) override;

  Scheduler& scheduler_;
};

/// For the point of a Dependency in a software queue: Queue::follow() sees that it is one too.
inline Queue& queue_of(const runtime::SyncPoint& point) {
  return static_cast<Queue&>(*point.queue);
}

}  // namespace pitchwise::soft
