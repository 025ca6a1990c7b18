#include "journals.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <utility>

namespace cli {

namespace fs = std::filesystem;

Journals::Journals() {
  const char* setting = std::getenv("TMPDIR");
  const fs::path parent = fs::absolute(setting != nullptr && *setting != '\0' ? setting : "/tmp");
  std::string name = parent / "pitchwise-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw std::runtime_error(fmt::format("cannot make a folder in {}: {}; set TMPDIR",
                                         parent.string(), std::strerror(errno)));
  }
  folder_ = name;
}

Journals::~Journals() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

std::vector<fs::path> Journals::with_suffix(std::string_view suffix) const {
  if (!fs::exists(folder_)) {
    throw std::runtime_error(
        fmt::format("{} was removed while the program ran, and the results with it; set TMPDIR",
                    folder_.string()));
  }
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    if (entry.path().extension() == suffix) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

void for_each_line(const fs::path& journal, const std::function<void(const std::string&)>& take) {
  std::ifstream file(journal);
  if (!file) {
    throw std::runtime_error(
        fmt::format("cannot read {}: {}", journal.string(), std::strerror(errno)));
  }
  for (std::string line; std::getline(file, line) && !file.eof();) take(line);
}

void write_trace(const Journals& journals, std::ostream& out) {
  out << R"({"displayTimeUnit":"ns","traceEvents":[)";
  const char* separator = "\n";
  for (const fs::path& journal : journals.with_suffix(".trace")) {
    for_each_line(journal,
                  [&](const std::string& line) { out << std::exchange(separator, ",\n") << line; });
  }
  out << "\n]}\n";
}

}  // namespace cli
