// The GPU of the tests: our own drop-in, or the driver in the folder PITCHWISE_TEST_LIBRARIES.
#pragma once

#include <map>
#include <optional>
#include <string>

namespace pitchwise::testing {

/// Has the back end load that driver, and starts watching its calls. If this build can have no GPU,
/// returns why.
std::optional<std::string> prepare_gpu();

/// Counts the back end's calls of the driver, on all threads, from when it is made.
class DriverCalls {
 public:
  DriverCalls();

  /// Of the functions whose names start like this.
  [[nodiscard]] std::size_t of(std::string_view prefix) const;

 private:
  std::map<std::string_view, std::size_t> before_;
};

/// Makes the next call of a function return `code` and do nothing.
void fail_next(std::string_view function, int code);

/// Whether this thread is within a call that the back end has made.
bool is_in_driver();

}  // namespace pitchwise::testing
