#include "harness/race.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <chrono>
#include <cstring>
#include <ctime>
#include <thread>

namespace bench {
namespace {

constexpr std::size_t page = 4096;

// Thread pools spin for a while after their work, and would take a core from the next contestant.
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

std::pair<std::size_t, std::size_t> largest_spans(std::span<const Workload> workloads,
                                                  std::size_t slack) {
  std::size_t source = 0;
  std::size_t destination = 0;
  for (const Workload& workload : workloads) {
    source = std::max(source, workload.spans().first);
    destination = std::max(destination, workload.spans().second);
  }
  check_host_memory(source + (2 * destination) + (2 * slack));
  return {source, destination};
}

bool is_far_behind(const Timing& timing, const Result& result) {
  return !is_own(timing) && std::ranges::any_of(result.timings, [&](const Timing& other) {
    return !is_own(other) && other.threads <= timing.threads &&
           1.5 * median(other.seconds) < median(timing.seconds);
  });
}

}  // namespace

double gigabytes_per_second(const Result& result, const Timing& timing) {
  return static_cast<double>(result.payload) / median(timing.seconds) / 1e9;
}

void byte_loop(const Workload& workload, const std::byte* src, std::byte* dst) {
  for (const Box& box : workload.boxes) {
    box.for_rows(0, box.rows(), [&](std::ptrdiff_t from, std::ptrdiff_t to) {
      const std::size_t period = workload.fill_size != 0 ? workload.fill_size : box.width;
      const std::byte* row = workload.fill_size != 0 ? src : src + from;
      for (std::size_t at = 0; at < box.width; at += period) {
        for (std::size_t i = 0; i < period; ++i) (dst + to)[at + i] = row[i];
      }
    });
  }
}

void check_bytes(const Workload& workload, const std::string& who, const std::byte* expected,
                 const std::byte* actual, std::size_t size) {
  if (std::memcmp(actual, expected, size) == 0) return;
  const auto* wrong = std::mismatch(expected, expected + size, actual).first;
  throw std::runtime_error(
      fmt::format("{} gets byte {} of \"{}\" wrong", who, wrong - expected, workload.name));
}

void check_host_memory(std::size_t needed) {
  const auto installed = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  if (needed > installed / 4 * 3) {
    throw std::runtime_error(fmt::format("this needs {} MiB of memory, and the machine has {} MiB",
                                         needed >> 20, installed >> 20));
  }
}

Pages::Pages(std::size_t size)
    : data_(static_cast<std::byte*>(mmap(nullptr, size, PROT_READ | PROT_WRITE,
                                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0))),
      size_(size) {
  if (data_ == MAP_FAILED) throw std::runtime_error(fmt::format("cannot map {} bytes", size));
}

Pages::~Pages() { munmap(data_, size_); }

void Pages::fill_with_noise() {
  for (std::size_t at = 0; at + 8 <= size_; at += 8) {
    std::uint64_t word = (at + 1) * 0x9E3779B97F4A7C15;
    word ^= word >> 29;
    std::memcpy(data_ + at, &word, 8);
  }
}

Track::Track(std::span<const Workload> workloads, std::size_t slack)
    : Track(largest_spans(workloads, slack), slack) {}

Track::Track(std::pair<std::size_t, std::size_t> spans, std::size_t slack)
    : source_(spans.first + slack + page),
      destination_(spans.second + slack + page),
      expected_(spans.second + page),
      slack_(slack) {
  source_.fill_with_noise();
}

double Track::verify(const Workload& workload, const Contestant& contestant, const Binder& bind) {
  const std::size_t size = workload.spans().second + page;
  std::memset(destination_.data(), untouched, size);
  const Runner run = bind(source_.data(), destination_.data());
  const double seconds = seconds_for([&] { run(1); });
  check_bytes(workload, fmt::format("{} on {} threads", contestant.name, contestant.threads),
              expected_.data(), destination_.data(), size);
  if (workload.cache == Cache::cold) return seconds;
  constexpr std::size_t warm_runs = 4;
  return seconds_for([&] { run(warm_runs); }) / warm_runs;
}

// One untimed run wakes the contestant's threads and leaves the caches as it, not the contestant
// before, leaves them. Short runs are then timed several together.
double Track::sample(const Workload& workload, const Binder& bind, double estimate) {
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
    run = repeating([copy = run, data = destination_.data(), size = workload.spans().second] {
      copy(1);
      read_all(data, size);
    });
  }
  wait_until_idle();
  run(2 + (runs / 4));
  return seconds_for([&] { run(runs); }) / static_cast<double>(runs);
}

Result Track::race(const Workload& workload, std::span<const Contestant> contestants,
                   std::size_t rounds) {
  std::memset(expected_.data(), untouched, workload.spans().second + page);
  byte_loop(workload, source_.data(), expected_.data());

  Result result{workload.group, workload.name, workload.payload(), {}};
  std::vector<Binder> binders;
  std::vector<double> estimates;
  for (const Contestant& contestant : contestants) {
    if (const Binder bind = contestant.prepare(workload)) {
      binders.push_back(bind);
      estimates.push_back(verify(workload, contestant, bind));
      result.timings.push_back({contestant.name, contestant.threads, {}});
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
