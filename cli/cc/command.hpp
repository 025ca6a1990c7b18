// `pitchwise cc`, and the sources that `run` and `check` take.
#pragma once

#include <CLI/CLI.hpp>

#include "cc/options.hpp"

namespace cli::cc {

/// Adds `cc`, which reads `arguments` when it runs.
void add_command(CLI::App& app, const Words& arguments);

/// Whether `run` and `check` must build this first. An executable runs as it is, whatever its name.
bool is_source(const std::filesystem::path& program);

/// Builds a program in the folder, and gives its path. Throws as build() does.
std::filesystem::path build_in(const std::filesystem::path& folder,
                               const std::filesystem::path& source, bool is_for_checker);

}  // namespace cli::cc
