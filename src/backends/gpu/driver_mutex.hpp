// A mutex whose holder may call the driver.
//
// If the driver is our own drop-in, such a call takes the runtime's lock, and another thread may
// hold that lock while it waits for this mutex. So the runtime's lock is taken first, in a process
// that has loaded a drop-in. In any other, this is a plain mutex.
#pragma once

#include <mutex>

#include "runtime/lock.hpp"

namespace pitchwise::gpu {

class DriverMutex {
 public:
  void lock() {
    const bool takes_runtime_lock = runtime::is_drop_in_loaded();
    if (takes_runtime_lock) runtime::lock();
    mutex_.lock();
    has_runtime_lock_ = takes_runtime_lock;
  }

  void unlock() {
    const bool had_runtime_lock = has_runtime_lock_;
    mutex_.unlock();
    if (had_runtime_lock) runtime::unlock();
  }

 private:
  std::mutex mutex_;
  bool has_runtime_lock_ = false;
};

}  // namespace pitchwise::gpu
