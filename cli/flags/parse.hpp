// What all subcommands share in reading their flags.
#pragma once

#include <CLI/CLI.hpp>

namespace cli {

/// Accepts a whole number from `least` to `most`, written in decimal.
CLI::Validator in_range(std::int64_t least, std::int64_t most);

/// Adds --threads, which sets the library's thread count.
void add_threads_flag(CLI::App& command);

/// Parses the arguments, which runs the callbacks of `app`, and returns the exit status: 0 on
/// success, 2 for bad usage, or that of a CLI::RuntimeError. Other exceptions pass through.
int parse_and_run(CLI::App& app, int argc, const char* const* argv);

}  // namespace cli
