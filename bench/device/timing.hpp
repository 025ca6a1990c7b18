#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <numeric>
#include <random>
#include <thread>
#include <vector>

namespace bench {

inline double seconds_for(const std::function<void()>& run) {
  const auto start = std::chrono::steady_clock::now();
  run();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

inline double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

/// The seconds of each contestant in each round.
struct Rounds {
  std::vector<std::vector<double>> seconds;

  [[nodiscard]] double typical(std::size_t contestant) const { return median(seconds[contestant]); }
  /// How many times as fast as `peer`, round by round.
  [[nodiscard]] double ratio(std::size_t contestant, std::size_t peer) const {
    std::vector<double> ratios(seconds[peer].size());
    std::ranges::transform(seconds[peer], seconds[contestant], ratios.begin(), std::divides());
    return median(ratios);
  }
};

/// In shuffled order. A sample starts once other contestants' threads sleep, with an untimed run.
inline Rounds interleave(const std::vector<std::function<void()>>& contestants, int rounds) {
  Rounds result{std::vector<std::vector<double>>(contestants.size())};
  std::vector<std::size_t> order(contestants.size());
  std::iota(order.begin(), order.end(), 0);
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): runs must be repeatable
  for (int round = 0; round < rounds; ++round) {
    std::ranges::shuffle(order, random);
    for (const std::size_t index : order) {
      std::this_thread::sleep_for(std::chrono::milliseconds(8));
      contestants[index]();
      result.seconds[index].push_back(seconds_for(contestants[index]));
    }
  }
  return result;
}

}  // namespace bench
