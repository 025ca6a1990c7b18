// Threads that are started as they are needed, up to a limit, and never end.
#pragma once

#include <condition_variable>
#include <system_error>

#include "backends/soft/queue.hpp"
#include "cpu/threads.hpp"

namespace pitchwise::soft {

class Workers {
 public:
  enum class Woken : std::uint8_t { one, all_busy, system_refused };

  /// Each thread runs `serve`, which calls sleep() whenever it has nothing to do.
  Workers(const char* name, std::size_t most, std::function<void()> serve)
      : limit(most), name_(name), serve_(std::move(serve)) {}

  /// Wakes a thread that sleeps, or else starts one.
  Woken wake_one() {
    if (sleeping_ > 0) {
      --sleeping_;
      ++wakeups_;
      wakeup_.notify_one();
      return Woken::one;
    }
    if (threads_ >= limit) return Woken::all_busy;
    try {
      cpu::start_thread(name_, serve_);
    } catch (const std::system_error&) {
      return Woken::system_refused;
    }
    ++threads_;
    return Woken::one;
  }

  void sleep(Guard& guard) {
    ++sleeping_;
    wakeup_.wait(guard, [&] { return wakeups_ > 0; });
    --wakeups_;
  }

  [[nodiscard]] bool any_started() const { return threads_ > 0; }
  /// Whether a thread has been woken and has not run yet.
  [[nodiscard]] bool any_waking() const { return wakeups_ > 0; }

  std::size_t limit;

 private:
  const char* name_;
  std::function<void()> serve_;
  std::condition_variable wakeup_;
  std::size_t threads_ = 0;
  std::size_t sleeping_ = 0;
  std::size_t wakeups_ = 0;
};

}  // namespace pitchwise::soft
