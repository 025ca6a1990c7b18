#include "platform/check_settings.hpp"

#include <fmt/format.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "base/journal_folder.hpp"

namespace pitchwise::platform {
namespace {

namespace fs = std::filesystem;

// Empty unless the process has the file open.
fs::path settings_held_by(pid_t process) {
  std::error_code error;
  for (fs::directory_iterator file(fmt::format("/proc/{}/fd", process), error), end; file != end;
       file.increment(error)) {
    if (fs::read_symlink(*file, error).filename() == base::settings_file) return file->path();
  }
  return {};
}

// The command adopts its program's orphans, so it stays an ancestor of all.
fs::path settings_of_ancestor() {
  for (pid_t process = getppid(); process > 0;) {
    // "ID (NAME) STATE PARENT ...", where the name may hold any character.
    std::string status;
    std::getline(std::ifstream(fmt::format("/proc/{}/stat", process)), status, '\0');
    const std::size_t parent = status.rfind(')');
    if (parent == std::string::npos || status.size() < parent + sizeof(") S ")) break;
    if (status.find("(pitchwise") != std::string::npos) {
      if (fs::path path = settings_held_by(process); !path.empty()) return path;
    }
    process = static_cast<pid_t>(std::strtol(&status[parent + sizeof(") S")], nullptr, 10));
  }
  return {};
}

}  // namespace

CheckSettings::CheckSettings() {
  if (getauxval(AT_SECURE) != 0 || std::getenv(check_journals_variable) != nullptr) return;
  const int callers_error = errno;
  if (const fs::path path = settings_of_ancestor(); !path.empty()) {
    std::ifstream file(path);
    for (std::string name; std::getline(file, name, '=');)
      std::getline(file, of_ancestor_[name], '\0');
  }
  errno = callers_error;
}

std::string CheckSettings::operator[](const char* name) const {
  if (const auto found = of_ancestor_.find(name); found != of_ancestor_.end()) return found->second;
  const char* value = secure_getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace pitchwise::platform
