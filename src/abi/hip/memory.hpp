// HIP's own ways to allocate, and to ask about, memory and arrays.
#pragma once

#include "abi/common/call.hpp"
#include "abi/hip/types.hpp"

namespace pitchwise::abi::hip {

void allocate_with_flags(Address* pointer, std::size_t size, unsigned flags);
void get_all_pointer_attributes(PointerAttributes* attributes, Address pointer);
void get_allocation_size(Address pointer, std::size_t* size);
void create_array_3d(Handle* array, const Array3dDescriptor* descriptor);

}  // namespace pitchwise::abi::hip
