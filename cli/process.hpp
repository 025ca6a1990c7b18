// Starting other programs.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "environment.hpp"

namespace cli {

struct Program {
  std::vector<std::string> command;
  std::vector<Variable> environment;
};

struct ExitStatus {
  /// As a shell gives it: 128 and the signal's number, if there was one.
  int code = 0;
  int signal = 0;
};

/// The folder that holds this executable, with links resolved.
std::filesystem::path own_folder();

/// The program takes this process's place, so signals, streams and the exit status are its own.
[[noreturn]] void exec_program(Program program);

/// Runs it as a child, and passes on the signals that are sent to this process.
ExitStatus run_and_wait(const Program& program);

/// Runs a command as a child, and leaves this process's signals alone. Throws if it cannot start.
ExitStatus run_tool(std::vector<std::string> command);

}  // namespace cli
