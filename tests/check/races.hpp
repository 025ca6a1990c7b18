#pragma once

#include <cstddef>

// ThreadSanitizer's, and null without it.
extern "C" [[gnu::weak]] void AnnotateBenignRaceSized(const char* file, int line,
                                                      const volatile void* start, std::size_t size,
                                                      const char* reason);

namespace pitchwise::testing {

/// These tests race on purpose. ThreadSanitizer still watches the checker's own memory.
inline void allow_races(const void* start, std::size_t size) {
  if (AnnotateBenignRaceSized != nullptr)
    AnnotateBenignRaceSized(__FILE__, __LINE__, start, size, "an operand");
}

}  // namespace pitchwise::testing
