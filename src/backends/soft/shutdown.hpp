// Static destructors free memory and unload code that queued work may use. So once the process is
// exiting, our threads are paused, unless some host waits for them.
#pragma once

#include "backends/soft/dispatcher.hpp"

namespace pitchwise::soft {

class Shutdown {
 public:
  explicit Shutdown(Dispatcher& dispatcher) : dispatcher_(dispatcher) {}

  void begin(Guard& guard);
  /// For a host that waits during exit, and cannot run by itself all that it waits for.
  void resume();
  /// Undoes one resume(). The last stops our threads, and waits for the commands that they are at.
  void pause(Guard& guard);

 private:
  Dispatcher& dispatcher_;
  std::size_t resumers_ = 0;
  /// Some kernel has not ended in time, and the process will end around it.
  bool leaves_kernels_ = false;
};

}  // namespace pitchwise::soft
