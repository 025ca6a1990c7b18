// What the pitchwise command and the processes that it checks agree on.
#pragma once

namespace pitchwise::base {

/// The command makes this file among the journals. A process that cannot write its journal removes
/// it, which takes neither a file descriptor nor room on the disk.
inline constexpr const char* nothing_lost_file = "nothing-lost";

/// The command keeps this file open, so that a descendant that has lost its environment can find
/// it. It holds the settings as NAME=value, each ended by a zero.
inline constexpr const char* settings_file = "pitchwise-settings";

/// Of a program that has succeeded, but has findings or may have lost some.
inline constexpr int status_for_findings = 66;

}  // namespace pitchwise::base
