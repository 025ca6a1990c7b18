#include "harness/comparison.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cstring>
#include <ctime>
#include <thread>

#include "harness/verify.hpp"

namespace bench {
namespace {

constexpr std::size_t page = 4096;

// Thread pools spin for a while after their work, and would take a core from the next
// implementation.
void wait_until_idle() {
  for (int tries = 0; tries < 100; ++tries) {
    const std::clock_t before = std::clock();
    // Longer than a scheduler tick, at which running threads' time is counted.
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    if (std::clock() - before < CLOCKS_PER_SEC / 2000) return;
  }
}

void read_all(const std::byte* data, std::size_t size) {
  // One load from each line: the cheapest consumer, and so the one most hurt by a miss.
  const volatile std::byte* bytes = data;
  for (std::size_t at = 0; at < size; at += 64) [[maybe_unused]]
    const std::byte byte = bytes[at];
}

std::pair<std::size_t, std::size_t> largest_buffer_sizes(std::span<const Workload> workloads,
                                                         std::size_t slack) {
  std::size_t source = 0;
  std::size_t destination = 0;
  for (const Workload& workload : workloads) {
    source = std::max(source, workload.buffer_sizes().first);
    destination = std::max(destination, workload.buffer_sizes().second);
  }
  check_host_memory(source + (2 * destination) + (2 * slack));
  return {source, destination};
}

bool is_far_behind(const Timing& timing, const Result& result) {
  return !is_pitchwise(timing) && std::ranges::any_of(result.timings, [&](const Timing& other) {
    return !is_pitchwise(other) && other.threads <= timing.threads &&
           1.5 * median(other.seconds) < median(timing.seconds);
  });
}

}  // namespace

Comparison::Comparison(std::span<const Workload> workloads, std::size_t slack)
    : Comparison(largest_buffer_sizes(workloads, slack), slack) {}

Comparison::Comparison(std::pair<std::size_t, std::size_t> sizes, std::size_t slack)
    : source_(sizes.first + slack + page),
      destination_(sizes.second + slack + page),
      expected_(sizes.second + page),
      slack_(slack) {
  source_.fill_with_noise();
}

double Comparison::verify(const Workload& workload, const Implementation& implementation,
                          const Binder& bind) {
  const std::size_t size = workload.buffer_sizes().second + page;
  std::memset(destination_.data(), sentinel_byte, size);
  const Runner run = bind(source_.data(), destination_.data());
  const double seconds = seconds_for([&] { run(1); });
  check_bytes(workload,
              fmt::format("{} on {} threads", implementation.name, implementation.threads),
              expected_.data(), destination_.data(), size);
  if (workload.cache == Cache::cold) return seconds;
  constexpr std::size_t warm_runs = 4;
  return seconds_for([&] { run(warm_runs); }) / warm_runs;
}

// Untimed runs come first, to wake the implementation's threads and to displace what the previous
// implementation left in the caches. Short runs are then timed several together.
double Comparison::sample(const Workload& workload, const Binder& bind, double estimate) {
  constexpr double long_enough = 0.004;
  const auto runs = static_cast<std::size_t>(long_enough / estimate) + 1;
  if (workload.cache == Cache::cold) {
    const auto somewhere = [&](const Pages& pages) {
      return pages.data() + (random_() % ((slack_ / page) + 1) * page);
    };
    std::vector<Runner> places(1 + std::min<std::size_t>(runs, 32));
    for (Runner& run : places) run = bind(somewhere(source_), somewhere(destination_));
    wait_until_idle();
    places.front()(1);
    const auto timed = std::span(places).subspan(1);
    return seconds_for([&] {
             for (const Runner& run : timed) run(1);
           }) /
           static_cast<double>(timed.size());
  }
  Runner run = bind(source_.data(), destination_.data());
  if (workload.cache == Cache::read_back) {
    run =
        repeating([copy = run, data = destination_.data(), size = workload.buffer_sizes().second] {
          copy(1);
          read_all(data, size);
        });
  }
  wait_until_idle();
  run(2 + (runs / 4));
  return seconds_for([&] { run(runs); }) / static_cast<double>(runs);
}

Result Comparison::compare(const Workload& workload,
                           std::span<const Implementation> implementations, std::size_t rounds) {
  std::memset(expected_.data(), sentinel_byte, workload.buffer_sizes().second + page);
  byte_loop(workload, source_.data(), expected_.data());

  Result result{workload.group, workload.name, workload.payload(), {}};
  std::vector<Binder> binders;
  std::vector<double> estimates;
  for (const Implementation& implementation : implementations) {
    if (const Binder bind = implementation.prepare(workload)) {
      binders.push_back(bind);
      estimates.push_back(verify(workload, implementation, bind));
      result.timings.push_back({implementation.name, implementation.threads, {}});
    }
  }

  Rounds samples(binders.size());
  const auto run = [&](std::size_t count) {
    samples.run(count, [&](std::size_t index) {
      const bool is_first = samples.seconds(index).empty();
      return sample(workload, binders[index],
                    is_first ? estimates[index] : samples.median_seconds(index));
    });
    for (std::size_t i = 0; i < binders.size(); ++i) result.timings[i].seconds = samples.seconds(i);
  };
  // Only the best peer is reported, so one that is far behind another after three rounds can stop.
  const std::size_t first_rounds = std::min<std::size_t>(rounds, 3);
  run(first_rounds);
  samples.drop_if([&](std::size_t index) { return is_far_behind(result.timings[index], result); });
  run(rounds - first_rounds);
  return result;
}

}  // namespace bench
