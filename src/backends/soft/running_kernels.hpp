// The queues that are in a kernel. A kernel that polls memory is blocked like a value wait, but it
// takes a thread, and looks like a slow one.
#pragma once

#include "backends/soft/queue.hpp"
#include "runtime/module.hpp"

namespace pitchwise::soft {

class RunningKernels {
 public:
  /// Workers are added until so many kernels can run at once, as on a GPU.
  static constexpr std::size_t limit = 128;

  void enter(Queue& queue, const runtime::Launch& launch) {
    queues_.push_back(&queue);
    queue.kernel_context = &launch.module->context();
    queue.blocked_since = Clock::now();
    queue.kernel.abandon.store(false, std::memory_order_relaxed);
    queue.kernel.idle_rounds.store(0, std::memory_order_relaxed);
  }

  void leave(Queue& queue) {
    std::erase(queues_, &queue);
    const runtime::Context* context = std::exchange(queue.kernel_context, nullptr);
    if (!context->fault.happened()) return;
    // After a fault, no later kernel of the context will write what the others are polling for.
    abandon_if([&](const Queue& other) { return other.kernel_context == context; });
  }

  /// Has the chosen kernels end once they only poll.
  void abandon_if(const auto& chosen) {
    for (Queue* queue : queues_) {
      if (chosen(*queue)) queue->kernel.abandon = true;
    }
  }

  [[nodiscard]] std::size_t count() const { return queues_.size(); }
  /// Those that no waiting host is running.
  [[nodiscard]] std::size_t on_workers() const {
    return static_cast<std::size_t>(std::ranges::count(queues_, false, &Queue::run_by_host));
  }
  [[nodiscard]] std::size_t polling(Clock::time_point now) const {
    return count_if([&](Queue& queue) { return is_polling(queue, now); });
  }
  [[nodiscard]] std::size_t count_if(const auto& chosen) const {
    return static_cast<std::size_t>(
        std::ranges::count_if(queues_, [&](Queue* queue) { return chosen(*queue); }));
  }

  static bool is_polling(Queue& queue, Clock::time_point now) {
    // A kernel has stopped polling if it has reported no idle round for so long.
    constexpr std::chrono::milliseconds polling_over{250};
    const std::uint64_t rounds = queue.kernel.idle_rounds;
    if (std::exchange(queue.idle_rounds_seen, rounds) != rounds) queue.kernel_polled_at = now;
    return rounds > 0 && now - queue.kernel_polled_at < polling_over;
  }

 private:
  std::vector<Queue*> queues_;
};

}  // namespace pitchwise::soft
