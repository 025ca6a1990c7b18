// Timing contestants against each other: on the same memory, in turn, in shuffled order.
#pragma once

#include <memory>
#include <random>
#include <span>

#include "harness/contestant.hpp"
#include "harness/rounds.hpp"

namespace bench {

struct Timing {
  std::string name;
  std::size_t threads;
  /// Seconds for one run, in each round that it took part in.
  std::vector<double> seconds;
};

inline bool is_own(const Timing& timing) { return timing.name.starts_with(pitchwise_name); }

struct Result {
  std::string group;
  std::string name;
  std::size_t payload;
  std::vector<Timing> timings;
};

double gigabytes_per_second(const Result& result, const Timing& timing);

/// What a destination holds before a run that is checked.
inline constexpr int untouched = 0xA5;
/// The reference for all contestants.
void byte_loop(const Workload& workload, const std::byte* src, std::byte* dst);
/// Throws, and names the first byte, if `who` has left other bytes than those expected.
void check_bytes(const Workload& workload, const std::string& who, const std::byte* expected,
                 const std::byte* actual, std::size_t size);
/// Throws if the machine cannot spare so many bytes.
void check_host_memory(std::size_t needed);

/// Ordinary anonymous pages, all of them touched.
class Pages {
 public:
  explicit Pages(std::size_t size);
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages();

  [[nodiscard]] std::byte* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  void fill_with_noise();

 private:
  std::byte* data_;
  std::size_t size_;
};

class Track {
 public:
  /// Cold runs start at random pages within `slack` bytes, which should dwarf the caches.
  /// Throws if the machine has too little free memory.
  Track(std::span<const Workload> workloads, std::size_t slack);

  /// Throws if any contestant's destination, gaps included, is not that of a plain byte loop.
  Result race(const Workload& workload, std::span<const Contestant> contestants,
              std::size_t rounds);

 private:
  Track(std::pair<std::size_t, std::size_t> spans, std::size_t slack);
  double verify(const Workload& workload, const Contestant& contestant, const Binder& bind);
  double sample(const Workload& workload, const Binder& bind, double estimate);

  Pages source_;
  Pages destination_;
  Pages expected_;
  std::size_t slack_;
  std::mt19937_64 random_{1};
};

}  // namespace bench
