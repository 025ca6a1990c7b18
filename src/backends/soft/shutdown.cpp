#include "backends/soft/shutdown.hpp"

#include "ptx/program.hpp"

namespace pitchwise::soft {

void Shutdown::begin(Guard& guard) {
  if (std::exchange(dispatcher_.exiting, true)) return;
  ++resumers_;
  pause(guard);
}

void Shutdown::resume() {
  if (resumers_++ == 0) dispatcher_.resume();
}

void Shutdown::pause(Guard& guard) {
  // Kernels get time to finish, and then to stop polling.
  constexpr std::chrono::milliseconds time_to_finish{100};
  constexpr std::chrono::milliseconds time_to_stop{2000};

  if (--resumers_ > 0) return;
  dispatcher_.paused = true;
  dispatcher_.progress.notify_all();
  const auto stops_within = [&](std::chrono::milliseconds time) {
    return dispatcher_.progress.wait_for(guard, time, [&] {
      const std::size_t left = leaves_kernels_ ? dispatcher_.kernels.on_workers() : 0;
      return dispatcher_.activity().on_workers == left || !dispatcher_.paused;
    });
  };
  if (stops_within(time_to_finish)) return;
  dispatcher_.kernels.abandon_if([](const Queue& queue) { return !queue.run_by_host; });
  if (stops_within(time_to_stop)) return;
  leaves_kernels_ = true;
  ptx::retire_compiler();
  // A worker that enters a kernel wakes nobody, so this has to look again.
  while (!stops_within(time_to_finish)) {
  }
}

}  // namespace pitchwise::soft
