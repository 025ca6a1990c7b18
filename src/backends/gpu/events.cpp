#include "backends/gpu/events.hpp"

namespace pitchwise::gpu {

SharedEvent Events::record(StreamHandle stream, bool timed) {
  std::vector<EventHandle>& spares = spares_[timed ? 1 : 0];
  EventHandle handle = nullptr;
  {
    const std::scoped_lock lock(spares_mutex_);
    if (spares.empty()) spares.push_back(make_event(timed));
    handle = spares.back();
    spares.pop_back();
  }
  SharedEvent event(handle, [this, &spares](EventHandle unused) {
    const std::scoped_lock lock(spares_mutex_);
    spares.push_back(unused);
  });
  driver().cuEventRecord(handle, stream);
  return event;
}

// The driver gives times as floats, so each is taken from the one before, and not from a first that
// may be hours old.
runtime::Timestamp::Time Events::time_of(const SharedEvent& event) {
  const std::scoped_lock lock(clock_mutex_);
  if (last_read_) {
    float milliseconds = 0;
    driver().cuEventElapsedTime(&milliseconds, last_read_.get(), event.get());
    last_time_ += std::chrono::round<std::chrono::nanoseconds>(
        std::chrono::duration<double, std::milli>(milliseconds));
  } else {
    last_time_ = std::chrono::steady_clock::now();
  }
  last_read_ = event;
  return last_time_;
}

}  // namespace pitchwise::gpu
