// How many threads it takes to saturate this machine's memory, learnt from the copies that it runs.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>

namespace pitchwise::cpu {

/// It halves the threads for as long as that costs no speed. Only the best rate of each count is
/// kept, since noise slows a copy and never speeds it. Threads may share one.
class Saturation {
 public:
  /// It never goes below this many.
  static constexpr std::size_t fewest_threads = 4;

  std::size_t threads_for(std::size_t most) {
    // The copy that had the most may have been slow for other reasons, such as new pages.
    constexpr unsigned retry_period = 8;
    if (calls_++ % retry_period == 0) return most;
    std::size_t threads = most;
    for (double best = 0; threads / 2 >= fewest_threads && rate(threads) > 0; threads /= 2) {
      best = std::max(best, rate(threads).load());
      const double of_half = rate(threads / 2);
      if (of_half > 0 && of_half < 0.95 * best) break;
    }
    return threads;
  }

  void record(std::size_t threads, double bytes_per_second) {
    if (bytes_per_second > rate(threads)) rate(threads) = bytes_per_second;
  }

 private:
  std::atomic<double>& rate(std::size_t threads) { return rates_[std::bit_width(threads)]; }

  std::atomic<unsigned> calls_;
  std::array<std::atomic<double>, 65> rates_;
};

}  // namespace pitchwise::cpu
