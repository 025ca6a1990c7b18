#pragma once

#include <filesystem>

namespace cli {

/// A new folder in TMPDIR, which is removed with all that it holds.
class TemporaryFolder {
 public:
  /// Throws if it cannot be made.
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace cli
