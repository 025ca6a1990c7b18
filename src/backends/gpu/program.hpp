// The caller's own kernels, compiled by the driver.
#pragma once

#include "backends/gpu/card.hpp"
#include "runtime/backend.hpp"

namespace pitchwise::gpu {

/// Throws Error.
std::shared_ptr<const runtime::Program> load_program(Card& card, std::string_view text);

/// For a kernel of such a program.
void launch(const runtime::Launch& command, StreamHandle stream);

}  // namespace pitchwise::gpu
