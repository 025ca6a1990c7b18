// Timing implementations against each other: on the same memory, in turn, in shuffled order.
#pragma once

#include <random>
#include <span>

#include "harness/pages.hpp"
#include "harness/result.hpp"

namespace bench {

class Comparison {
 public:
  /// Cold runs start at random pages within `slack` bytes, which should dwarf the caches.
  /// Throws if the machine has too little free memory.
  Comparison(std::span<const Workload> workloads, std::size_t slack);

  /// Throws if any implementation's destination, gaps included, is not that of a plain byte loop.
  Result compare(const Workload& workload, std::span<const Implementation> implementations,
                 std::size_t rounds);

 private:
  Comparison(std::pair<std::size_t, std::size_t> sizes, std::size_t slack);
  /// Returns a first estimate of the seconds for one run.
  double verify(const Workload& workload, const Implementation& implementation, const Binder& bind);
  double sample(const Workload& workload, const Binder& bind, double estimate);

  Pages source_;
  Pages destination_;
  Pages expected_;
  std::size_t slack_;
  std::mt19937_64 random_{1};
};

}  // namespace bench
