#pragma once

#include <fmt/format.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>

namespace pitchwise::base {

/// A new folder in TMPDIR, which is removed with all that it holds.
class TemporaryFolder {
 public:
  /// Throws if it cannot be made.
  TemporaryFolder() {
    const char* setting = std::getenv("TMPDIR");
    const auto parent =
        std::filesystem::absolute(setting != nullptr && *setting != '\0' ? setting : "/tmp");
    std::string name = parent / "pitchwise-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
      throw std::runtime_error(fmt::format("cannot make a folder in {}: {}; set TMPDIR",
                                           parent.string(), std::strerror(errno)));
    }
    path_ = name;
  }
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace pitchwise::base
