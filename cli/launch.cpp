#include "launch.hpp"

#include <fmt/format.h>
#include <sched.h>
#include <unistd.h>

#include <cstring>

#include "environment.hpp"

namespace cli {
namespace {

// With OMP_PROC_BIND set, the OpenMP runtime of `bench` binds this thread to one CPU as it loads,
// and a program would inherit that. So the mask is noted before any library starts.
cpu_set_t first_affinity;
bool has_first_affinity = false;

__attribute__((no_sanitize("address", "thread"))) void note_affinity() {
  has_first_affinity = sched_getaffinity(0, sizeof(first_affinity), &first_affinity) == 0;
}

[[gnu::section(".preinit_array"), gnu::used]] void (*const before_libraries)() = note_affinity;

// The program takes this process's place, so signals, streams and the exit status are its own.
[[noreturn]] void become(std::vector<std::string> command,
                         const std::vector<Variable>& environment) {
  for (const auto& [name, value] : environment) setenv(name.c_str(), value.c_str(), 1);
  if (has_first_affinity) sched_setaffinity(0, sizeof(first_affinity), &first_affinity);
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& argument : command) arguments.push_back(argument.data());
  arguments.push_back(nullptr);
  execvp(arguments.front(), arguments.data());
  const int error = errno;
  fmt::print(stderr, "pitchwise: cannot run {}: {}\n", command.front(), std::strerror(error));
  std::_Exit(error == ENOENT ? 127 : 126);  // as a shell does
}

}  // namespace

void add_launcher(CLI::App& app, std::vector<std::string> program) {
  CLI::App& run = *app.add_subcommand("run", "Run a CUDA driver or HIP program with no GPU");
  run.footer("Example: pitchwise run --devices 2 -- ./my_test --its-own-flag");
  run.callback([flags = std::make_shared<DeviceFlags>(run), program = std::move(program)] {
    if (program.empty()) throw CLI::ValidationError("run needs a program: pitchwise run -- CMD");
    become(program, flags->environment(false));
  });

  CLI::App& env = *app.add_subcommand("env", "Print the settings that build and run with no GPU");
  env.footer(
      "Examples: eval \"$(pitchwise env --rocm 6)\"\n"
      "          pitchwise env --plain >> \"$GITHUB_ENV\"");
  const auto plain = std::make_shared<bool>(false);
  env.add_flag("--plain", *plain, "Print NAME=value lines, with no quoting");
  env.callback([flags = std::make_shared<DeviceFlags>(env), plain] {
    for (const Variable& variable : flags->environment(true)) {
      fmt::print("{}\n", *plain ? variable.name + "=" + variable.value : for_shell(variable));
    }
  });
}

int own_argument_count(std::span<char*> arguments) {
  if (arguments.size() < 2 || std::string_view(arguments[1]) != "run") {
    return static_cast<int>(arguments.size());
  }
  std::size_t count = 2;
  while (count < arguments.size()) {
    const std::string_view argument = arguments[count];
    if (argument == "--" || !argument.starts_with('-')) break;
    count += DeviceFlags::takes_value(argument) ? 2U : 1U;
  }
  return static_cast<int>(std::min(count, arguments.size()));
}

}  // namespace cli
