// Pitched allocations, and arrays by their channels.
#pragma once

#include "abi/common/call.hpp"
#include "abi/runtime_api/types.hpp"

namespace pitchwise::abi::runtime_api {

void allocate_2d(Address* pointer, std::size_t* pitch, std::size_t width, std::size_t height);
void allocate_3d(hipPitchedPtr* pitched, hipExtent extent);

ChannelFormat make_channel_format(int x, int y, int z, int w, int kind);
/// To and from the driver's format and count of channels. They throw Error if the other has none
/// such.
ChannelFormat channel_format_of(unsigned number, unsigned channels);
std::pair<unsigned, unsigned> driver_format_of(const ChannelFormat& channels);

void allocate_array(Handle* array, const ChannelFormat* format, std::size_t width,
                    std::size_t height, unsigned flags);
void allocate_array_3d(Handle* array, const ChannelFormat* format, hipExtent extent,
                       unsigned flags);
/// Outputs may be null.
void get_array_info(ChannelFormat* format, hipExtent* extent, unsigned* flags, Handle array);
void get_channel_format(ChannelFormat* format, Handle array);

/// Gives an array its handle, which is a PublicArray's address in the dialects that have those.
Handle publish(const std::shared_ptr<runtime::Array>& array, bool driver_style);

}  // namespace pitchwise::abi::runtime_api
