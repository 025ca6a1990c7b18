// HIP's own forms of the calls about kernels.
#pragma once

#include "abi/common/call.hpp"
#include "abi/hip/types.hpp"
#include "runtime/graph.hpp"

namespace pitchwise::abi::hip {

void launch_timed_over(Handle function, Dim3 grid, Dim3 block, void** arguments,
                       std::size_t shared_bytes, Handle stream, Handle start, Handle stop,
                       unsigned flags);
/// These count the threads of the grid, and not its blocks.
void launch_threads(Handle function, unsigned all_x, unsigned all_y, unsigned all_z,
                    unsigned block_x, unsigned block_y, unsigned block_z, std::size_t shared_bytes,
                    Handle stream, void** arguments, void** extra, Handle start, Handle stop);
void launch_threads_with_flags(Handle function, unsigned all_x, unsigned all_y, unsigned all_z,
                               unsigned block_x, unsigned block_y, unsigned block_z,
                               std::size_t shared_bytes, Handle stream, void** arguments,
                               void** extra, Handle start, Handle stop, unsigned flags);

void get_function_attributes(FunctionAttributes* attributes, Handle function);
void suggest_fixed_block(int* grid, int* block, Handle function, std::size_t shared_bytes,
                         int limit);
void suggest_fixed_block_with_flags(int* grid, int* block, Handle function,
                                    std::size_t shared_bytes, int limit, unsigned flags);

runtime::Work kernel_work(const KernelNode* parameters);
void get_kernel_parameters(Handle node, KernelNode* parameters);

}  // namespace pitchwise::abi::hip
