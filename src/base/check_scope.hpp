// Which checks are on. `pitchwise check` passes this to the program's processes in the environment.
#pragma once

#include <string>
#include <vector>

namespace pitchwise::base {

struct CheckScope {
  /// Off unless asked for, since a system call fails on a page that is guarded for it.
  bool host_accesses = false;
  bool kernel_races = true;
  bool every_racing_pair = false;
  /// If there are any, races inside a kernel are sought only if one of them matches its name.
  std::vector<std::string> kernel_patterns;
};

/// "on" or "off".
inline constexpr const char* host_accesses_variable = "PITCHWISE_CHECK_HOST_ACCESSES";
/// Those, or "all".
inline constexpr const char* kernel_races_variable = "PITCHWISE_CHECK_KERNEL_RACES";
/// One pattern on each line.
inline constexpr const char* kernel_patterns_variable = "PITCHWISE_CHECK_KERNELS";

}  // namespace pitchwise::base
