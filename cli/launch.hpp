#pragma once

#include <CLI/CLI.hpp>
#include <span>

namespace cli {

/// How many of the arguments are for this command. The rest, after an optional "--", are the
/// program for `run`, which no parser may touch.
int own_argument_count(std::span<char*> arguments);

/// Adds `run` and `env`.
void add_launcher(CLI::App& app, std::vector<std::string> program);

}  // namespace cli
