// Two spellings that nvcc takes and clang does not: `<< <...>> >`, as Visual Studio formats a
// launch, and a special register with a single % in inline assembly.
#pragma once

#include <filesystem>
#include <map>

#include "cc/words.hpp"

namespace cli::cc {

/// The new text of each file that needs one, among the source and what it includes by a quoted
/// name. Lines keep their numbers. `flags` are clang's, for their -I folders.
std::map<std::filesystem::path, std::string> respelled_files(const std::filesystem::path& source,
                                                             const Words& flags);

}  // namespace cli::cc
