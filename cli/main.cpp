// The pitchwise command. Exit status: 0 on success, 2 for bad usage, 1 for any other failure.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <pitchwise/pitchwise.hpp>

#include "cc/command.hpp"
#include "flags/bench.hpp"
#include "flags/gpu.hpp"
#include "flags/parse.hpp"
#include "launch.hpp"
#include "process.hpp"

namespace cli {
namespace {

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
    const auto copy = shape->copy();
    if (!copy) throw CLI::ValidationError("explain needs a copy: give --width or --shape");
    if (!gpu->select(true)) return fmt::print("{}", pitchwise::explain(copy->placeholder_views()));
    pitchwise::Batch batch;
    for (const CopyShape& entry : gpu->batch_of(*copy)) batch.add(entry.placeholder_views());
    fmt::print("{}", pitchwise::explain_on_gpu(pitchwise::Plan(batch), gpu->source_memory(),
                                               gpu->destination_memory()));
  });
}

// The benchmark is a program of its own because it links OpenMP, whose runtime can pin a process to
// one CPU as it loads. The programs of `run` and `check` would inherit that.
void add_bench(CLI::App& app, std::span<char*> arguments) {
  app.add_subcommand("bench", bench_summary)->preparse_callback([&app, arguments](std::size_t) {
    if (app.count("--version") > 0) throw CLI::CallForVersion(app.version(), 0);
    const std::filesystem::path program = own_folder() / "pitchwise-bench";
    if (!std::filesystem::exists(program)) {
      throw std::runtime_error(
          fmt::format("`bench` needs the program {}, which is missing", program.string()));
    }
    std::vector<std::string> command(arguments.begin(), arguments.end());
    command.front() = program;
    command.erase(std::ranges::find(command, "bench"));
    exec_program({command, {}});
  });
}

int run(int argc, char** argv) {
  CLI::App app("Fast pitched, strided and batched copies, and a software device for CUDA and HIP.",
               "pitchwise");
  app.set_version_flag("--version", [] { return pitchwise::info().version; });
  app.require_subcommand(0, 1);
  std::vector<std::string> program;
  add_launcher(app, program);
  cc::add_command(app, program);
  const int own = own_argument_count(app, {argv, argv + argc});
  const bool separated = own < argc && std::string_view(argv[own]) == "--";
  program.assign(argv + own + (separated ? 1 : 0), argv + argc);
  add_bench(app, {argv, argv + argc});
  add_explain(app);
  add_info(app);
  app.callback([&app] {
    if (app.get_subcommands().empty())
      throw CLI::RequiredError("run, check, cc, env, bench, explain or info");
  });
  return parse_and_run(app, own, argv);
}

}  // namespace
}  // namespace cli

int main(int argc, char** argv) try {
  return cli::run(argc, argv);
} catch (const std::exception& error) {
  std::fprintf(stderr, "pitchwise: %s\n", error.what());
  return 1;
}
