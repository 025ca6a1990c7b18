// The queues that are parked on a word in memory. A plain store to the word tells nobody, so the
// words are polled: often at first, and less as nothing happens.
#pragma once

#include "backends/soft/queue.hpp"
#include "base/function_ref.hpp"

namespace pitchwise::soft {

class ValueWaits {
 public:
  /// Gets each queue whose wait is over.
  using Release = base::FunctionRef<Queue&>;

  void park(Queue& queue, const runtime::WaitValue& wait);
  /// Looks at the words from address `first` to address `last`.
  void poll(plan::Address first, plan::Address last, Release release);
  /// Looks at all words, unless that has been done recently.
  void poll_if_due(Clock::time_point now, Release release);

  /// When poll_if_due() will next do anything; the end of time if no queue is parked.
  [[nodiscard]] Clock::time_point next_poll() const;
  /// Whether a queue that parked now would get its first poll in good time.
  [[nodiscard]] bool polls_soon() const;
  /// Whether any parked queue has been allowed past its wait (see HeldQueues).
  [[nodiscard]] bool any_allowed() const;

 private:
  /// With a copy of its wait, so that polling need not visit the queue.
  struct Parked {
    runtime::WaitValue wait;
    std::shared_ptr<Queue> queue;
  };

  [[nodiscard]] Clock::duration period_after(Clock::duration since_parking) const;

  std::multimap<plan::Address, Parked> parked_;
  Clock::time_point last_parking_;
  Clock::time_point last_poll_;
  Clock::duration period_{0};
};

}  // namespace pitchwise::soft
