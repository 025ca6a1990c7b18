#include "launch.hpp"

#include <fmt/format.h>

#include "base/capability.hpp"
#include "cc/command.hpp"
#include "check/command.hpp"
#include "journals.hpp"
#include "process.hpp"
#include "report_file.hpp"

namespace cli {
namespace {

// What `run` and `check` share.
class Launcher {
 public:
  Launcher(CLI::App& command, const std::vector<std::string>& program)
      : name_(command.get_name()), program_(program), devices_(command) {
    command.add_option("--trace", trace_, "Write a timeline that Perfetto opens")
        ->type_name("FILE");
  }

  /// Returns the exit status. `check` is null for `run`.
  int launch(check::Command* check) const {
    if (program_.empty()) {
      throw CLI::ValidationError(fmt::format("{0} needs a program: pitchwise {0} -- CMD", name_));
    }
    Program program{program_, devices_.environment(false)};
    const bool builds = cc::is_source(program_.front());
    if (check == nullptr && !trace_ && !builds) exec_program(program);

    std::optional<ReportFile> trace;
    if (trace_) trace.emplace("--trace", *trace_);
    Journals journals;
    if (trace) program.environment.push_back({"PITCHWISE_TRACE_JOURNALS", journals.folder()});
    if (check != nullptr) {
      const auto first = static_cast<std::ptrdiff_t>(program.environment.size());
      check->prepare(journals, trace_, program.environment);
      journals.publish({program.environment.begin() + first, program.environment.end()});
    }

    std::optional<pitchwise::base::TemporaryFolder> built;
    if (builds) {
      // The source is compiled for the device that will run it.
      for (const Variable& variable : program.environment) {
        if (variable.name == pitchwise::base::capability_variable)
          setenv(variable.name.c_str(), variable.value.c_str(), 1);
      }
      program.command.front() =
          cc::build_in(built.emplace().path(), program_.front(), check != nullptr);
    }
    const ExitStatus exit_status = run_and_wait(program);
    ReportWriter writer;
    const int status = check != nullptr
                           ? check->report(journals, program_.front(), exit_status, writer)
                           : exit_status.code;
    writer.write(trace, [&](std::ostream& out) { write_trace(journals, out); });
    return writer.has_failed() ? 1 : status;
  }

 private:
  std::string name_;
  const std::vector<std::string>& program_;
  DeviceFlags devices_;
  std::optional<std::string> trace_;
};

}  // namespace

void add_launcher(CLI::App& app, const std::vector<std::string>& program) {
  CLI::App& run =
      *app.add_subcommand("run", "Run a .cu or .hip file, or a built program, with no GPU");
  run.footer("Example: pitchwise run --devices 2 -- ./my_test --its-own-flag");
  run.callback([launcher = std::make_shared<Launcher>(run, program)] {
    throw CLI::RuntimeError(launcher->launch(nullptr));
  });

  CLI::App& check = *app.add_subcommand("check", "Run it, and report races, bad copies and hangs");
  check.footer(
      "The exit status is the program's, or 66 if that succeeded and there are findings.\n"
      "Example: pitchwise check --json findings.json -- ./my_test");
  check.callback([command = std::make_shared<check::Command>(check),
                  launcher = std::make_shared<Launcher>(check, program)] {
    throw CLI::RuntimeError(launcher->launch(command.get()));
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

int own_argument_count(const CLI::App& app, std::span<char*> arguments) {
  const std::string name = arguments.size() < 2 ? "" : arguments[1];
  if (name == "cc") return 2;
  if (name != "run" && name != "check") return static_cast<int>(arguments.size());
  std::size_t count = 2;
  while (count < arguments.size()) {
    const std::string argument = arguments[count];
    if (argument == "--" || !argument.starts_with('-')) break;
    const CLI::Option* option = app.get_subcommand(name)->get_option_no_throw(argument);
    count += option != nullptr && option->get_items_expected_max() > 0 ? 2U : 1U;
  }
  return static_cast<int>(std::min(count, arguments.size()));
}

}  // namespace cli
