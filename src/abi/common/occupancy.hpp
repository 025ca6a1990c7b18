// How many blocks a processor holds at once: as on a GPU, but so that all processors together hold
// no more than can wait for each other.
#pragma once

#include "abi/common/modules.hpp"

namespace pitchwise::abi {

/// 0 if such a block cannot be launched.
int blocks_per_processor(const Function& function, int threads, std::size_t dynamic_shared_bytes);

void get_occupancy(int* blocks, Handle function, int threads, std::size_t shared_bytes);
void get_occupancy_with_flags(int* blocks, Handle function, int threads, std::size_t shared_bytes,
                              unsigned flags);

/// Tells a block's dynamic shared memory from its threads. If null, `shared_bytes` counts.
using SharedBytesFor = std::size_t (*)(int threads);
void suggest_block(int* grid, int* block, Handle function, SharedBytesFor shared_bytes_for,
                   std::size_t shared_bytes, int limit);
void suggest_block_with_flags(int* grid, int* block, Handle function,
                              SharedBytesFor shared_bytes_for, std::size_t shared_bytes, int limit,
                              unsigned flags);

void get_available_shared_bytes(std::size_t* bytes, Handle function, int blocks, int threads);

}  // namespace pitchwise::abi
