// HIP's own copies and memsets, and their graph nodes.
#pragma once

#include "abi/hip/kernels.hpp"
#include "abi/runtime_api/transfers.hpp"

namespace pitchwise::abi::hip {

/// A hip_Memcpy2D and a HIP_MEMCPY3D, as the caller's version of ROCm defines them.
MaybeCopy driver_copy_2d(const void* descriptor);
MaybeCopy driver_copy_3d(const void* descriptor);

void copy_with_stream(Address dst, Address src, std::size_t size, hipMemcpyKind kind,
                      Handle stream);
Work driver_copy_work(const void* descriptor);
Work memset_work(const MemsetNode* parameters);
Work any_work(const AnyNode* parameters);
void get_driver_copy_parameters(Handle node, void* descriptor);
void get_memset_parameters(Handle node, MemsetNode* parameters);
void instantiate_with_parameters(Handle* executable, Handle graph,
                                 InstantiateParameters* parameters);

}  // namespace pitchwise::abi::hip
