#include "journals.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <utility>

#include "base/journal_folder.hpp"

namespace cli {

namespace fs = std::filesystem;

namespace {

[[noreturn]] void refuse_folder(const fs::path& folder) {
  throw std::runtime_error(
      fmt::format("cannot write in {}: {}; set TMPDIR", folder.string(), std::strerror(errno)));
}

}  // namespace

Journals::Journals() {
  if (!std::ofstream(folder() / pitchwise::base::nothing_lost_file)) refuse_folder(folder());
}

Journals::~Journals() {
  if (settings_ >= 0) close(settings_);
}

void Journals::publish(const std::vector<Variable>& settings) {
  const fs::path path = folder() / pitchwise::base::settings_file;
  std::ofstream file(path);
  for (const auto& [name, value] : settings) file << name << '=' << value << '\0';
  file.close();
  settings_ = file ? open(path.c_str(), O_RDONLY | O_CLOEXEC) : -1;
  if (settings_ < 0) refuse_folder(folder());
}

bool Journals::has_lost_lines() const {
  return !fs::exists(folder() / pitchwise::base::nothing_lost_file);
}

std::vector<fs::path> Journals::with_suffix(std::string_view suffix) const {
  if (!fs::exists(folder())) {
    throw std::runtime_error(
        fmt::format("{} was removed while the program ran, and the results with it; set TMPDIR",
                    folder().string()));
  }
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder())) {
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
