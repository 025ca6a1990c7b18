#include "check/command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <random>

#include "base/check_scope.hpp"
#include "base/journal_folder.hpp"
#include "check/results.hpp"
#include "check/sarif.hpp"
#include "check/terminal.hpp"
#include "flags/parse.hpp"

namespace cli::check {
namespace {

constexpr double longest_timeout = 1e6;

}  // namespace

Command::Command(CLI::App& command) {
  command.add_option("--json", json_path_, "Write the findings as JSON")->type_name("FILE");
  command.add_option("--sarif", sarif_path_, "Write them as SARIF, for code review")
      ->type_name("FILE");
  command
      .add_option("--suppressions", suppression_paths_,
                  "Leave out findings that match a line KIND:FUNCTION")
      ->allow_extra_args(false)
      ->type_name("FILE");
  command
      .add_option("--schedule", schedule_,
                  "Hold work back or shuffle it, so that a host that reads early gets wrong data")
      ->check(CLI::IsMember({"usual", "late", "random"}).description(""))
      ->type_name("late|random");
  command
      .add_option("--seed", seed_, "For the random schedule (default: a new one, which is printed)")
      ->transform(in_range(0, INT64_MAX).description(""))
      ->type_name("N");
  command
      .add_option("--hang-timeout", hang_timeout_,
                  "Fail a wait after so long without progress (default 10; 0 for never)")
      ->check(CLI::Number.description(""))
      ->type_name("SECONDS");
  const auto add_switch = [&](const char* name, std::string& value,
                              const std::vector<std::string>& choices, const char* help) {
    command.add_option(name, value, fmt::format("{} (default {})", help, value))
        ->check(CLI::IsMember(choices).description(""))
        ->type_name(fmt::format("{}", fmt::join(choices, "|")));
  };
  add_switch("--host-accesses", host_accesses_, {"on", "off"},
             "Find the host's reads and writes of memory that unfinished work uses");
  add_switch("--kernel-races", kernel_races_, {"on", "off", "all"},
             "Find races between the threads of a launch; all finds every pair of lines");
  command
      .add_option("--kernels", kernel_patterns_,
                  "Find those only in kernels of this name; * stands for any text")
      ->allow_extra_args(false)
      ->type_name("PATTERN");
  command.add_flag("--strict", is_strict_,
                   "Fail if the check is incomplete, as when no device was used");
}

void Command::prepare(const Journals& journals, const std::optional<std::string>& trace,
                      std::vector<Variable>& environment) {
  if (std::isnan(hang_timeout_) || hang_timeout_ < 0 || hang_timeout_ > longest_timeout) {
    throw CLI::ValidationError(
        "--hang-timeout", fmt::format("{} is not from 0 to {}", hang_timeout_, longest_timeout));
  }
  if (seed_ && schedule_ != "random")
    throw CLI::ValidationError("--seed", "it needs --schedule random");

  if (!kernel_patterns_.empty() && kernel_races_ == "off")
    throw CLI::ValidationError("--kernels", "it needs --kernel-races on");
  for (const std::string& pattern : kernel_patterns_) {
    if (pattern.empty() || pattern.find('\n') != std::string::npos)
      throw CLI::ValidationError("--kernels", "a pattern is one line, and not empty");
  }

  std::vector<std::string> other_paths = suppression_paths_;
  const auto claim = [&](const char* flag, const std::string& path) {
    ReportFile file(flag, path);
    if (std::ranges::any_of(other_paths,
                            [&](const std::string& other) { return file.is(other); })) {
      throw CLI::ValidationError(flag, fmt::format("another flag names \"{}\" too", path));
    }
    other_paths.push_back(path);
    return file;
  };
  if (trace) claim("--trace", *trace);
  if (json_path_) json_ = claim("--json", *json_path_);
  if (sarif_path_) sarif_ = claim("--sarif", *sarif_path_);
  for (const std::string& path : suppression_paths_) suppressions_.read(path);

  if (schedule_ == "random" && !seed_) {
    seed_ = std::random_device()();
    fmt::print(stderr, "pitchwise: --seed {} repeats this schedule\n", *seed_);
  }
  orphans_.emplace();
  environment.push_back({"PITCHWISE_CHECK_JOURNALS", journals.folder()});
  environment.push_back(
      {"PITCHWISE_CHECK_SCHEDULE",
       fmt::format("{} {} {:.0f}", schedule_, seed_.value_or(0), std::ceil(hang_timeout_ * 1000))});
  environment.push_back({pitchwise::base::host_accesses_variable, host_accesses_});
  environment.push_back({pitchwise::base::kernel_races_variable, kernel_races_});
  environment.push_back({pitchwise::base::kernel_patterns_variable,
                         fmt::format("{}", fmt::join(kernel_patterns_, "\n"))});
}

std::vector<std::string> Command::checks_off() const {
  std::vector<std::string> clauses;
  if (host_accesses_ == "off") clauses.emplace_back("the host's accesses (--host-accesses)");
  if (kernel_races_ == "off") clauses.emplace_back("races inside kernels (--kernel-races)");
  if (!kernel_patterns_.empty() && std::ranges::count(kernel_patterns_, "*") == 0) {
    clauses.push_back(fmt::format("races inside kernels other than {} (--kernels)",
                                  fmt::join(kernel_patterns_, ", ")));
  }
  return clauses;
}

int Command::report(const Journals& journals, const std::string& program, ExitStatus exit_status,
                    ReportWriter& writer) const {
  Results results =
      gather(journals, suppressions_, exit_status, orphans_ ? orphans_->wait() : Processes());
  results.checks_off = checks_off();
  for (const std::string& pattern : kernel_patterns_) {
    if (!results.matched_patterns.contains(pattern))
      results.noted_gaps.insert(fmt::format("no kernel that ran matches --kernels {}", pattern));
  }
  print(results);
  writer.write(json_, [&](std::ostream& out) { out << json_of(results).dump(2) << '\n'; });
  writer.write(sarif_,
               [&](std::ostream& out) { out << sarif_of(results, program).dump(2) << '\n'; });
  const bool fails = results.errors() > 0 || results.may_lack_findings() ||
                     (is_strict_ && !results.gaps().empty());
  return exit_status.code == 0 && fails ? pitchwise::base::status_for_findings : exit_status.code;
}

}  // namespace cli::check
