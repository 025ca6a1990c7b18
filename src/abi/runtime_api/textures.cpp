#include "abi/runtime_api/textures.hpp"

#include <tuple>

#include "abi/common/textures.hpp"
#include "abi/runtime_api/memory.hpp"

namespace pitchwise::abi::runtime_api {
namespace {

using SamplingFlag = TextureDescriptor::Flag;

bool has_format(unsigned resource_type) {
  return resource_type == ResourceDescriptor::linear ||
         resource_type == ResourceDescriptor::pitched;
}

ResourceDescriptor for_driver(const ChannelResource& given) {
  ResourceDescriptor made{given.resType, given.memory,       0,  0, given.width,
                          given.height,  given.pitchInBytes, {}, 0};
  if (has_format(given.resType))
    std::tie(made.format, made.numChannels) = driver_format_of(given.desc);
  return made;
}

ChannelResource for_runtime(const ResourceDescriptor& given) {
  return {given.resType,
          given.memory,
          has_format(given.resType) ? channel_format_of(given.format, given.numChannels)
                                    : ChannelFormat{},
          given.width,
          given.height,
          given.pitchInBytes};
}

TextureDescriptor for_driver(const CudaSampling& sampling) {
  const Sampling& given = sampling.common;
  if (given.readMode > 1) refuse(Status::invalid_value, "read mode {} is unknown", given.readMode);
  const auto flag = [](bool is_set, SamplingFlag bit) { return is_set ? bit : 0U; };
  const unsigned flags =
      flag(given.readMode == 0, SamplingFlag::read_as_integer) |
      flag(given.normalizedCoords != 0, SamplingFlag::normalised_coordinates) |
      flag(given.sRGB != 0, SamplingFlag::srgb) |
      flag(sampling.disableTrilinearOptimization != 0, SamplingFlag::exact_trilinear) |
      flag(sampling.seamlessCubemap != 0, SamplingFlag::seamless_cubemap);
  return {given.addressMode,
          given.filterMode,
          flags,
          given.maxAnisotropy,
          given.mipmapFilterMode,
          given.mipmapLevelBias,
          given.minMipmapLevelClamp,
          given.maxMipmapLevelClamp,
          given.borderColor,
          {}};
}

CudaSampling sampling_of(Handle texture) {
  TextureDescriptor given{};
  get_sampling(&given, texture);
  const auto has = [&](SamplingFlag bit) { return (given.flags & bit) != 0 ? 1 : 0; };
  return {{given.addressMode, given.filterMode, has(SamplingFlag::read_as_integer) != 0 ? 0U : 1U,
           has(SamplingFlag::srgb), given.borderColor, has(SamplingFlag::normalised_coordinates),
           given.maxAnisotropy, given.mipmapFilterMode, given.mipmapLevelBias,
           given.minMipmapLevelClamp, given.maxMipmapLevelClamp},
          has(SamplingFlag::exact_trilinear),
          has(SamplingFlag::seamless_cubemap)};
}

}  // namespace

void create_channel_texture(Handle* texture, const ChannelResource* resource,
                            const Sampling* sampling, const ViewDescriptor* view) {
  const CudaSampling longer{required(sampling, "the texture's descriptor"), 0, 0};
  create_cuda_texture(texture, resource, &longer, view);
}

void create_cuda_texture(Handle* texture, const ChannelResource* resource,
                         const CudaSampling* sampling, const ViewDescriptor* view) {
  const ResourceDescriptor memory = for_driver(required(resource, "the resource"));
  const TextureDescriptor descriptor = for_driver(required(sampling, "the texture's descriptor"));
  create_texture(texture, &memory, &descriptor, view);
}

void create_channel_surface(Handle* surface, const ChannelResource* resource) {
  const ResourceDescriptor memory = for_driver(required(resource, "the resource"));
  create_surface(surface, &memory);
}

void get_texture_channel_resource(ChannelResource* resource, Handle texture) {
  ResourceDescriptor given{};
  get_texture_resource(&given, texture);
  required(resource, "the output") = for_runtime(given);
}

void get_surface_channel_resource(ChannelResource* resource, Handle surface) {
  ResourceDescriptor given{};
  get_surface_resource(&given, surface);
  required(resource, "the output") = for_runtime(given);
}

void get_channel_sampling(Sampling* sampling, Handle texture) {
  required(sampling, "the output") = sampling_of(texture).common;
}

void get_cuda_sampling(CudaSampling* sampling, Handle texture) {
  required(sampling, "the output") = sampling_of(texture);
}

void get_linear_channel_limit(std::size_t* elements, const ChannelFormat* format, int device) {
  const auto [number, channels] = driver_format_of(required(format, "the format"));
  get_linear_texture_limit(elements, number, channels, device);
}

}  // namespace pitchwise::abi::runtime_api
