#pragma once

#include <filesystem>
#include <functional>
#include <optional>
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

/// Writes several, so that one which fails does not cost the others.
class ReportWriter {
 public:
  /// Says on standard error if it cannot.
  void write(const std::optional<ReportFile>& file,
             const std::function<void(std::ostream&)>& content);
  [[nodiscard]] bool has_failed() const { return has_failed_; }

 private:
  bool has_failed_ = false;
};

}  // namespace cli
