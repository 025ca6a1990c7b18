#include "gpu/sweep.hpp"

#include <fmt/format.h>

#include "gpu/comparison.hpp"
#include "harness/shapes.hpp"

namespace bench::gpu {
namespace {

using pitchwise::GpuEngine;
using pitchwise::Memory;

struct Sweep {
  /// As in the back end's tuning.hpp.
  std::string threshold;
  Route route;
  std::vector<std::size_t> values;
  std::function<std::vector<Box>(std::size_t value)> boxes;
  /// Whether the first of the two ways is expected to win from the threshold on.
  bool first_wins_above;
  /// By default, the kernel and the driver.
  std::function<std::array<pitchwise::StreamOptions, 2>(std::size_t value)> ways = [](std::size_t) {
    return std::array<pitchwise::StreamOptions, 2>{
        {{.engine = GpuEngine::kernel}, {.engine = GpuEngine::driver}}};
  };
  const char* ratio_of = "the kernel's speed over the driver's";
  /// The ratio at which the first way counts as level.
  double level = 1;
};

std::vector<Box> pieces(std::size_t count, std::size_t size) {
  std::mt19937_64 random(1);
  return scattered(count, size, size, 4 * count * size, random);
}

std::vector<Sweep> sweeps_of(std::size_t payload) {
  const Route up{Memory::pinned, Memory::device};
  std::vector<Sweep> sweeps;
  for (const auto& [name, route] :
       {std::pair{"from_host", up}, {"to_host", Route{up.to, up.from}}}) {
    const std::string prefix = std::string(name) + '.';
    sweeps.push_back({prefix + "large_piece_bytes",
                      route,
                      {kib, 4 * kib, 8 * kib, 16 * kib, 24 * kib, 32 * kib, 64 * kib, 256 * kib},
                      [=](std::size_t size) {
                        return pieces(std::clamp<std::size_t>(payload / size, 2, 4096), size);
                      },
                      false});
    sweeps.push_back({prefix + "wide_row_bytes",
                      route,
                      {64, 128, 256, 512, 1024, 2048, 4096},
                      [=](std::size_t width) {
                        return std::vector{gather(width, 2 * width, payload / 4 / width)};
                      },
                      false});
    sweeps.push_back({prefix + "many_pieces",
                      route,
                      {2, 4, 8, 16, 32, 64, 128},
                      [](std::size_t count) { return pieces(count, 4 * kib); },
                      true});
  }
  sweeps.push_back({"small_copy_rows",
                    {},
                    {4, 16, 64, 256, 1024},
                    [](std::size_t rows) { return std::vector{gather(64, 512, rows)}; },
                    true});
  sweeps.push_back(
      {"link_sms",
       up,
       {2, 4, 8, 12, 16, 24, 32},
       [=](std::size_t) { return pieces(payload / (4 * kib), 4 * kib); },
       true,
       [](std::size_t sms) {
         return std::array<pitchwise::StreamOptions, 2>{
             {{GpuEngine::kernel, static_cast<unsigned>(sms)}, {GpuEngine::kernel, UINT16_MAX}}};
       },
       "the speed on so many SMs over that on all",
       0.97});
  return sweeps;
}

Implementation planned_with(const Gpu& gpu, const pitchwise::StreamOptions& options) {
  const pitchwise::Stream stream = gpu.device.adopt_stream(gpu.handle, options);
  return {options.engine == GpuEngine::kernel ? "kernel" : "copy engine", 1,
          [stream](const Workload& workload) -> Binder {
            return [stream, &workload](const std::byte* src, std::byte* dst) {
              return repeating([stream, plan = pitchwise::Plan(workload.batch(src, dst))] {
                stream.copy(plan);
              });
            };
          }};
}

void run_sweep(const Gpu& gpu, const Sweep& sweep, std::size_t rounds) {
  std::vector<Workload> workloads;
  workloads.reserve(sweep.values.size());
  for (const std::size_t value : sweep.values) {
    workloads.push_back({.group = "sweep",
                         .name = fmt::format("{} {}", sweep.threshold, value),
                         .boxes = sweep.boxes(value),
                         .route = sweep.route});
  }
  Comparison comparison(gpu, workloads);
  std::string ratios;
  std::size_t crossover = 0;  // the place from which the expected way wins every time
  for (std::size_t at = 0; at < workloads.size(); ++at) {
    const auto [first, second] = sweep.ways(sweep.values[at]);
    const std::array ways{planned_with(gpu, first), planned_with(gpu, second)};
    const Result result = comparison.compare(workloads[at], ways, rounds);
    if (rounds == 0) continue;
    const double ratio = speed_ratio(result.timings[0].seconds, result.timings[1].seconds);
    ratios += fmt::format("  {}: {:.2f}x", sweep.values[at], ratio);
    if ((ratio >= sweep.level) != sweep.first_wins_above) crossover = at + 1;
  }
  if (rounds == 0) return fmt::print("{:<28} right both ways\n", sweep.threshold);
  fmt::print("{:<28} crossover {} {}; {}:\n{}\n", sweep.threshold,
             crossover == workloads.size() ? "above" : "at or below",
             sweep.values[std::min(crossover, workloads.size() - 1)], sweep.ratio_of, ratios);
}

}  // namespace

void sweep_and_report(const Gpu& gpu, const Options& options) {
  const bool timed = print_device(gpu);
  const std::size_t payload = timed && !options.quick ? 32 * mib : mib / 4;
  for (const Sweep& sweep : sweeps_of(payload)) {
    run_sweep(gpu, sweep, timed ? options.rounds() : 0);
    std::fflush(stdout);
  }
}

}  // namespace bench::gpu
