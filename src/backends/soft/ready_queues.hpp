// The queues that a worker could run now, in the order in which they became ready.
#pragma once

#include <deque>

#include "backends/soft/queue.hpp"

namespace pitchwise::soft {

class ReadyQueues {
 public:
  void add(Queue& queue) {
    queue.state = Queue::State::ready;
    if (!std::exchange(queue.listed_as_ready, true)) queues_.push_back(queue.shared_from_this());
  }

  /// A queue that a host has run meanwhile stays listed until it comes to the front.
  bool any() {
    while (!queues_.empty() && queues_.front()->state != Queue::State::ready) take();
    return !queues_.empty();
  }

  /// These two, after any() has returned true.
  [[nodiscard]] Queue& first() const { return *queues_.front(); }
  std::shared_ptr<Queue> take() {
    std::shared_ptr<Queue> first = std::move(queues_.front());
    queues_.pop_front();
    first->listed_as_ready = false;
    return first;
  }

 private:
  std::deque<std::shared_ptr<Queue>> queues_;
};

}  // namespace pitchwise::soft
