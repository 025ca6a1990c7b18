// Tells a host that waits for a device on which nothing will ever move. Only a checker asks for it.
#pragma once

#include <optional>

#include "backends/soft/dispatcher.hpp"

namespace pitchwise::soft {

/// Whether nothing will happen unless some host, or some host function, does something.
bool is_quiet(Dispatcher& dispatcher);

/// A host function that takes longer may be waiting for something.
inline constexpr std::chrono::milliseconds brief_call{10};

class StallDetector {
 public:
  /// The count of finished commands that a waiting host last saw, and since when.
  struct LastProgress {
    std::optional<std::uint64_t> commands;
    Clock::time_point since;
  };

  explicit StallDetector(Dispatcher& dispatcher) : dispatcher_(dispatcher) {}

  /// Throws Error once the device has been quiet for the timeout, after telling the observers.
  void check(Queue& queue, LastProgress& progress, Guard& guard);
  /// The same for a query. A host that keeps asking is waiting too.
  void check_query(Queue& queue, Guard& guard);

  /// 0 for never.
  Clock::duration timeout{0};

 private:
  Dispatcher& dispatcher_;
  /// The count of finished commands at the last stall.
  std::optional<std::uint64_t> stalled_at_;
  LastProgress queries_;
  Clock::time_point last_query_;
};

}  // namespace pitchwise::soft
