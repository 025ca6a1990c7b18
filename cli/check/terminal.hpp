#pragma once

#include "check/results.hpp"

namespace cli::check {

/// The findings and a summary, on standard error; in colour on a terminal.
void print(const Results& results);

}  // namespace cli::check
