#include "abi/runtime_api/memory.hpp"

#include "abi/common/arrays.hpp"
#include "abi/common/memory.hpp"

namespace pitchwise::abi::runtime_api {

ChannelFormat channel_format_of(unsigned number, unsigned channels) {
  const auto* const format = std::ranges::find(formats, number, &Format::number);
  if (format == formats.end())
    refuse(Status::invalid_value, "format {:#x} has no channel description", number);
  const auto bits = [&](unsigned channel) { return channel < channels ? format->bits : 0; };
  return {bits(0), bits(1), bits(2), bits(3), format->kind};
}

std::pair<unsigned, unsigned> driver_format_of(const ChannelFormat& channels) {
  const std::array bits{channels.x, channels.y, channels.z, channels.w};
  const auto* const unlike =
      std::ranges::find_if(bits, [&](int each) { return each != channels.x; });
  const auto* const format = std::ranges::find_if(formats, [&](const Format& candidate) {
    return candidate.bits == channels.x && candidate.kind == channels.f;
  });
  if (format == formats.end() ||
      std::any_of(unlike, bits.end(), [](int each) { return each != 0; })) {
    refuse(Status::invalid_value, "no format has channels of {}, {}, {} and {} bits, of kind {}",
           channels.x, channels.y, channels.z, channels.w, channels.f);
  }
  return {format->number, static_cast<unsigned>(unlike - bits.begin())};
}

void allocate_2d(Address* pointer, std::size_t* pitch, std::size_t width, std::size_t height) {
  required(pointer, "the output");
  *pointer = allocate_rows(required(pitch, "pitch"), width, height);
}

void allocate_3d(hipPitchedPtr* pitched, hipExtent extent) {
  required(pitched, "the output");
  std::size_t pitch = 0;
  const Address start =
      allocate_rows(pitch, extent.width, base::Checked(extent.height) * extent.depth);
  *pitched = {reinterpret_cast<void*>(start), pitch, extent.width, extent.height};
}

ChannelFormat make_channel_format(int x, int y, int z, int w, int kind) {
  return {x, y, z, w, kind};
}

Handle publish(const std::shared_ptr<runtime::Array>& array, bool driver_style) {
  if (dialect().arrays.are_public) {
    array->public_struct = std::make_shared<PublicArray>(
        PublicArray{.data = array->allocation->backing.get(),
                    .desc = channel_format_of(array->format, array->channels),
                    .type = array->flags,
                    .width = static_cast<unsigned>(array->width),
                    .height = static_cast<unsigned>(array->height),
                    .depth = static_cast<unsigned>(array->depth),
                    .Format = array->format,
                    .NumChannels = array->channels,
                    .isDrv = driver_style,
                    .textureType = 0});
    array->handle = plan::address_of(array->public_struct.get());
  }
  return runtime::arrays(runtime::Api::vendor).add_owned(array);
}

void allocate_array(Handle* array, const ChannelFormat* format, std::size_t width,
                    std::size_t height, unsigned flags) {
  allocate_array_3d(array, format, {width, height, 0}, flags);
}

void allocate_array_3d(Handle* array, const ChannelFormat* format, hipExtent extent,
                       unsigned flags) {
  required(array, "the output");
  const auto [number, channels] = driver_format_of(required(format, "the format"));
  *array = publish(make_array({extent.width, extent.height, extent.depth, number, channels, flags}),
                   false);
}

void get_array_info(ChannelFormat* format, hipExtent* extent, unsigned* flags, Handle array) {
  const auto found = array_for(array);
  if (format != nullptr) *format = channel_format_of(found->format, found->channels);
  if (extent != nullptr) *extent = {found->width, found->height, found->depth};
  if (flags != nullptr) *flags = found->flags;
}

void get_channel_format(ChannelFormat* format, Handle array) {
  get_array_info(&required(format, "the output"), nullptr, nullptr, array);
}

}  // namespace pitchwise::abi::runtime_api
