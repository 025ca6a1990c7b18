#include "runtime/queue.hpp"

#include "runtime/observer.hpp"

namespace pitchwise::runtime {

std::shared_ptr<const void> Queue::hold_last() {
  if (!observed()) return nullptr;
  if (!holds_.empty() && *holds_.back() == last_) return holds_.back();
  if (holds_.size() == holds_.capacity()) {
    std::erase_if(holds_, [](const auto& hold) { return hold.use_count() == 1; });
    holds_.reserve(2 * holds_.size());
  }
  return holds_.emplace_back(std::make_shared<SequenceNumber>(last_));
}

std::vector<SequenceNumber> Queue::held_points() const {
  std::vector<SequenceNumber> points;
  for (const auto& hold : holds_) {
    if (hold.use_count() > 1) points.push_back(*hold);
  }
  return points;
}

}  // namespace pitchwise::runtime
