// The events by which queues follow their work, and the device's clock.
#pragma once

#include <memory>
#include <vector>

#include "backends/gpu/driver.hpp"
#include "runtime/command.hpp"

namespace pitchwise::gpu {

/// It is reused once its last owner has let go.
using SharedEvent = std::shared_ptr<OpaqueEvent>;

/// Of one context, which must be current. Any thread may use it, and it is never destroyed.
class Events {
 public:
  SharedEvent record(StreamHandle stream, bool timed);
  /// When a timed event happened. Differences between results are the device's own.
  runtime::Timestamp::Time time_of(const SharedEvent& event);

 private:
  DriverMutex spares_mutex_;
  std::array<std::vector<EventHandle>, 2> spares_;  // untimed and timed

  DriverMutex clock_mutex_;
  SharedEvent last_read_;
  runtime::Timestamp::Time last_time_;
};

}  // namespace pitchwise::gpu
