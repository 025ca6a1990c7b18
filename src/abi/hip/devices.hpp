// HIP's own contexts, and its look-up of entries.
#pragma once

#include "abi/common/export.hpp"
#include "abi/hip/types.hpp"

namespace pitchwise::abi::hip {

/// By the literal name, except that from version 600 the two calls with R0600 forms give those.
void find_address(std::span<const Symbol> symbols, const char* name, void** address, int version,
                  std::uint64_t flags, int* status);

/// A HIP context is its device's primary one.
void create_context(Handle* context, unsigned flags, int device);
void destroy_context(Handle context);

}  // namespace pitchwise::abi::hip
