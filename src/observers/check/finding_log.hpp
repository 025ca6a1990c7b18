// The findings of one process, each once, with their counts.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <set>

#include "observers/check/finding.hpp"
#include "observers/journal.hpp"

namespace pitchwise::check {

class FindingLog {
 public:
  /// Numbers that stand for a finding's parties, by which a repeat is recognised cheaply.
  using Cause = std::array<std::uint64_t, 3>;

  /// With a folder, everything also goes to a journal there.
  explicit FindingLog(const std::string& folder);

  /// Counts a finding once for each `occasion`. `describe` is called only for a new cause.
  void report(Kind kind, const Cause& cause, std::uint64_t occasion,
              const std::function<Finding()>& describe);
  /// Notes a call that the device does not support, so that part of the program has not run.
  void note_unsupported(const std::string& message);
  /// Notes another reason why the check is incomplete, as a clause for the summary.
  void note_gap(const std::string& clause);
  /// A kernel has matched this pattern of the check's scope.
  void note_match(const std::string& pattern);
  /// Notes a gap, for if the process should end before a launch does. An empty clause takes it
  /// back.
  void note_running(std::uint64_t launch, const std::string& clause);

  /// These bracket the use of a device. A journal without an end is that of a crash.
  void begin();
  void end(std::uint64_t operations, std::uint64_t unchecked);
  /// Whether an error has not reached the command, which could not be told even that much.
  [[nodiscard]] bool has_unheard_error() const {
    return has_lost_an_error_ && !command_knows_of_loss_;
  }

  [[nodiscard]] std::vector<Finding> findings() const;

 private:
  struct Entry {
    Finding finding;
    std::uint64_t last_occasion;
    std::size_t count_written = 1;
  };

  /// False if the journal has failed.
  bool write(const std::string& line);
  void write_count(std::size_t index);

  std::optional<observers::Journal> journal_;
  bool begun_ = false;
  bool command_knows_of_loss_ = false;
  bool has_lost_an_error_ = false;
  std::vector<Entry> entries_;
  std::map<std::pair<Kind, Cause>, std::size_t> by_cause_;
  std::map<std::string, std::size_t> by_key_;
  std::set<std::string> unsupported_;
  std::set<std::string> gaps_;
  std::set<std::string> matches_;
};

}  // namespace pitchwise::check
