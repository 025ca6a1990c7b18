// Checking an implementation's result.
#pragma once

#include "harness/workload.hpp"

namespace bench {

/// What a destination holds before a run that is checked.
inline constexpr int sentinel_byte = 0xA5;
/// The reference for all implementations.
void byte_loop(const Workload& workload, const std::byte* src, std::byte* dst);
/// Throws, and names the first byte, if `who` has left other bytes than those expected.
void check_bytes(const Workload& workload, const std::string& who, const std::byte* expected,
                 const std::byte* actual, std::size_t size);

}  // namespace bench
