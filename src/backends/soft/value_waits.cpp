#include "backends/soft/value_waits.hpp"

#include "backends/soft/execute.hpp"

namespace pitchwise::soft {

void ValueWaits::park(Queue& queue, const runtime::WaitValue& wait) {
  queue.state = Queue::State::on_value;
  queue.blocked_since = last_parking_ = Clock::now();
  parked_.emplace(wait.word.address, Parked{wait, queue.shared_from_this()});
}

void ValueWaits::poll(plan::Address first, plan::Address last, Release release) {
  for (auto parked = parked_.lower_bound(first);
       parked != parked_.end() && parked->first <= last;) {
    if (!is_over(parked->second.wait)) {
      ++parked;
      continue;
    }
    parked->second.queue->wait_is_over = true;
    release(*parked->second.queue);
    parked = parked_.erase(parked);
  }
}

Clock::duration ValueWaits::period_after(Clock::duration since_parking) const {
  constexpr std::chrono::microseconds shortest{20};
  constexpr std::chrono::microseconds longest{5000};
  // Reading a word takes a hundredth of this, so polling stays under a hundredth of a core.
  constexpr std::chrono::microseconds for_each_word{12};
  return std::max<Clock::duration>(
      std::clamp<Clock::duration>(since_parking / 8, shortest, longest),
      for_each_word * parked_.size());
}

void ValueWaits::poll_if_due(Clock::time_point now, Release release) {
  period_ = period_after(now - last_parking_);
  if (now < last_poll_ + period_) return;
  poll(0, std::numeric_limits<plan::Address>::max(), release);
  last_poll_ = now;
}

Clock::time_point ValueWaits::next_poll() const {
  return parked_.empty() ? Clock::time_point::max() : last_poll_ + period_;
}

bool ValueWaits::polls_soon() const {
  constexpr std::chrono::microseconds just_parked{250};
  return !parked_.empty() && period_ <= period_after(just_parked);
}

bool ValueWaits::any_allowed() const {
  return std::ranges::any_of(parked_, [](const auto& parked) {
    return parked.second.queue->done < parked.second.queue->allowed;
  });
}

}  // namespace pitchwise::soft
