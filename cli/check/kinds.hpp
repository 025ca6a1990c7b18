#pragma once

#include <array>

namespace cli::check {

struct Kind {
  const char* name;
  const char* meaning;
};

inline constexpr std::array<Kind, 10> kinds{{
    {"race", "Two accesses to a byte, one of them a write, that nothing orders"},
    {"overlap", "A copy whose ends overlap, or dependent entries in one batch"},
    {"out-of-bounds", "An access outside its allocation, or a misaligned one"},
    {"use-after-free", "An access that may come after the free, or before the allocation"},
    {"uninitialized", "A read of memory that nothing has written"},
    {"divergence", "A barrier or warp operation that its threads do not use as the rules demand"},
    {"invalid-argument", "A call that was refused, or that the vendor's documents forbid"},
    {"stall", "A wait that makes no progress"},
    {"lost-wakeup", "A wait for equality that a later write can skip"},
    {"leak", "Memory that is still allocated at exit"},
}};

}  // namespace cli::check
