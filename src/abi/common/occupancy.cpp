#include "abi/common/occupancy.hpp"

#include "abi/common/devices.hpp"
#include "abi/common/functions.hpp"

namespace pitchwise::abi {
namespace {

constexpr unsigned no_caching_override = 1;

}  // namespace

int blocks_per_processor(const Function& function, int threads, std::size_t dynamic_shared_bytes) {
  if (threads <= 0) refuse(Status::invalid_value, "a block cannot have {} threads", threads);
  if (threads > attribute_of(function, most_threads) ||
      std::cmp_greater(dynamic_shared_bytes, attribute_of(function, most_dynamic_shared_size))) {
    return 0;
  }
  const int warps = (threads + limits::warp - 1) / limits::warp;
  const auto shared_bytes = static_cast<int>(function.info().shared_bytes + dynamic_shared_bytes);
  return std::min({limits::processor_blocks, limits::resident_blocks / processor_count(),
                   limits::processor_threads / (warps * limits::warp),
                   limits::processor_shared_bytes / std::max(shared_bytes, 1)});
}

void get_occupancy(int* blocks, Handle function, int threads, std::size_t shared_bytes) {
  get_occupancy_with_flags(blocks, function, threads, shared_bytes, 0);
}

void get_occupancy_with_flags(int* blocks, Handle function, int threads, std::size_t shared_bytes,
                              unsigned flags) {
  check_flags(flags, no_caching_override);
  required(blocks, "the output") =
      blocks_per_processor(*function_for(function), threads, shared_bytes);
}

void suggest_block(int* grid, int* block, Handle function, SharedBytesFor shared_bytes_for,
                   std::size_t shared_bytes, int limit) {
  suggest_block_with_flags(grid, block, function, shared_bytes_for, shared_bytes, limit, 0);
}

// The largest of the blocks that put the most threads on a processor.
void suggest_block_with_flags(int* grid, int* block, Handle function,
                              SharedBytesFor shared_bytes_for, std::size_t shared_bytes, int limit,
                              unsigned flags) {
  required(grid, "the grid");
  required(block, "the block");
  check_flags(flags, no_caching_override);
  if (limit < 0) refuse(Status::invalid_value, "the limit ({}) is negative", limit);
  const auto found = function_for(function);
  const int most = attribute_of(*found, most_threads);
  const int least = found->info().required_block ? most : 1;
  int best_threads = 0;
  int best_blocks = 0;
  for (int threads = limit == 0 ? most : std::min(limit, most); threads >= least;
       threads = (threads - 1) / limits::warp * limits::warp) {
    const int blocks = blocks_per_processor(
        *found, threads, shared_bytes_for != nullptr ? shared_bytes_for(threads) : shared_bytes);
    if (blocks * threads <= best_blocks * best_threads) continue;
    best_threads = threads;
    best_blocks = blocks;
  }
  *grid = best_blocks * processor_count();
  *block = best_threads;
}

void get_available_shared_bytes(std::size_t* bytes, Handle function, int blocks, int threads) {
  required(bytes, "the output");
  const auto found = function_for(function);
  const int most = blocks_per_processor(*found, threads, 0);
  if (blocks < 1 || blocks > most) {
    refuse(Status::invalid_value, "a processor holds up to {} blocks of {} threads, and not {}",
           most, threads, blocks);
  }
  *bytes = static_cast<std::size_t>(
      std::min((limits::processor_shared_bytes / blocks) - attribute_of(*found, static_shared_size),
               attribute_of(*found, most_dynamic_shared_size)));
}

}  // namespace pitchwise::abi
