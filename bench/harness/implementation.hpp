// The libraries and loops that a benchmark compares, behind one interface.
#pragma once

#include <functional>

#include "harness/workload.hpp"

namespace bench {

/// Does the work so many times. Only this is timed.
using Runner = std::function<void(std::size_t repeats)>;
/// Builds whatever a library needs for one source and destination: its views or descriptors.
using Binder = std::function<Runner(const std::byte* src, std::byte* dst)>;

struct Implementation {
  std::string name;
  std::size_t threads;
  /// An empty binder for a workload that it cannot run. The workload outlives the binder.
  std::function<Binder(const Workload&)> prepare;
};

/// A runner that calls `once` in a loop which the compiler cannot shorten.
template <class Once>
Runner repeating(Once once) {
  return [once = std::move(once)](std::size_t repeats) mutable {
    for (std::size_t i = 0; i < repeats; ++i) {
      once();
      asm volatile("" ::: "memory");
    }
  };
}

inline constexpr const char* pitchwise_name = "Pitchwise";
inline constexpr const char* planned_name = "Pitchwise plan";

/// One call, which checks and plans its arguments each time.
Implementation pitchwise_call(std::size_t threads);
/// A Plan made beforehand; for batches only.
Implementation pitchwise_plan(std::size_t threads);
/// memcpy for each row, with OpenMP for more than one thread.
Implementation row_loop(std::size_t threads);

}  // namespace bench
