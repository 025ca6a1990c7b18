// What a launch costs: the first of a process, and later ones.
#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>

#include "harness/rounds.hpp"
#include "runners.hpp"
#include "tables.hpp"

namespace bench {
namespace {

/// In a new process, for which each one's cache is an empty folder.
double first_launch(std::string who) {
  std::string folder = std::filesystem::temp_directory_path() / "pitchwise-bench-XXXXXX";
  check(mkdtemp(folder.data()) == nullptr ? errno : 0);
  const std::string output = folder + "/seconds";
  posix_spawn_file_actions_t actions;
  check(posix_spawn_file_actions_init(&actions));
  check(posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(),
                                         O_WRONLY | O_CREAT, 0600));
  std::string self = "/proc/self/exe";
  std::string flag(first_launch_flag);
  char* const arguments[] = {self.data(), flag.data(), who.data(), nullptr};
  constexpr std::array caches{"POCL_CACHE_DIR", "PITCHWISE_CACHE"};
  for (const char* cache : caches) setenv(cache, folder.c_str(), 1);
  pid_t child = 0;
  int status = posix_spawn(&child, self.c_str(), &actions, nullptr, arguments, environ);
  if (status == 0) waitpid(child, &status, 0);
  for (const char* cache : caches) unsetenv(cache);
  posix_spawn_file_actions_destroy(&actions);

  double seconds = 0;
  std::ifstream(output) >> seconds;
  std::filesystem::remove_all(folder);
  check(status);
  return seconds;
}

void time_first_launch() {
  // Each process times itself, so that its start and its exit are not counted.
  Rounds rounds(2);
  rounds.run(9, [](std::size_t index) { return first_launch(index == 0 ? "pocl" : "pitchwise"); });
  fmt::print("| first launch, {} lines of PTX | {:.0f} ms | {:.0f} ms | {:.1f} |\n",
             std::ranges::count(source_text("first.ptx"), '\n'), rounds.median_seconds(0) * 1e3,
             rounds.median_seconds(1) * 1e3, rounds.ratio(1, 0));
}

void time_empty_launch() {
  const KernelTimes result = compare_with_pocl(empty_job(), 1000);
  fmt::print("| empty launch and wait | {:.2f} µs | {:.2f} µs | {:.1f} |\n",
             result.best.seconds * 1e6, result.seconds * 1e6, result.best.ratio);
}

template <class Runner, class... Options>
double time_setup_and_launch(const Job& job, Options... options) {
  std::optional<Runner> runner;
  const double seconds = seconds_for([&] { runner.emplace(job, options...).run(); });
  if (runner) runner->verify();
  return seconds;
}

}  // namespace

void print_first_launch(std::string_view who) {
  const Job job = filter_job();
  fmt::print("{}\n", who == "pocl" ? time_setup_and_launch<OnPocl>(
                                         job, std::numeric_limits<std::size_t>::max())
                                   : time_setup_and_launch<OnPitchwise>(job));
}

void time_launches(std::string_view filter) {
  const auto chosen = [&](std::string_view name) {
    return name.find(filter) != std::string_view::npos;
  };
  const bool first = chosen("first launch");
  const bool empty = chosen("empty launch and wait");
  if (first || empty) fmt::print("| Launch | PoCL | Pitchwise | Ratio |\n|---|--:|--:|--:|\n");
  if (first) time_first_launch();
  if (empty) time_empty_launch();
}

}  // namespace bench
