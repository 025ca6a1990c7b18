// What the GPU back end costs where no card is needed to tell: the host's time for a call, and the
// instructions that the kernels execute. The driver is mock_driver.cpp.
// Usage: pitchwise-gpu-host-bench times|blocks|instructions
#include <fmt/format.h>

#include <cstdio>

#include "gpu/catalog.hpp"
#include "gpu/comparison.hpp"
#include "gpu/implementations.hpp"
#include "harness/shapes.hpp"

namespace bench::gpu {
namespace {

using pitchwise::Memory;

constexpr std::size_t rounds = 21;

// In the order of standard_implementations().
enum Way : std::uint8_t { one_call, planned, driver_batch, driver_loop };

// A workload's memory and runners, whose results have been compared with a byte loop's.
class Verified {
 public:
  Verified(const Gpu& gpu, Workload given)
      : workload(std::move(given)),
        from_(allocate(gpu, workload.buffer_sizes().first, workload.route.from)),
        to_(allocate(gpu, workload.buffer_sizes().second, workload.route.to)),
        ways_(standard_implementations(gpu)) {
    Comparison(gpu, {&workload, 1}).compare(workload, std::span(ways_).first(2), 0);
  }

  [[nodiscard]] Runner runner(Way way) const {
    return ways_[way].prepare(workload)(from_.as<std::byte>(), to_.as<std::byte>());
  }

  Workload workload;

 private:
  static pitchwise::Buffer allocate(const Gpu& gpu, std::size_t size, std::optional<Memory> kind) {
    return gpu.device.allocate<std::byte>({size}, {.memory = kind.value_or(Memory::pinned)});
  }

