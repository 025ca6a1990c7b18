#include "observers/journal.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cstring>
#include <nlohmann/json.hpp>
#include <utility>

namespace pitchwise::observers {

// The file is opened for each write, since programs close descriptors that they do not know.
bool Journal::append(std::string_view lines) {
  const int callers_error = errno;
  int file = -1;
  if (path_.empty()) {
    std::string path = fmt::format("{}/{:08}-XXXXXX{}", folder_, getpid(), suffix_);
    file = mkostemps(path.data(), static_cast<int>(suffix_.size()), O_CLOEXEC);
    if (file >= 0) path_ = std::move(path);
  } else {
    file = open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  }
  while (file >= 0 && !lines.empty()) {
    const ssize_t written = write(file, lines.data(), lines.size());
    if (written < 0 && errno != EINTR) break;
    lines.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
  }
  if (!lines.empty() && !std::exchange(has_complained_, true)) {
    const std::string complaint = fmt::format("pitchwise: process {} cannot report to {}: {}\n",
                                              getpid(), folder_, std::strerror(errno));
    std::fputs(complaint.c_str(), stderr);
  }
  if (file >= 0) close(file);
  errno = callers_error;
  return lines.empty();
}

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace pitchwise::observers
