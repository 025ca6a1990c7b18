// From return addresses to functions, files and lines, through elfutils' libdw. That is loaded at
// first use; without it, only exported names are known.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "observers/sites/frame.hpp"

namespace pitchwise::observers {

/// A C++ or Rust symbol as its source spells it; any other as it is, and null as "".
std::string demangled(const char* name);

/// Innermost first, with inlined calls, up to main(). Pitchwise's own frames and the C library's
/// are left out. For one thread at a time.
std::vector<Frame> frames_of(std::span<const std::uintptr_t> returns);

}  // namespace pitchwise::observers
