// pitchwise-bench, the program that `pitchwise bench` starts with its remaining arguments.
#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "flags/bench.hpp"
#include "flags/gpu.hpp"
#include "flags/parse.hpp"
#include "gpu/implementations.hpp"
#include "gpu/sweep.hpp"
#include "harness/report.hpp"

namespace bench {
namespace {

using cli::GpuFlags;
using cli::ShapeFlags;

struct BenchFlags {
  bool quick = false;
  bool json = false;
  bool cached = false;
  bool sweep = false;
  std::vector<std::string> filter;
};

std::vector<Workload> filtered(std::vector<Workload> workloads, const BenchFlags& flags) try {
  keep_matching(workloads, flags.filter);
  return workloads;
} catch (const std::invalid_argument& error) {
  throw CLI::ValidationError("--filter", error.what());
}

Box box_of(const cli::CopyShape& copy) {
  Box box{copy.from, copy.to, copy.width, {}};
  for (const auto& [extent, from, to] : copy.axes) box.dims.push_back({extent, from, to});
  return box;
}

std::vector<Workload> cpu_workloads(const BenchFlags& flags, const ShapeFlags& shape) {
  if (const auto copy = shape.copy()) {
    const Box box = box_of(*copy);
    return {{"given",
             fmt::format("{} rows of {} B", box.rows(), box.width),
             {box},
             flags.cached ? Cache::reused : Cache::cold}};
  }
  if (flags.cached) throw CLI::ValidationError("--cached", "it needs --width or --shape");
  return filtered(standard_workloads(flags.quick ? 8 : 1), flags);
}

void bench_on_cpu(const BenchFlags& flags, const ShapeFlags& shape) {
  const std::vector<Workload> workloads = cpu_workloads(flags, shape);
  const std::size_t threads = pitchwise::thread_count();
  const std::array implementations{pitchwise_call(threads), pitchwise_plan(threads),
                                   row_loop(threads)};
  const std::size_t slack = pitchwise::info().l3_bytes * (flags.quick ? 8 : 32);
  run_and_report(workloads, implementations,
                 {.rounds = flags.quick ? 3U : 11U,
                  .slack = flags.cached ? 0 : std::min(slack, std::size_t{2} << 30),
                  .json = flags.json});
}

Workload gpu_workload(const cli::CopyShape& copy, const GpuFlags& flags) {
  std::vector<Box> boxes;
  std::ranges::transform(flags.batch_of(copy), std::back_inserter(boxes), box_of);
  return {.group = "given",
          .name = fmt::format("{} x {} rows of {} B", boxes.size(), boxes[0].rows(), copy.width),
          .boxes = std::move(boxes),
          .route = {flags.source_memory(), flags.destination_memory()}};
}

void bench_on_gpu(const std::string& name, const BenchFlags& flags, const ShapeFlags& shape,
                  const GpuFlags& gpu_flags) {
  std::vector<Workload> workloads;
  if (const auto copy = shape.copy()) workloads.push_back(gpu_workload(*copy, gpu_flags));
  const gpu::Gpu gpu(name);
  const gpu::Options options{.quick = flags.quick, .json = flags.json};
  if (flags.sweep) return gpu::sweep_and_report(gpu, options);
  if (workloads.empty()) workloads = filtered(gpu::workloads_for(gpu, options), flags);
  gpu::run_and_report(gpu, workloads, gpu::standard_implementations(gpu), options);
}

int run(int argc, char** argv) {
  CLI::App command(cli::bench_summary, "pitchwise bench");
  command.footer("Example: pitchwise bench --width 100 --height 500000 --dst-pitch 256");
  BenchFlags flags;
  command.add_flag("--quick", flags.quick, "Smaller workloads and fewer rounds");
  command.add_flag("--json", flags.json, "Print JSON in place of the table");
  command.add_flag("--cached", flags.cached, "Time the given copy on the same memory each run");
  command
      .add_option("--filter", flags.filter,
                  "Only cases whose names contain these, or these groups: pitched, halo, frame, "
                  "batch, transpose, fill, cached, read, odd; on a GPU: aligned, odd, "
                  "boxes, blocks, link, spans, single")
      ->delimiter(',');
  cli::add_threads_flag(command);
  ShapeFlags shape(command);    // NOLINT(misc-const-correctness): parsing writes both
  GpuFlags gpu_flags(command);  // NOLINT(misc-const-correctness)
  command
      .add_flag("--sweep", flags.sweep, "Find the sizes at which the driver overtakes the kernel")
      ->group("A GPU")
      ->excludes("--json", "--filter", "--width", "--shape", "--engine", "--sms");
  command.callback([&] {
    const bool has_shape = shape.copy().has_value();
    if (has_shape && !flags.filter.empty()) {
      throw CLI::ValidationError("--filter", "it cannot go with a shape");
    }
    const auto gpu_name = gpu_flags.select(has_shape);
    gpu_name ? bench_on_gpu(*gpu_name, flags, shape, gpu_flags) : bench_on_cpu(flags, shape);
  });
  return cli::parse_and_run(command, argc, argv);
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) try {
  return bench::run(argc, argv);
} catch (const std::exception& error) {
  std::fprintf(stderr, "pitchwise: %s\n", error.what());
  return 1;
}
