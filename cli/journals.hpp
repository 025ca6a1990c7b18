// The folder in which the processes of a program leave their journals: files of JSON lines.
#pragma once

#include <filesystem>
#include <functional>
#include <ostream>
#include <vector>

namespace cli {

class Journals {
 public:
  /// Makes a temporary folder, or throws.
  Journals();
  ~Journals();
  Journals(const Journals&) = delete;
  Journals& operator=(const Journals&) = delete;

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  /// By process id. Throws if the program has removed the folder.
  [[nodiscard]] std::vector<std::filesystem::path> with_suffix(std::string_view suffix) const;

 private:
  std::filesystem::path folder_;
};

/// Leaves out a last line that was cut short.
void for_each_line(const std::filesystem::path& journal,
                   const std::function<void(const std::string&)>& take);

/// The timelines of all processes, as one file in the trace-event format.
void write_trace(const Journals& journals, std::ostream& out);

}  // namespace cli
