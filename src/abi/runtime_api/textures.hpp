// Texture and surface objects, by the runtimes' descriptors.
#pragma once

#include "abi/common/call.hpp"
#include "abi/runtime_api/types.hpp"

namespace pitchwise::abi::runtime_api {

void create_channel_texture(Handle* texture, const ChannelResource* resource,
                            const Sampling* sampling, const ViewDescriptor* view);
void create_cuda_texture(Handle* texture, const ChannelResource* resource,
                         const CudaSampling* sampling, const ViewDescriptor* view);
void create_channel_surface(Handle* surface, const ChannelResource* resource);

void get_texture_channel_resource(ChannelResource* resource, Handle texture);
void get_surface_channel_resource(ChannelResource* resource, Handle surface);
void get_channel_sampling(Sampling* sampling, Handle texture);
void get_cuda_sampling(CudaSampling* sampling, Handle texture);
void get_linear_channel_limit(std::size_t* elements, const ChannelFormat* format, int device);

}  // namespace pitchwise::abi::runtime_api
