// What the processes of a program have found, together.
#pragma once

#include <nlohmann/json.hpp>
#include <set>

#include "check/orphans.hpp"
#include "check/suppressions.hpp"
#include "journals.hpp"
#include "process.hpp"

namespace cli::check {

using Json = nlohmann::ordered_json;

struct Results {
  [[nodiscard]] std::size_t errors() const;
  [[nodiscard]] bool may_lack_findings() const { return has_lost_lines || has_running_journal; }
  /// Why some of the program may not have been checked, each as a clause.
  [[nodiscard]] std::vector<std::string> gaps() const;

  /// As docs/check.md describes them. Errors come first.
  std::vector<Json> findings;
  std::size_t suppressed = 0;
  std::set<std::string> unsupported;
  /// The gaps that the processes themselves have told of.
  std::set<std::string> noted_gaps;
  /// Those of --kernels that some kernel has matched.
  std::set<std::string> matched_patterns;
  /// What the flags have turned off. That is no gap.
  std::vector<std::string> checks_off;
  std::uint64_t operations = 0;
  std::uint64_t unchecked = 0;
  std::size_t journals = 0;
  std::size_t unfinished_journals = 0;
  /// A journal could not be written, or its process still runs.
  bool has_lost_lines = false;
  bool has_running_journal = false;
  Processes left_running;
  ExitStatus exit_status;
};

inline bool is_error(const Json& finding) { return finding.at("severity") == "error"; }

Results gather(const Journals& journals, const Suppressions& suppressions, ExitStatus exit_status,
               Processes left_running);

Json json_of(const Results& results);

}  // namespace cli::check
