#include "abi/common/textures.hpp"

#include "abi/common/arrays.hpp"
#include "abi/common/devices.hpp"
#include "runtime/operands.hpp"

namespace pitchwise::abi {
namespace {

using base::Texture;

// A texture before its sampling is set, and what it lies in.
struct Resource {
  Texture texture;
  ElementFormat format;
  runtime::AllocationRef memory;
  /// Null for linear and pitched memory.
  std::shared_ptr<const runtime::Array> array;
};

void check_at_most(std::size_t value, int most, const char* name) {
  if (value == 0 || std::cmp_greater(value, most))
    refuse(Status::invalid_value, "the {} ({}) is not from 1 to {}", name, value, most);
}

void check_aligned(std::size_t value, int unit, const char* name) {
  if (value % static_cast<std::size_t>(unit) != 0)
    refuse(Status::invalid_value, "the {} ({:#x}) is not aligned to {} bytes", name, value, unit);
}

Texture laid_out(Address start, const std::array<std::size_t, 3>& extent, std::size_t element,
                 std::size_t pitch) {
  Texture texture{.start = start, .strides = {element, pitch, pitch * extent[1]}};
  std::ranges::transform(extent, texture.extent.begin(),
                         [](std::size_t each) { return static_cast<std::uint32_t>(each); });
  return texture;
}

Resource resource_in_array(Handle handle) {
  const auto array =
      array_for(handle, handle == 0 ? dialect().errors.null_array : Status::invalid_handle);
  return {laid_out(array->allocation->start, {array->width, array->rows(), array->slices()},
                   array->element_size, array->row_bytes()),
          element_format(array->format, array->channels), array->allocation, array};
}

Resource resource_in_memory(const ResourceDescriptor& given) {
  const ElementFormat format = element_format(given.format, given.numChannels);
  const bool is_linear = given.resType == ResourceDescriptor::linear;
  const std::size_t width = is_linear ? given.width / format.bytes() : given.width;
  const std::size_t height = is_linear ? 1 : given.height;
  const std::size_t pitch = is_linear ? 0 : given.pitchInBytes;
  // HIP aligns its rows less strictly than CUDA, and a texture may start at any of them.
  check_aligned(given.memory, static_cast<int>(dialect().memory.pitch_alignment), "address");
  check_at_most(width, is_linear ? limits::linear_texture : limits::array_2d[0],
                "width in elements");
  if (!is_linear) {
    check_at_most(height, limits::array_2d[1], "height");
    check_at_most(pitch, limits::texture_pitch, "pitch");
    check_aligned(pitch, limits::pitch_alignment, "pitch");
    if (pitch < width * format.bytes())
      refuse(Status::invalid_value, "rows of {} bytes do not fit a pitch of {}",
             width * format.bytes(), pitch);
  }
  runtime::Operands operands(backend().allocations);
  operands.bind(plan::Side::source, runtime::DeclaredMemory::device, given.memory,
                {given.memory, static_cast<std::ptrdiff_t>(pitch), 0},
                {width * format.bytes(), height, 1});
  return {laid_out(given.memory, {width, height, 1}, format.bytes(), pitch), format,
          operands[plan::Side::source], nullptr};
}

Resource resource_for(const ResourceDescriptor& given) {
  check_flags(given.flags, 0);
  if (given.resType == ResourceDescriptor::array) return resource_in_array(given.memory);
  if (given.resType == ResourceDescriptor::mipmapped_array)
    refuse(Status::not_supported, "there are no mipmapped arrays");
  if (given.resType > ResourceDescriptor::pitched)
    refuse(Status::invalid_value, "resource type {} is unknown", given.resType);
  return resource_in_memory(given);
}

// A view's formats count from 1, with 1, 2 and 4 channels of each of these in turn.
ElementFormat view_format(unsigned number) {
  constexpr std::array<unsigned, 8> channel_formats{1, 8, 2, 9, 3, 10, 16, 32};
  constexpr unsigned last_compressed = 0x22;
  const unsigned index = number - 1;
  if (index / 3 >= channel_formats.size()) {
    refuse(number <= last_compressed ? Status::not_supported : Status::invalid_value,
           "view format {:#x} is compressed or unknown", number);
  }
  return element_format(channel_formats[index / 3], 1U << (index % 3));
}

void apply_view(const ViewDescriptor& view, Resource& resource) {
  if (!resource.array) refuse(Status::invalid_value, "only an array can have a view");
  Texture& texture = resource.texture;
  if (view.format != 0) resource.format = view_format(view.format);
  const auto& [width, height, depth] = texture.extent;
  if (resource.format.bytes() != texture.strides[0] || view.width != width ||
      std::max<std::size_t>(view.height, 1) != height ||
      std::max<std::size_t>(view.depth, 1) != depth) {
    refuse(Status::invalid_value,
           "the view has {} x {} x {} elements of {} bytes, and the array {} x {} x {} of {}",
           view.width, view.height, view.depth, resource.format.bytes(), width, height, depth,
           texture.strides[0]);
  }
  const bool is_layered = (resource.array->flags & layered_array) != 0;
  const std::size_t layers = is_layered ? depth : 1;
  if (view.firstMipmapLevel != 0 || view.lastMipmapLevel != 0 || view.firstLayer > view.lastLayer ||
      view.lastLayer >= layers) {
    refuse(Status::invalid_value,
           "the view has levels {} to {} and layers {} to {}, and the array 1 level and {} layers",
           view.firstMipmapLevel, view.lastMipmapLevel, view.firstLayer, view.lastLayer, layers);
  }
  if (!is_layered) return;
  texture.start += view.firstLayer * texture.strides[2];
  texture.extent[2] = view.lastLayer - view.firstLayer + 1;
}

void apply_sampling(const TextureDescriptor& sampling, bool is_linear_memory, Resource& resource) {
  using Flag = TextureDescriptor::Flag;
  check_flags(sampling.flags, Flag::read_as_integer | Flag::normalised_coordinates | Flag::srgb |
                                  Flag::exact_trilinear);
  if ((sampling.flags & Flag::srgb) != 0)
    refuse(Status::not_supported, "textures do not convert from sRGB");
  if (sampling.filterMode > 1 || std::ranges::max(sampling.addressMode) > Texture::border) {
    refuse(Status::invalid_value,
           "filter mode {} or one of the address modes {}, {} and {} is unknown",
           sampling.filterMode, sampling.addressMode[0], sampling.addressMode[1],
           sampling.addressMode[2]);
  }
  Texture& texture = resource.texture;
  const auto& [channel, channels, is_normalised] = resource.format;
  const bool is_real = channel.kind == Format::floating;
  texture.channel_bytes = static_cast<std::uint32_t>(channel.bits / 8);
  texture.channels = channels;
  texture.content =
      channel.kind == Format::signed_integer ? Texture::signed_integer : Texture::unsigned_integer;
  if (is_real) texture.content = channel.bits == 16 ? Texture::half : Texture::single;
  const bool normalises = is_normalised || (!is_real && channel.bits < 32 &&
                                            (sampling.flags & Flag::read_as_integer) == 0);
  texture.reads_normalised = normalises ? 1 : 0;
  if (is_linear_memory) {
    texture.address_modes.fill(Texture::border);
    return;
  }
  if (sampling.filterMode != 0 && !is_real && !normalises)
    refuse(Status::invalid_filter,
           "integers of {} bits that are read as integers cannot be filtered", channel.bits);
  texture.filters_linearly = sampling.filterMode;
  texture.has_normalised_coordinates = (sampling.flags & Flag::normalised_coordinates) != 0 ? 1 : 0;
  texture.border_colour = sampling.borderColor;
  // Only normalised coordinates can repeat.
  std::ranges::transform(sampling.addressMode, texture.address_modes.begin(), [&](unsigned mode) {
    return texture.has_normalised_coordinates != 0 || mode == Texture::border
               ? static_cast<Texture::AddressMode>(mode)
               : Texture::clamp;
  });
}

Handle add_object(const Resource& resource, TextureObject object) {
  struct Kept {
    explicit Kept(const Resource& of) : bound(of.texture), memory(of.memory) {}

    base::BoundTexture bound;
    runtime::AllocationRef memory;
  };
  const auto kept = std::make_shared<Kept>(resource);
  object.bound = {kept, &kept->bound};
  object.handle = kept->bound.handle();
  return tables().textures.add_owned(std::make_shared<TextureObject>(std::move(object)));
}

std::shared_ptr<TextureObject> object_for(Handle handle, bool is_surface) {
  auto object = tables().textures.find(handle);
  if (!object || object->sampling.has_value() == is_surface)
    refuse(Status::invalid_value, "{:#x} is not a live {} object", handle,
           is_surface ? "surface" : "texture");
  return object;
}

void destroy_object(Handle handle, bool is_surface) {
  if (handle == 0) return;
  backend().busy_streams.retain_for_kernels({object_for(handle, is_surface)->bound, nullptr});
  tables().textures.remove(handle);
}

}  // namespace

void create_texture(Handle* texture, const ResourceDescriptor* resource,
                    const TextureDescriptor* sampling, const ViewDescriptor* view) {
  Handle& out = required(texture, "the output");
  const runtime::Context* context = live_context().get();
  Resource found = resource_for(required(resource, "the resource"));
  if (view != nullptr) apply_view(*view, found);
  apply_sampling(required(sampling, "the texture's descriptor"),
                 resource->resType == ResourceDescriptor::linear, found);
  out = add_object(found, {context, *resource, *sampling,
                           view != nullptr ? std::optional(*view) : std::nullopt, nullptr, 0});
}

void create_surface(Handle* surface, const ResourceDescriptor* resource) {
  Handle& out = required(surface, "the output");
  const runtime::Context* context = live_context().get();
  Resource found = resource_for(required(resource, "the resource"));
  if (!found.array)
    refuse(Status::invalid_value, "a surface needs an array, and resource type {} is none",
           resource->resType);
  found.texture.is_surface = 1;
  out = add_object(found, {context, *resource, {}, {}, nullptr, 0});
}

void destroy_texture(Handle texture) { destroy_object(texture, false); }

void destroy_surface(Handle surface) { destroy_object(surface, true); }

void get_texture_resource(ResourceDescriptor* resource, Handle texture) {
  required(resource, "the output") = object_for(texture, false)->resource;
}

void get_surface_resource(ResourceDescriptor* resource, Handle surface) {
  required(resource, "the output") = object_for(surface, true)->resource;
}

void get_sampling(TextureDescriptor* sampling, Handle texture) {
  required(sampling, "the output") =
      object_for(texture, false)->sampling.value_or(TextureDescriptor{});
}

void get_view(ViewDescriptor* view, Handle texture) {
  const std::optional<ViewDescriptor> given = object_for(texture, false)->view;
  if (!given && !dialect().arrays.always_have_views)
    refuse(Status::invalid_value, "the texture was created with no view");
  required(view, "the output") = given.value_or(ViewDescriptor{});
}

void get_linear_texture_limit(std::size_t* elements, unsigned format, unsigned channels,
                              int device) {
  device_at(device);
  element_format(format, channels);
  required(elements, "the output") = limits::linear_texture;
}

}  // namespace pitchwise::abi
