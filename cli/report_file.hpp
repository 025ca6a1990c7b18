#pragma once

#include <filesystem>
#include <functional>
#include <ostream>

namespace cli {

/// A file that is written after the program has run, whole or not at all.
class ReportFile {
 public:
  /// Throws CLI::ValidationError, in the flag's name, if it could not be written now.
  ReportFile(const std::string& flag, std::filesystem::path path);

  /// Whether one would replace the other.
  [[nodiscard]] bool is(const std::filesystem::path& other) const;
  /// Throws if it cannot, and leaves an older file as it was.
  void write(const std::function<void(std::ostream&)>& content) const;

 private:
  [[nodiscard]] std::filesystem::path temporary_path() const;

  std::filesystem::path path_;
  /// A pipe, a device or one of our own descriptors, which cannot be replaced.
  bool is_stream_ = false;
};

}  // namespace cli
