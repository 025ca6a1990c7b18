// Building CUDA and HIP programs with clang, on the toolkit's headers and runtime.
#pragma once

#include "cc/options.hpp"

namespace cli::cc {

/// Throws CLI::RuntimeError with clang's exit status if that fails; it has said why.
void build(const Options& options);

}  // namespace cli::cc
