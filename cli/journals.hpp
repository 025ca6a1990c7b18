// The folder in which the processes of a program leave their journals: files of JSON lines.
#pragma once

#include <filesystem>
#include <functional>
#include <ostream>
#include <vector>

#include "base/temporary_folder.hpp"
#include "environment.hpp"

namespace cli {

class Journals {
 public:
  Journals();
  ~Journals();
  Journals(const Journals&) = delete;
  Journals& operator=(const Journals&) = delete;

  /// Offers the settings to processes that have not inherited them.
  void publish(const std::vector<Variable>& settings);

  /// Whether some process has said that it could not write its journal.
  [[nodiscard]] bool has_lost_lines() const;
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_.path(); }
  /// By process id. Throws if the program has removed the folder.
  [[nodiscard]] std::vector<std::filesystem::path> with_suffix(std::string_view suffix) const;

 private:
  pitchwise::base::TemporaryFolder folder_;
  int settings_ = -1;
};

/// Leaves out a last line that was cut short.
void for_each_line(const std::filesystem::path& journal,
                   const std::function<void(const std::string&)>& take);

/// The timelines of all processes, as one file in the trace-event format.
void write_trace(const Journals& journals, std::ostream& out);

}  // namespace cli
