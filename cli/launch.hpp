#pragma once

#include <CLI/CLI.hpp>
#include <span>

namespace cli {

/// Adds `run`, `check` and `env`. The first two read `program` when they run, and throw
/// CLI::RuntimeError to give an exit status.
void add_launcher(CLI::App& app, const std::vector<std::string>& program);

/// How many of the arguments are for this command. The rest, after an optional "--", are the
/// program for `run` or `check` or the arguments of `cc`, which no parser may touch.
int own_argument_count(const CLI::App& app, std::span<char*> arguments);

}  // namespace cli
