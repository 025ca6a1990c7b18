// The pitchwise command. Exit status: 0 on success, 2 for bad usage, 1 for any other failure.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <pitchwise/pitchwise.hpp>

#include "gpu/contestants.hpp"
#include "gpu/report.hpp"
#include "harness/report.hpp"
#include "launch.hpp"
#include "shape_flags.hpp"

namespace cli {
namespace {

void add_threads_flag(CLI::App& command) {
  command
      .add_option_function<std::size_t>("--threads", pitchwise::set_thread_count,
                                        "Threads to use (default: as `pitchwise info` shows)")
      ->transform(in_range(1, 1024))
      ->type_name("N");
}

void add_info(CLI::App& app) {
  app.add_subcommand("info", "Show the version, SIMD target, threads and devices")->callback([] {
    const pitchwise::Info info = pitchwise::info();
    fmt::print("version  {}\nsimd     {}\nthreads  {}\n", info.version, info.simd_target,
               info.threads);
    fmt::print("caches   L1 {} KiB, L2 {} KiB, L3 {} KiB\n", info.l1_bytes >> 10,
               info.l2_bytes >> 10, info.l3_bytes >> 10);
    fmt::print("devices  {}\n", fmt::join(info.devices, ", "));
  });
}

void add_explain(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("explain", "Show what a copy folds to, which kernel runs and why");
  command.footer("Example: pitchwise explain --width 3840 --height 2160 --src-pitch 4096");
  add_threads_flag(command);
  const auto shape = std::make_shared<ShapeFlags>(command);
  command.callback([shape, gpu = std::make_shared<GpuFlags>(command)] {
    const auto box = shape->box();
    if (!box) throw CLI::ValidationError("explain needs a copy: give --width or --shape");
    if (!gpu->select(true)) return fmt::print("{}", pitchwise::explain(imagined(*box)));
    const bench::Workload workload = gpu->workload_of(*box);
    const pitchwise::Plan plan(imagined(workload));
    fmt::print("{}", pitchwise::explain_on_gpu(plan, workload.route.from, workload.route.to));
  });
}

struct BenchFlags {
  bool quick = false;
  bool json = false;
  bool cached = false;
  std::vector<std::string> filter;
};

std::vector<bench::Workload> filtered(std::vector<bench::Workload> workloads,
                                      const BenchFlags& flags) try {
  bench::keep_matching(workloads, flags.filter);
  return workloads;
} catch (const std::invalid_argument& error) {
  throw CLI::ValidationError("--filter", error.what());
}

std::vector<bench::Workload> workloads_for(const BenchFlags& flags, const ShapeFlags& shape) {
  if (const auto box = shape.box()) {
    return {{"given",
             fmt::format("{} rows of {} B", box->rows(), box->width),
             {*box},
             flags.cached ? bench::Cache::reused : bench::Cache::cold}};
  }
  if (flags.cached) throw CLI::ValidationError("--cached", "it needs --width or --shape");
  return filtered(bench::standard_workloads(flags.quick ? 8 : 1), flags);
}

void bench_on_gpu(const std::string& name, const BenchFlags& flags, const ShapeFlags& shape,
                  const GpuFlags& gpu_flags) {
  std::vector<bench::Workload> workloads;
  if (const auto box = shape.box()) workloads.push_back(gpu_flags.workload_of(*box));
  const bench::gpu::Gpu gpu(name);
  const bench::gpu::Options options{.quick = flags.quick, .json = flags.json};
  if (workloads.empty()) workloads = filtered(bench::gpu::workloads_for(gpu, options), flags);
  bench::gpu::run_and_report(gpu, workloads, bench::gpu::standard_contestants(gpu), options);
}

void add_bench(CLI::App& app) {
  CLI::App& command = *app.add_subcommand(
      "bench", "Time the standard workloads, or one copy, beside a row loop or a GPU's driver");
  command.footer("Example: pitchwise bench --width 100 --height 500000 --dst-pitch 256");
  const auto flags = std::make_shared<BenchFlags>();
  command.add_flag("--quick", flags->quick, "Smaller workloads and fewer rounds");
  command.add_flag("--json", flags->json, "Print JSON in place of the table");
  command.add_flag("--cached", flags->cached, "Time the given copy on the same memory each run");
  command
      .add_option("--filter", flags->filter,
                  "Only cases whose names contain these, or these groups: pitched, halo, frame, "
                  "batch, transpose, fill, cached, read, odd; on a GPU: aligned, odd, "
                  "boxes, blocks, link, spans, single")
      ->delimiter(',');
  add_threads_flag(command);
  const auto shape = std::make_shared<ShapeFlags>(command);
  command.callback([flags, shape, gpu = std::make_shared<GpuFlags>(command)] {
    if (shape->box() && !flags->filter.empty()) {
      throw CLI::ValidationError("--filter", "it cannot go with a shape");
    }
    if (const auto name = gpu->select(shape->box().has_value())) {
      return bench_on_gpu(*name, *flags, *shape, *gpu);
    }
    const std::vector<bench::Workload> workloads = workloads_for(*flags, *shape);
    const std::size_t threads = pitchwise::thread_count();
    const std::array contestants{bench::pitchwise_call(threads), bench::pitchwise_plan(threads),
                                 bench::row_loop(threads)};
    const std::size_t slack = pitchwise::info().l3_bytes * (flags->quick ? 8 : 32);
    bench::run_and_report(workloads, contestants,
                          {.rounds = flags->quick ? 3U : 11U,
                           .slack = flags->cached ? 0 : std::min(slack, std::size_t{2} << 30),
                           .json = flags->json});
  });
}

int run(int argc, char** argv) {
  CLI::App app("Fast pitched, strided and batched copies, and a software device for CUDA and HIP.",
               "pitchwise");
  app.set_version_flag("--version", [] { return pitchwise::info().version; });
  app.require_subcommand(0, 1);
  std::vector<std::string> program;
  add_launcher(app, program);
  const int own = own_argument_count(app, {argv, argv + argc});
  const bool separated = own < argc && std::string_view(argv[own]) == "--";
  program.assign(argv + own + (separated ? 1 : 0), argv + argc);
  add_bench(app);
  add_explain(app);
  add_info(app);
  try {
    app.parse(own, argv);
    if (app.get_subcommands().empty())
      throw CLI::RequiredError("run, check, env, bench, explain or info");
  } catch (const CLI::RuntimeError& ending) {
    return ending.get_exit_code();
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    fmt::print(stderr, "pitchwise: {}\nRun with --help for more information.\n", error.what());
    return 2;
  }
  if (std::fflush(stdout) != 0) throw std::runtime_error("cannot write to standard output");
  return 0;
}

}  // namespace
}  // namespace cli

int main(int argc, char** argv) try {
  return cli::run(argc, argv);
} catch (const std::exception& error) {
  std::fprintf(stderr, "pitchwise: %s\n", error.what());
  return 1;
}
