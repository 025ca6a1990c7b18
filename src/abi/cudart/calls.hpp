// The entries that only the CUDA runtime has, or has in a form of its own.
#pragma once

#include "abi/common/nodes.hpp"
#include "abi/cudart/types.hpp"

namespace pitchwise::abi::cudart {

void get_driver_version(int* version);
void init_device(int device, unsigned device_flags, unsigned flags);

void get_all_pointer_attributes(PointerAttributes* attributes, Address pointer);
/// Takes null too.
void free_array(Handle array);

/// Follows the last registration of a binary, and has nothing to do.
void end_registration(Handle binary);
void get_registered_kernel(Handle* kernel, Address stub);

void get_function_attributes(FunctionAttributes* attributes, Handle function);

Work kernel_work(const KernelNode* parameters);
Work any_work(const AnyNode* parameters);
void get_kernel_parameters(Handle node, KernelNode* parameters);

}  // namespace pitchwise::abi::cudart
