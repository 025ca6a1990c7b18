// Times programs under `pitchwise check` and `pitchwise run`, in turns, each in a process of its
// own. Usage: pitchwise-check-bench [PART_OF_A_NAME]
#include <fmt/format.h>
#include <sys/resource.h>

#include <filesystem>
#include <sstream>

#include "check/programs.hpp"
#include "device/driver.hpp"
#include "harness/rounds.hpp"

namespace bench {
namespace {

constexpr std::size_t rounds = 5;

std::vector<Program> all_programs() {
  std::vector<Program> all = copy_programs();
  std::ranges::move(kernel_programs(), std::back_inserter(all));
  std::ranges::move(growth_programs(), std::back_inserter(all));
  return all;
}

void run_as_child(const Program& program) {
  void* context = nullptr;
  check(cuInit(0));
  check(cuDevicePrimaryCtxRetain(&context, 0));
  check(cuCtxSetCurrent(context));
  const double seconds = program.run();
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  fmt::print("{} {}\n", seconds, usage.ru_maxrss);
}

struct Sample {
  double seconds = 0;
  double peak_kib = 0;
};

// Throws if the child fails, which it does if the checker has a finding.
Sample sample(const char* launcher, std::size_t index) {
  const std::string command =
      fmt::format(R"(cd "$BENCH_FOLDER" && ./pitchwise {} ./pitchwise-check-bench --child {} 2>&1)",
                  launcher, index);
  // NOLINTNEXTLINE(bugprone-command-processor): the text is our own
  FILE* output = popen(command.c_str(), "r");
  if (output == nullptr) throw std::runtime_error("cannot start a shell");
  std::string text;
  for (int character = 0; (character = std::fgetc(output)) != EOF;)
    text += static_cast<char>(character);
  if (pclose(output) != 0) throw std::runtime_error(command + " has failed:\n" + text);
  Sample result;
  std::istringstream(text) >> result.seconds >> result.peak_kib;
  return result;
}

void compare(const Program& program, std::size_t index) {
  constexpr std::array launchers{"run", "check", "check --kernel-races off"};
  Rounds times(program.has_kernels ? 3 : 2);
  std::array<double, 3> peaks{};
  times.run(rounds, [&](std::size_t side) {
    const Sample taken = sample(launchers.at(side), index);
    peaks[side] = std::max(peaks[side], taken.peak_kib / 1024);
    return taken.seconds;
  });
  fmt::print("| {} | {:.1f} | {:.1f} | {:.2f} | {} | {:.0f} | {:.0f} |\n", program.name,
             1e3 * times.median_seconds(0), 1e3 * times.median_seconds(1), times.ratio(0, 1),
             program.has_kernels ? fmt::format("{:.2f}", times.ratio(0, 2)) : "", peaks[0],
             peaks[1]);
  std::fflush(stdout);
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) try {
  const std::vector<bench::Program> programs = bench::all_programs();
  if (argc == 3 && std::string_view(argv[1]) == "--child") {
    bench::run_as_child(programs.at(std::stoul(argv[2])));
    return 0;
  }
  setenv("BENCH_FOLDER", std::filesystem::read_symlink("/proc/self/exe").parent_path().c_str(), 1);
  fmt::print(
      "| Program | run, ms | check, ms | Times as long | With `--kernel-races off` | run, MiB | "
      "check, MiB |\n"
      "|---|--:|--:|--:|--:|--:|--:|\n");
  for (std::size_t index = 0; index < programs.size(); ++index) {
    if (argc < 2 || programs[index].name.find(argv[1]) != std::string::npos)
      bench::compare(programs[index], index);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
