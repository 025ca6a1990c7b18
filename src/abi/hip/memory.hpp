// HIP's own ways to allocate, and to ask about, memory and arrays.
#pragma once

#include "abi/common/call.hpp"
#include "abi/hip/types.hpp"

namespace pitchwise::abi::hip {

void allocate_with_flags(Address* pointer, std::size_t size, unsigned flags);
void allocate_2d(Address* pointer, std::size_t* pitch, std::size_t width, std::size_t height);
void allocate_3d(hipPitchedPtr* pitched, hipExtent extent);
void get_all_pointer_attributes(PointerAttributes* attributes, Address pointer);
void get_allocation_size(Address pointer, std::size_t* size);

ChannelFormat make_channel_format(int x, int y, int z, int w, int kind);
void create_array_3d(Handle* array, const Array3dDescriptor* descriptor);
void allocate_array(Handle* array, const ChannelFormat* format, std::size_t width,
                    std::size_t height, unsigned flags);
void allocate_array_3d(Handle* array, const ChannelFormat* format, hipExtent extent,
                       unsigned flags);
/// Outputs may be null.
void get_array_info(ChannelFormat* format, hipExtent* extent, unsigned* flags, Handle array);
void get_channel_format(ChannelFormat* format, Handle array);

}  // namespace pitchwise::abi::hip
