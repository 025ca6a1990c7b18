// How the software devices behave for a checker: when commands run, and when a wait is given up.
#pragma once

#include <chrono>
#include <cstdint>

namespace pitchwise::soft {

struct SchedulePolicy {
  enum class Schedule : std::uint8_t {
    eager,
    /// Host functions and value writes that the host can see are held back for a moment, or until
    /// it waits. What the host does right after submitting one then never follows it by luck.
    cautious,
    /// All work is held back until something needs it.
    late,
    /// The same, and a host that waits lets held commands through one by one, in a seeded order.
    random,
  };

  Schedule schedule = Schedule::eager;
  std::uint64_t seed = 0;
  /// A wait fails when nothing has moved for so long. 0 for never.
  std::chrono::nanoseconds hang_timeout = std::chrono::nanoseconds::zero();
};

/// Called under the runtime's lock. It starts no thread.
void set_policy(const SchedulePolicy& policy);
/// Under that lock too.
bool has_hang_timeout();

/// Lets all queued work run that can, and returns when the rest is blocked or has long made no
/// progress. No observer takes it as a wait. Called without the runtime's lock.
void settle();

/// As runtime::Backend::run_ahead(). Host functions and value writes that the host can see stay
/// held, since to run them early would hide races.
bool run_ahead();

}  // namespace pitchwise::soft
