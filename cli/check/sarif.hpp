#pragma once

#include "check/results.hpp"

namespace cli::check {

/// SARIF 2.1.0. Files below the working folder get relative addresses, as code review wants them.
/// A place with no source file is given as the first line of `program`, since GitHub needs one.
Json sarif_of(const Results& results, const std::string& program);

}  // namespace cli::check
