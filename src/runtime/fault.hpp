// The fault of a kernel that has put a whole context out of use, as the vendors' sticky errors do.
#pragma once

#include <atomic>
#include <mutex>

#include "runtime/status.hpp"

namespace pitchwise::runtime {

/// Any thread may use it, without the runtime's lock.
class Fault {
 public:
  /// Keeps and announces the first one.
  void set(const Error& error) {
    std::call_once(once_, [&] {
      message_ = error.what();
      announce(message_);
      status_ = status_of(error);
    });
  }

  [[nodiscard]] Status status() const { return status_; }
  [[nodiscard]] bool happened() const { return status_ != Status::success; }
  void check() const {
    if (happened()) refuse(status(), "the context is out of use after a fault: {}", message_);
  }

  /// Null if faults do not stick. Each is then a failure of its queue, like any other.
  void (*announce)(const std::string& message) = nullptr;

 private:
  std::once_flag once_;
  std::string message_;
  std::atomic<Status> status_ = Status::success;
};

}  // namespace pitchwise::runtime