  pitchwise::Buffer from_;
  pitchwise::Buffer to_;
  std::vector<Implementation> ways_;
};

Workload standard(const std::string& name) {
  std::vector<Workload> workloads = standard_workloads(1);
  keep_matching(workloads, {name});
  return workloads.front();
}

// The time to queue `repeats` runs of each, on an idle stream.
Rounds time_queueing(const Gpu& gpu, const std::vector<Runner>& runners, std::size_t repeats) {
  const Function<CUstream_st*> synchronize{"cuStreamSynchronize"};
  Rounds samples(runners.size());
  samples.run(rounds, [&](std::size_t index) {
    runners[index](2);
    gpu.stream.wait();
    synchronize(gpu.handle);
    return seconds_for([&] { runners[index](repeats); }) / static_cast<double>(repeats);
  });
  gpu.stream.wait();
  synchronize(gpu.handle);
  return samples;
}

Rounds time_without_device(const Gpu& gpu, const std::vector<Runner>& runners) {
  const Function<int> drop_work{"mock_drop_work"};
  drop_work(1);
  Rounds samples = time_queueing(gpu, runners, 8);
  drop_work(0);
  return samples;
}

void report_times(const Gpu& gpu) {
  std::mt19937_64 random(1);
  fmt::print("| Batch | One call, us | A `Plan`'s run, us |\n|---|--:|--:|\n");
  for (const Workload& workload :
       {Workload{"", "100 x 64-256 B", scattered(100, 256, 64, 50 * kib, random)},
        standard("100000 x 64-256 B"), standard("10000 x 4 KiB up"), standard("KV 4096 x 2 KiB"),
        standard("1000 unlike"), standard("halo 26 of 64^3 pack")}) {
    const Verified batch(gpu, workload);
    const Rounds samples =
        time_without_device(gpu, {batch.runner(one_call), batch.runner(planned)});
    fmt::print("| {} | {:.1f} | {:.2f} |\n", workload.name, samples.median_seconds(0) * 1e6,
               samples.median_seconds(1) * 1e6);
  }
  fmt::print("\n| One copy | Pitchwise, ns | Of the driver's time |\n|---|--:|--:|\n");
  for (const char* name : {"16 x 16 B", "contiguous 4 KiB"}) {
    const Verified single(gpu, standard(name));
    const Rounds samples =
        time_queueing(gpu, {single.runner(one_call), single.runner(driver_loop)}, 500);
    fmt::print("| {} | {:.0f} | {:.2f} |\n", name, samples.median_seconds(0) * 1e9,
               samples.ratio(1, 0));
  }
}

void report_block_tables(const Gpu& gpu) {
  constexpr std::size_t count = 10'000;
  constexpr std::size_t words = 4 * kib / sizeof(std::int64_t);
  const auto allocate = [&](const pitchwise::Shape& shape) {
    return gpu.device.allocate<std::int64_t>(shape, {.memory = Memory::managed});
  };
  const pitchwise::Buffer from = allocate({2 * count, words});
  const pitchwise::Buffer to = allocate({2 * count, words});
  std::iota(from.as<std::int64_t>(), from.as<std::int64_t>() + (2 * count * words), 0);
  std::vector<std::int64_t> on_host(2 * count);
  std::iota(on_host.begin(), on_host.end(), 0);
  std::ranges::shuffle(on_host, std::mt19937_64(1));
  const pitchwise::Buffer on_device = gpu.device.allocate<std::int64_t>({2 * count});
  gpu.stream.copy({pitchwise::View{on_host.data(), {2 * count}}, on_device});

  std::vector<Runner> runners;
  for (const std::int64_t* indices : {on_host.data(), on_device.as<std::int64_t>()}) {
    runners.push_back(repeating([&, indices] {
      gpu.stream.copy_blocks({from, std::span(indices, count)},
                             {to, std::span(indices + count, count)});
    }));
    gpu.stream.fill(to, std::int64_t{-1});
    runners.back()(1);
    gpu.stream.wait();
    for (std::size_t at = 0; at < count; ++at) {
      const auto block = [](const pitchwise::Buffer& pool, std::int64_t index) {
        return std::span(pool.as<std::int64_t>() + (static_cast<std::size_t>(index) * words),
                         words);
      };
      if (!std::ranges::equal(block(from, on_host[at]), block(to, on_host[count + at]))) {
        throw std::runtime_error("a block was copied wrongly");
      }
    }
  }
  const Rounds samples = time_without_device(gpu, runners);
  fmt::print("| A table of {} blocks of 4 KiB | us |\n|---|--:|\n", count);
  fmt::print("| indices on the host | {:.1f} |\n| indices on the device | {:.1f} |\n",
             samples.median_seconds(0) * 1e6, samples.median_seconds(1) * 1e6);
}

// The counter must be there before the back end loads its kernels.
const std::uint64_t* start_counting() {
  void* context = nullptr;
  cuda::CUdeviceptr counter = 0;
  Function<unsigned>{"cuInit"}(0);
  Function<void**, int>{"cuDevicePrimaryCtxRetain"}(&context, 0);
  Function<void*>{"cuCtxSetCurrent"}(context);
  Function<cuda::CUdeviceptr*, std::size_t, unsigned>{"cuMemAllocManaged"}(&counter, 8, 1);
  Function<cuda::CUdeviceptr>{"mock_count_instructions"}(counter);
  return reinterpret_cast<const std::uint64_t*>(counter);
}

void report_instructions() {
  const std::uint64_t* counter = start_counting();
  const Gpu gpu("cuda:0");
  std::vector<Workload> workloads = standard_workloads(4);
  keep_matching(workloads, {"aligned", "odd", "boxes", "spans"});
  fmt::print("| Case | Instructions for 16 B |\n|---|--:|\n");
  for (const Workload& workload : workloads) {
    const Verified copy(gpu, workload);
    const std::uint64_t before = *counter;
    copy.runner(one_call)(1);
    gpu.stream.mark().wait();
    fmt::print(
        "| {} | {:.0f} |\n", workload.name,
        16 * static_cast<double>(*counter - before) / static_cast<double>(workload.payload()));
  }
}

}  // namespace
}  // namespace bench::gpu

int main(int argc, char** argv) try {
  using namespace bench::gpu;
  const std::string_view part = argc == 2 ? argv[1] : "";
  if (part == "times") {
    report_times(Gpu("cuda:0"));
  } else if (part == "blocks") {
    report_block_tables(Gpu("cuda:0"));
  } else if (part == "instructions") {
    report_instructions();
  } else {
    std::fputs("usage: pitchwise-gpu-host-bench times|blocks|instructions\n", stderr);
    return 2;
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "pitchwise-gpu-host-bench: %s\n", error.what());
  return 1;
}
