// Processes that outlive the program which started them.
#pragma once

#include <sys/types.h>

#include <map>
#include <string>

namespace cli::check {

/// Their names, by their ids.
using Processes = std::map<pid_t, std::string>;

/// From its making on, such processes become children of this one.
class Orphans {
 public:
  Orphans();

  /// Gives them a few seconds to end, or until Ctrl-C, and returns those that have not.
  [[nodiscard]] Processes wait() const;

 private:
  /// A shell may have started some before it ran this command, as for `2> >(tee log)`.
  Processes inherited_;
};

}  // namespace cli::check
