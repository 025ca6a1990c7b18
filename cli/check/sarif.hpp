#pragma once

#include "check/results.hpp"

namespace cli::check {

/// SARIF 2.1.0. Files below the working folder get relative addresses, as code review wants them.
Json sarif_of(const Results& results);

}  // namespace cli::check
