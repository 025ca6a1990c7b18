#include "gpu/comparison.hpp"

#include <fmt/format.h>

#include <cstring>

#include "gpu/catalog.hpp"
#include "harness/verify.hpp"

namespace bench::gpu {
namespace {

// Checked beyond a destination's last byte.
constexpr std::size_t guard = 4096;

std::size_t buffer_size_for(const Workload& workload) {
  const auto [source, destination] = workload.buffer_sizes();
  return std::max(source, destination) + guard;
}

std::size_t buffer_size_for(std::span<const Workload> workloads) {
  std::size_t size = 0;
  for (const Workload& workload : workloads) size = std::max(size, buffer_size_for(workload));
  check_host_memory(5 * size);  // three pageable buffers, and up to two pinned ones
  return size;
}

}  // namespace

Comparison::Comparison(const Gpu& gpu, std::span<const Workload> workloads)
    : Comparison(gpu, workloads, buffer_size_for(workloads)) {}

Comparison::Comparison(const Gpu& gpu, std::span<const Workload> workloads, std::size_t size)
    : gpu_(gpu), noise_(size), result_(size), expected_(size) {
  noise_.fill_with_noise();
  const auto allocate = [&](auto& buffers, std::optional<pitchwise::Memory> memory) {
    if (!memory || buffers.contains(*memory)) return;
    buffers.emplace(*memory, gpu.device.allocate<std::byte>({size}, {.memory = *memory}));
  };
  for (const Workload& workload : workloads) {
    allocate(sources_, workload.route.from);
    allocate(destinations_, workload.route.to);
  }
  for (const auto& [memory, buffer] : sources_) move(buffer.as<std::byte>(), noise_.data(), size);
  for (void** event : {&start_, &end_}) Function<void**, unsigned>{"cuEventCreate"}(event, 0);
}

Comparison::Ends Comparison::ends_of(const Workload& workload) const {
  const auto& [from, to] = workload.route;
  return {from ? sources_.at(*from).as<std::byte>() : noise_.data(),
          to ? destinations_.at(*to).as<std::byte>() : result_.data()};
}

// NOLINTNEXTLINE(readability-non-const-parameter): the driver writes it
void Comparison::move(std::byte* to, const std::byte* from, std::size_t size) const {
  if (to != from) gpu_.copy(number_of(to), number_of(from), size, gpu_.handle);
  synchronize_(gpu_.handle);
}

double Comparison::seconds_of(const Runner& run, std::size_t repeats) const {
  record_(start_, gpu_.handle);
  run(repeats);
  record_(end_, gpu_.handle);
  gpu_.stream.wait();
  synchronize_(gpu_.handle);
  float milliseconds = 0;
  elapsed_(&milliseconds, start_, end_);
  return static_cast<double>(milliseconds) / 1e3 / static_cast<double>(repeats);
}

void Comparison::verify(const Workload& workload, const Implementation& implementation,
                        const Runner& run) {
  const std::size_t size = workload.buffer_sizes().second + guard;
  std::byte* const dst = ends_of(workload).dst;
  std::memset(result_.data(), sentinel_byte, size);
  move(dst, result_.data(), size);
  seconds_of(run, 1);
  move(result_.data(), dst, size);
  check_bytes(workload, implementation.name, expected_.data(), result_.data(), size);
}

Result Comparison::compare(const Workload& workload,
                           std::span<const Implementation> implementations, std::size_t rounds) {
  std::memset(expected_.data(), sentinel_byte, workload.buffer_sizes().second + guard);
  byte_loop(workload, noise_.data(), expected_.data());

  struct Prepared {
    Runner run;
    std::size_t repeats;
  };
  Result result{workload.group, workload.name, workload.payload(), {}};
  std::vector<Prepared> prepared;
  for (const Implementation& implementation : implementations) {
    const Binder bind = implementation.prepare(workload);
    if (!bind) continue;
    const Runner run = bind(ends_of(workload).src, ends_of(workload).dst);
    try {
      // The contiguous copy only shows the peak bandwidth; its bytes are not those of the workload.
      if (implementation.name != contiguous_name) verify(workload, implementation, run);
    } catch (const DriverError& error) {
      if (!implementation.name.starts_with(driver_name)) throw;
      fmt::print(stderr, "\"{}\" is timed without the {}: {}\n", workload.name, implementation.name,
                 error.what());
      continue;
    }
    // Events are good to about a microsecond, so short runs are timed several together.
    constexpr double long_enough = 0.002;
    const double repeats = std::clamp(long_enough / seconds_of(run, 1), 1.0, 100.0);
    prepared.push_back({run, static_cast<std::size_t>(repeats)});
    result.timings.push_back({implementation.name, implementation.threads, {}});
  }

  Rounds samples(prepared.size());
  samples.run(rounds,
              [&](std::size_t i) { return seconds_of(prepared[i].run, prepared[i].repeats); });
  for (std::size_t i = 0; i < prepared.size(); ++i) result.timings[i].seconds = samples.seconds(i);
  return result;
}

}  // namespace bench::gpu
