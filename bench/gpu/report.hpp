// A GPU's results as a table and as JSON.
#pragma once

#include <span>

#include "gpu/driver.hpp"
#include "harness/implementation.hpp"

namespace bench::gpu {

struct Options {
  bool quick = false;
  bool json = false;

  [[nodiscard]] std::size_t rounds() const { return quick ? 3 : 7; }
};

/// Names the device. False if it is the drop-in, whose timings would mean nothing.
bool print_device(const Gpu& gpu);

/// The standard workloads, at a size that suits the options, or a CPU that stands in for the GPU.
std::vector<Workload> workloads_for(const Gpu& gpu, const Options& options);

/// Times each workload, and prints its ratio to each kind of peer. If the driver is Pitchwise's
/// drop-in, it says so, checks the bytes and gives no timing at all.
void run_and_report(const Gpu& gpu, std::span<const Workload> workloads,
                    std::span<const Implementation> implementations, const Options& options);

}  // namespace bench::gpu
