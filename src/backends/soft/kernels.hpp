// Modules and launches, by way of the PTX layer.
#pragma once

#include "runtime/backend.hpp"

namespace pitchwise::soft {

/// As runtime::Backend::parse(). Also loads the compiler, so that a lack of one shows now.
std::shared_ptr<const runtime::Program> parse_ptx(std::string_view text, bool vectorise);

/// Runs a kernel, unless its context has a fault. Throws Error for a fault that does not stick.
/// Once `abandon` is set, a kernel that only polls memory ends, and this throws.
void run_kernel(const runtime::Launch& launch, const std::atomic<bool>& abandon);

}  // namespace pitchwise::soft
