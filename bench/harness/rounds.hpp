// The timing loop of all the C++ benchmarks. It needs nothing else of the harness.
#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <numeric>
#include <random>
#include <thread>
#include <vector>

namespace bench {

template <class Body>
double seconds_for(const Body& body) {
  const auto start = std::chrono::steady_clock::now();
  body();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

inline double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

/// How many times as fast as a peer: the median of the ratios within each round, so that a machine
/// that slows down for a while affects both sides alike. The peer may have stopped early.
inline double speed_ratio(const std::vector<double>& seconds,
                          const std::vector<double>& peer_seconds) {
  std::vector<double> ratios(peer_seconds.size());
  std::ranges::transform(peer_seconds, seconds, ratios.begin(), std::divides());
  return median(ratios);
}

/// Samples of several implementations, which are known by their indices. Each round takes one
/// sample of each, in shuffled order.
class Rounds {
 public:
  explicit Rounds(std::size_t implementations)
      : order_(implementations), seconds_(implementations) {
    std::iota(order_.begin(), order_.end(), 0);
  }

  /// Adds rounds. `sample` runs an implementation and returns the seconds that it measured.
  void run(std::size_t rounds, const std::function<double(std::size_t)>& sample) {
    // The fixed seed makes runs repeat, and gives all ranks of an MPI program the same order.
    static std::mt19937_64 random(1);
    for (std::size_t round = 0; round < rounds; ++round) {
      std::ranges::shuffle(order_, random);
      for (const std::size_t index : order_) seconds_[index].push_back(sample(index));
    }
  }

  /// Leaves some implementations out of later rounds.
  void drop_if(const std::function<bool(std::size_t)>& condition) {
    std::erase_if(order_, condition);
  }

  [[nodiscard]] const std::vector<double>& seconds(std::size_t index) const {
    return seconds_[index];
  }
  [[nodiscard]] double median_seconds(std::size_t index) const { return median(seconds_[index]); }
  /// How many times as fast as `peer`.
  [[nodiscard]] double ratio(std::size_t index, std::size_t peer) const {
    return speed_ratio(seconds_[index], seconds_[peer]);
  }

 private:
  std::vector<std::size_t> order_;
  std::vector<std::vector<double>> seconds_;
};

/// Times whole calls. Before each sample, a pause lets the threads of the previous call go to
/// sleep, and an untimed call warms the caches.
inline Rounds time_calls(const std::vector<std::function<void()>>& calls, std::size_t count) {
  Rounds rounds(calls.size());
  rounds.run(count, [&](std::size_t index) {
    std::this_thread::sleep_for(std::chrono::milliseconds(8));
    calls[index]();
    return seconds_for(calls[index]);
  });
  return rounds;
}

}  // namespace bench
