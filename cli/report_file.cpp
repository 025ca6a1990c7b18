#include "report_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <CLI/Error.hpp>
#include <cstring>
#include <fstream>

namespace cli {

namespace fs = std::filesystem;

ReportFile::ReportFile(const std::string& flag, fs::path path) : path_(std::move(path)) {
  const std::string given = path_;
  const auto refuse = [&](int cause) {
    throw CLI::ValidationError(flag,
                               fmt::format("cannot write \"{}\": {}", given, std::strerror(cause)));
  };
  if (given.empty()) refuse(ENOENT);
  std::error_code error;
  const fs::file_status status = fs::status(path_, error);
  if (status.type() == fs::file_type::none) refuse(error.value());
  if (fs::is_directory(status) || !path_.has_filename()) refuse(EISDIR);
  if (fs::exists(status) && access(path_.c_str(), W_OK) != 0) refuse(errno);
  is_stream_ =
      fs::is_other(status) ||
      (fs::exists(status) && (given.starts_with("/dev/std") || given.starts_with("/dev/fd/")));
  if (is_stream_) return;

  path_ = fs::weakly_canonical(fs::absolute(path_), error);
  if (error) refuse(error.value());
  if (!std::ofstream(temporary_path())) refuse(errno);
  fs::remove(temporary_path());
}

fs::path ReportFile::temporary_path() const {
  return path_.parent_path() / fmt::format(".pitchwise-{}.draft", getpid());
}

bool ReportFile::is(const fs::path& other) const {
  std::error_code ignored;
  return !is_stream_ && path_ == fs::weakly_canonical(fs::absolute(other), ignored);
}

void ReportFile::write(const std::function<void(std::ostream&)>& content) const {
  std::ofstream file(is_stream_ ? path_ : temporary_path(),
                     is_stream_ ? std::ios::app : std::ios::trunc);
  if (file) content(file);
  file.close();
  if (file && (is_stream_ || std::rename(temporary_path().c_str(), path_.c_str()) == 0)) return;
  const int cause = errno;
  std::error_code ignored;
  fs::remove(temporary_path(), ignored);
  throw std::runtime_error(
      fmt::format("cannot write \"{}\": {}", path_.string(), std::strerror(cause)));
}

void ReportWriter::write(const std::optional<ReportFile>& file,
                         const std::function<void(std::ostream&)>& content) try {
  if (file) file->write(content);
} catch (const std::exception& error) {
  std::fprintf(stderr, "pitchwise: %s\n", error.what());
  has_failed_ = true;
}

}  // namespace cli
