// What `check` does beyond `run`.
#pragma once

#include <CLI/CLI.hpp>

#include "check/orphans.hpp"
#include "check/suppressions.hpp"
#include "journals.hpp"
#include "process.hpp"
#include "report_file.hpp"

namespace cli::check {

class Command {
 public:
  explicit Command(CLI::App& command);

  /// Refuses bad files, and adds what tells the program's processes to check themselves.
  void prepare(const Journals& journals, const std::optional<std::string>& trace,
               std::vector<Variable>& environment);
  /// Prints the results, and returns the exit status. `program` is its name on the command line.
  [[nodiscard]] int report(const Journals& journals, const std::string& program,
                           ExitStatus exit_status, ReportWriter& writer) const;

 private:
  /// Each as a clause.
  [[nodiscard]] std::vector<std::string> checks_off() const;

  std::optional<std::string> json_path_;
  std::optional<std::string> sarif_path_;
  std::vector<std::string> suppression_paths_;
  std::string schedule_ = "usual";
  std::optional<std::uint64_t> seed_;
  double hang_timeout_ = 10;
  bool is_strict_ = false;
  std::string host_accesses_ = "off";
  std::string kernel_races_ = "on";
  std::vector<std::string> kernel_patterns_;

  std::optional<ReportFile> json_;
  std::optional<ReportFile> sarif_;
  Suppressions suppressions_;
  std::optional<Orphans> orphans_;
};

}  // namespace cli::check
