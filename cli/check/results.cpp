#include "check/results.hpp"

#include <fmt/format.h>

#include <csignal>
#include <cstring>
#include <map>
#include <utility>

namespace cli::check {
namespace {

// The names that a suppression can match: the kernels, calls and callers of a finding's parties.
// The allocation counts only if it is the sole party, as in a leak. The calls that began or
// invalidated a capture only explain a refusal.
std::vector<std::string> functions_of(const Json& finding) {
  std::vector<std::string> names;
  const Json& parties = finding.at("parties");
  for (const Json& party : parties) {
    if (party.at("role") == "allocation" && parties.size() > 1) continue;
    if (party.at("role") == "capture" || party.at("role") == "cause") continue;
    names.push_back(party.at("call"));
    names.push_back(party.at("kernel"));
    for (const char* stack : {"stack", "graph_launch"}) {
      for (const Json& frame : party.at(stack)) names.push_back(frame.at("function"));
    }
  }
  return names;
}

class JournalMerger {
 public:
  void read(const std::filesystem::path& journal) {
    counted_.clear();
    ++results.journals;
    has_ended_ = false;
    for_each_line(journal, [&](const std::string& line) {
      // A full disk leaves broken lines, and the process says so in another way.
      const Json entry = Json::parse(line, nullptr, false);
      if (entry.is_object()) take(entry);
    });
    for (const auto& [launch, clause] : std::exchange(running_, {})) {
      if (!clause.empty()) results.noted_gaps.insert(clause);
    }
    // A journal's name starts with the id of its process.
    const bool runs = !has_ended_ && !results.left_running.empty() &&
                      kill(std::stoi(journal.filename().string()), 0) == 0;
    results.has_running_journal |= runs;
    if (!has_ended_ && !runs) ++results.unfinished_journals;
    for (const auto& [index, count] : counted_) {
      Json& total = results.findings[index]["count"];
      total = total.get<std::size_t>() + count;
    }
  }

  Results results;

 private:
  void take(const Json& entry) {
    if (entry.contains("finding")) {
      const auto [known, fresh] = by_key_.emplace(entry.at("key"), results.findings.size());
      if (fresh) results.findings.emplace_back(entry.at("finding"))["count"] = 0;
      counted_.emplace_back(known->second, 1);
    } else if (entry.contains("repeat") && entry.at("repeat") < counted_.size()) {
      counted_[entry.at("repeat")].second = entry.at("count");
    } else if (entry.contains("unsupported")) {
      results.unsupported.insert(entry.at("unsupported").get<std::string>());
    } else if (entry.contains("launch")) {
      running_[entry.at("launch")] = entry.at("running");
    } else if (entry.contains("matched")) {
      results.matched_patterns.insert(entry.at("matched").get<std::string>());
    } else if (entry.contains("gap")) {
      results.noted_gaps.insert(entry.at("gap").get<std::string>());
    } else if (entry.contains("end")) {
      has_ended_ = true;
      results.operations += entry.at("operations").get<std::uint64_t>();
      results.unchecked += entry.at("unchecked").get<std::uint64_t>();
    }
  }

  bool has_ended_ = false;
  /// The last word of each long launch of this journal. It is empty if the launch has ended.
  std::map<std::uint64_t, std::string> running_;
  std::map<std::string, std::size_t> by_key_;
  /// For each finding of this journal, its place in the results and its count.
  std::vector<std::pair<std::size_t, std::size_t>> counted_;
};

}  // namespace

std::size_t Results::errors() const {
  return static_cast<std::size_t>(std::ranges::count_if(findings, is_error));
}

std::vector<std::string> Results::gaps() const {
  std::vector<std::string> clauses;
  if (exit_status.signal != 0) {
    clauses.push_back(fmt::format("the program was ended by signal {} ({})", exit_status.signal,
                                  strsignal(exit_status.signal)));
  } else if (exit_status.code != 0) {
    clauses.push_back(fmt::format("the program failed with status {}", exit_status.code));
  }
  if (has_lost_lines)
    clauses.emplace_back("a process could not write its report, so findings may be lost");
  for (const auto& [id, name] : left_running)
    clauses.push_back(fmt::format("process {} ({}) is still running", id, name));
  if (has_running_journal)
    clauses.emplace_back("a process that is still running uses a device, so findings may be lost");
  if (journals == 0 && !has_lost_lines)
    clauses.emplace_back("no process has called the driver or a software device");
  if (unfinished_journals > 0 && exit_status.signal == 0) {
    clauses.emplace_back(
        "a process has not ended through exit(), so its last work may be unchecked");
  }
  if (unchecked > 0) {
    clauses.push_back(fmt::format("{} of the queued commands had not run at exit", unchecked));
  }
  clauses.insert(clauses.end(), noted_gaps.begin(), noted_gaps.end());
  for (const std::string& call : unsupported)
    clauses.push_back(fmt::format("unsupported: {}", call));
  return clauses;
}

Results gather(const Journals& journals, const Suppressions& suppressions, ExitStatus exit_status,
               Processes left_running) {
  JournalMerger merger;
  merger.results.left_running = std::move(left_running);
  for (const std::filesystem::path& journal : journals.with_suffix(".check")) merger.read(journal);
  Results results = std::move(merger.results);
  results.exit_status = exit_status;
  results.has_lost_lines = journals.has_lost_lines();
  results.suppressed = std::erase_if(results.findings, [&](const Json& finding) {
    const std::vector<std::string> functions = functions_of(finding);
    return suppressions.match(finding.at("kind"), functions) ||
           suppressions.match(finding.value("former_kind", "*"), functions);
  });
  std::vector<Json> warnings;
  std::ranges::remove_copy_if(results.findings, std::back_inserter(warnings), is_error);
  std::erase_if(results.findings, std::not_fn(is_error));
  results.findings.insert(results.findings.end(), warnings.begin(), warnings.end());
  return results;
}

Json json_of(const Results& results) {
  return {{"version", 1},
          {"findings", results.findings},
          {"suppressed", results.suppressed},
          {"complete", results.gaps().empty()},
          {"gaps", results.gaps()},
          {"unsupported", results.unsupported},
          {"checks_off", results.checks_off},
          {"operations", results.operations},
          {"exit_status", results.exit_status.code}};
}

}  // namespace cli::check
