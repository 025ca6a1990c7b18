#include "runtime/busy_streams.hpp"

#include "runtime/observer.hpp"
#include "runtime/stream.hpp"

namespace pitchwise::runtime {

void BusyStreams::add(Stream& stream) {
  if (stream.listed_as_busy_) return;
  if (streams_.size() >= sweep_at_) sweep();
  streams_.push_back(stream.shared_from_this());
  stream.listed_as_busy_ = true;
}

const std::vector<std::shared_ptr<Stream>>& BusyStreams::sweep() {
  std::erase_if(streams_, [](const auto& stream) {
    stream->listed_as_busy_ = !is_settled(end_of(stream->queue_)) || stream->queue_->failed();
    return !stream->listed_as_busy_;
  });
  sweep_at_ = (2 * streams_.size()) + 64;
  return streams_;
}

std::vector<SyncPoint> BusyStreams::unfinished_work(
    const std::function<bool(const Stream&)>& chosen) {
  std::vector<SyncPoint> points;
  for (const auto& stream : sweep()) {
    if (!chosen || chosen(*stream)) points.push_back(end_of(stream->queue_));
  }
  return points;
}

void BusyStreams::retain_for_kernels(const AllocationRef& allocation) {
  if (!any_kernel_) return;
  for (const auto& stream : sweep()) {
    if (!stream->queue_->reached(stream->last_kernel_)) stream->queue_->submit(Retain{allocation});
  }
}

void BusyStreams::disown() {
  inherited_.insert(inherited_.end(), streams_.begin(), streams_.end());
  streams_.clear();
}

}  // namespace pitchwise::runtime
