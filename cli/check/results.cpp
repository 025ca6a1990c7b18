#include "check/results.hpp"

#include <fmt/format.h>

#include <cstring>
#include <map>

namespace cli::check {
namespace {

// The names that a suppression can match: the kernels, calls and callers of a finding's parties.
// The allocation counts only if it is the sole party, as in a leak.
std::vector<std::string> functions_of(const Json& finding) {
  std::vector<std::string> names;
  const Json& parties = finding.at("parties");
  for (const Json& party : parties) {
    if (party.at("role") == "allocation" && parties.size() > 1) continue;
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
    ++results.unfinished_journals;
    for_each_line(journal, [&](const std::string& line) {
      // A full disk leaves broken lines. The journal then has no "end", which is reported as a gap.
      const Json entry = Json::parse(line, nullptr, false);
      if (entry.is_object()) take(entry);
    });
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
    } else if (entry.contains("end")) {
      --results.unfinished_journals;
      results.operations += entry.at("operations").get<std::uint64_t>();
      results.unchecked += entry.at("unchecked").get<std::uint64_t>();
    }
  }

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
  if (journals == 0) clauses.emplace_back("no process has called the driver or a software device");
  if (unfinished_journals > 0 && exit_status.signal == 0) {
    clauses.emplace_back(
        "a process has not ended through exit(), so its last work may be unchecked");
  }
  if (unchecked > 0) {
    clauses.push_back(fmt::format("{} of the queued commands had not run at exit", unchecked));
  }
  for (const std::string& call : unsupported)
    clauses.push_back(fmt::format("unsupported: {}", call));
  return clauses;
}

Results gather(const Journals& journals, const Suppressions& suppressions, ExitStatus exit_status) {
  JournalMerger merger;
  for (const std::filesystem::path& journal : journals.with_suffix(".check")) merger.read(journal);
  Results results = std::move(merger.results);
  results.exit_status = exit_status;
  results.suppressed = std::erase_if(results.findings, [&](const Json& finding) {
    return suppressions.match(finding.at("kind"), functions_of(finding));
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
          {"operations", results.operations},
          {"exit_status", results.exit_status.code}};
}

}  // namespace cli::check
