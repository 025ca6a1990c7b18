#include "observers/check/finding_log.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <utility>

#include "base/journal_folder.hpp"

namespace pitchwise::check {

using observers::json_string;

FindingLog::FindingLog(const std::string& folder) {
  if (!folder.empty()) journal_.emplace(folder, ".check");
}

bool FindingLog::write(const std::string& line) {
  if (!journal_ || journal_->append(line + "\n")) return true;
  const int callers_error = errno;
  const std::string mark = journal_->folder() + "/" + base::nothing_lost_file;
  command_knows_of_loss_ |= unlink(mark.c_str()) == 0;
  errno = callers_error;
  return false;
}

void FindingLog::report(Kind kind, const Cause& cause, std::uint64_t occasion,
                        const std::function<Finding()>& describe) {
  auto known = by_cause_.find({kind, cause});
  if (known == by_cause_.end()) {
    Finding finding = describe();
    // Causes with the same source lines, as in an unrolled loop, fold into one finding.
    const auto [keyed, fresh] = by_key_.emplace(key_of(finding), entries_.size());
    known = by_cause_.emplace(std::pair{kind, cause}, keyed->second).first;
    if (fresh) {
      if (journal_ && !write(fmt::format(R"({{"key":{},"finding":{}}})", json_string(keyed->first),
                                         json_of(finding)))) {
        std::fputs(text_of(finding).c_str(), stderr);
        has_lost_an_error_ |= !finding.is_warning;
      }
      entries_.push_back({std::move(finding), occasion});
    }
  }
  Entry& entry = entries_[known->second];
  if (std::exchange(entry.last_occasion, occasion) == occasion) return;
  // A count is journalled each time it has grown by 1%, so a crash may leave it that much too low.
  if (++entry.finding.count > entry.count_written + (entry.count_written / 100)) {
    write_count(known->second);
  }
}

void FindingLog::write_count(std::size_t index) {
  Entry& entry = entries_[index];
  if (std::exchange(entry.count_written, entry.finding.count) == entry.finding.count) return;
  write(fmt::format(R"({{"repeat":{},"count":{}}})", index, entry.finding.count));
}

void FindingLog::note_unsupported(const std::string& message) {
  if (unsupported_.insert(message).second) {
    write(fmt::format(R"({{"unsupported":{}}})", json_string(printable(message))));
  }
}

void FindingLog::note_gap(const std::string& clause) {
  if (gaps_.insert(clause).second)
    write(fmt::format(R"({{"gap":{}}})", json_string(printable(clause))));
}

void FindingLog::note_match(const std::string& pattern) {
  if (matches_.insert(pattern).second)
    write(fmt::format(R"({{"matched":{}}})", json_string(pattern)));
}

void FindingLog::note_running(std::uint64_t launch, const std::string& clause) {
  write(fmt::format(R"({{"launch":{},"running":{}}})", launch, json_string(printable(clause))));
}

void FindingLog::begin() {
  if (!std::exchange(begun_, true)) write(R"({"begin":true})");
}

void FindingLog::end(std::uint64_t operations, std::uint64_t unchecked) {
  if (!begun_) return;
  for (std::size_t index = 0; index < entries_.size(); ++index) write_count(index);
  write(fmt::format(R"({{"end":true,"operations":{},"unchecked":{}}})", operations, unchecked));
}

std::vector<Finding> FindingLog::findings() const {
  std::vector<Finding> all;
  all.reserve(entries_.size());
  for (const Entry& entry : entries_) all.push_back(entry.finding);
  return all;
}

}  // namespace pitchwise::check
