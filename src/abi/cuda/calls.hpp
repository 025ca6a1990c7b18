// The entries that only CUDA has, or has in a form of its own.
#pragma once

#include "abi/common/descriptors.hpp"
#include "abi/common/export.hpp"
#include "abi/common/nodes.hpp"
#include "abi/cuda/types.hpp"

namespace pitchwise::abi::cuda {

using vendor::cuda::CUDA_MEMCPY2D;
using vendor::cuda::CUDA_MEMCPY3D;

/// Refuses, and says why the program cannot run.
Status get_export_table(const void** table);
/// The newest form of `name` that `version` has. `status` may be null.
void find_address(std::span<const Symbol> symbols, const char* name, void** address, int version,
                  std::uint64_t flags, int* status);
void get_properties(Properties* properties, int device);

void create_context(Handle* context, unsigned flags, int device);
void create_context_v3(Handle* context, const void* affinities, int count, unsigned flags,
                       int device);
void create_context_v4(Handle* context, const ContextParameters* parameters, unsigned flags,
                       int device);
void destroy_context(Handle context);
/// Count the users of the current context, of which its maker is the first. The last destroys it.
void attach_context(Handle* context, unsigned flags);
void detach_context(Handle context);
void get_api_version(Handle context, unsigned* version);
void get_stream_contexts(Handle stream, Handle* context, Handle* green_context);
void launch_host_function_v2(Handle stream, void (*function)(void*), void* data, unsigned mode);

/// The shape would matter only to cuLaunch and cuLaunchGrid, which are refused. PyCUDA sets it
/// before each cuLaunchKernel.
void check_block_shape(Handle function, int x, int y, int z);

void create_array_3d(Handle* array, const Array3dDescriptor* descriptor);

MaybeCopy copy_2d(const CUDA_MEMCPY2D* descriptor);
MaybeCopy copy_3d(const CUDA_MEMCPY3D* descriptor);
void copy_peer(Address dst, Handle dst_context, Address src, Handle src_context, std::size_t size,
               Handle stream);
/// CUDA_MEMCPY3D_PEER has contexts in the reserved members.
void copy_3d_peer(const CUDA_MEMCPY3D* descriptor, Handle stream);

/// CUDA 13's batches, which lack the failing index.
void copy_batch_v2(const Address* dsts, const Address* srcs, const std::size_t* sizes,
                   std::size_t count, const CopyAttributes* attributes,
                   const std::size_t* attribute_starts, std::size_t attribute_count, Handle stream);
void copy_3d_batch_v2(std::size_t count, const void* entries, unsigned long long flags,
                      Handle stream);
void copy_with_attributes(Address dst, Address src, std::size_t size,
                          const CopyAttributes* attributes, Handle stream);
void copy_3d_with_attributes(const void* entry, unsigned long long flags, Handle stream);

Work copy_3d_work(const CUDA_MEMCPY3D* descriptor);
Work old_kernel_work(const OldKernelNode* parameters);
Work kernel_work(const KernelNode* parameters);
Work any_work(const AnyNode* parameters);
void get_old_kernel_parameters(Handle node, OldKernelNode* parameters);
void get_kernel_parameters(Handle node, KernelNode* parameters);
void get_copy_parameters(Handle node, CUDA_MEMCPY3D* descriptor);
void instantiate_with_parameters(Handle* executable, Handle graph,
                                 InstantiateParameters* parameters);
void update_executable_v2(Handle executable, Handle graph, UpdateResult* result);

}  // namespace pitchwise::abi::cuda
