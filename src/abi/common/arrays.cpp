#include "abi/common/arrays.hpp"

#include "abi/common/devices.hpp"
#include "abi/common/memory.hpp"
#include "runtime/memory.hpp"

namespace pitchwise::abi {
namespace {

// CUDA's normalised formats count their channels themselves: 1, 2 and 4 of 8 bits, then of 16;
// first unsigned, then signed.
constexpr unsigned first_normalised = 0xc0;
constexpr unsigned last_normalised = 0xcb;

void check_shape(const Array3dDescriptor& descriptor) {
  const auto& [width, height, depth, format, channels, flags] = descriptor;
  check_flags(flags, dialect().arrays.flags);
  if ((flags & ~(layered_array | surface_array | gather_array)) != 0) {
    refuse(Status::not_supported, "flags ({:#x}) asks for a cubemap, sparse or graphics array",
           flags);
  }

  std::array most{limits::array_1d, 0, 0};
  if ((flags & layered_array) != 0) {
    most = {limits::array_layered, limits::array_layered, limits::array_layers};
  } else if (height != 0) {
    most = depth != 0 ? std::array{limits::array_3d, limits::array_3d, limits::array_3d}
                      : std::array{limits::array_2d[0], limits::array_2d[1], 0};
  }
  if (std::cmp_greater(width, most[0]) || std::cmp_greater(height, most[1]) ||
      std::cmp_greater(depth, most[2])) {
    refuse(Status::invalid_value,
           "{} x {} x {} elements are past this kind of array's {} x {} x {}", width, height, depth,
           most[0], most[1], most[2]);
  }
  if (((flags & layered_array) != 0 && depth == 0) ||
      ((flags & gather_array) != 0 && (height == 0 || depth != 0))) {
    refuse(Status::invalid_value, "flags ({:#x}) does not suit {} x {} x {} elements", flags, width,
           height, depth);
  }
}

}  // namespace

ElementFormat element_format(unsigned number, unsigned channels) {
  if (channels != 1 && channels != 2 && channels != 4) {
    refuse(Status::invalid_value, "an element has 1, 2 or 4 channels, not {}", channels);
  }
  const auto* const format = std::ranges::find(formats, number, &Format::number);
  if (format != formats.end()) return {*format, channels};
  const bool has_special = dialect().arrays.have_special_formats;
  if (has_special && number >= first_normalised && number <= last_normalised) {
    const unsigned index = number - first_normalised;
    const Format::Kind kind = index < 6 ? Format::unsigned_integer : Format::signed_integer;
    if (channels == 1U << (index % 3))
      return {{number, 8 << (index / 3 % 2), kind}, channels, true};
  }
  if (has_special && ((number >= 0x50 && number <= 0x5e) || (number >= 0x91 && number <= 0xb5))) {
    refuse(Status::not_supported, "format {:#x} is packed, planar or compressed", number);
  }
  refuse(Status::invalid_value, "format {:#x} with {} channels is unknown", number, channels);
}

std::shared_ptr<runtime::Array> make_array(const Array3dDescriptor& descriptor) {
  const auto& context = live_context();
  const std::size_t element_size =
      element_format(descriptor.Format, descriptor.NumChannels).bytes();
  check_shape(descriptor);
  runtime::check_unsafe_call();
  return runtime::make_array({.element_size = element_size,
                              .width = descriptor.Width,
                              .height = descriptor.Height,
                              .depth = descriptor.Depth,
                              .format = descriptor.Format,
                              .channels = descriptor.NumChannels,
                              .flags = descriptor.Flags},
                             context->device, context.get());
}

std::shared_ptr<runtime::Array> array_for(Handle handle, Status if_unknown) {
  return look_up(runtime::arrays(runtime::Api::vendor), handle, "array", if_unknown);
}

void destroy_array(Handle array) {
  const Status if_null = dialect().errors.null_array;
  const auto found = array_for(array, array == 0 ? if_null : Status::context_destroyed);
  wait_and_free(found->allocation);
  runtime::arrays(runtime::Api::vendor).remove(array);
}

void get_array_descriptor(ArrayDescriptor* descriptor, Handle array) {
  const auto found = array_for(array);
  required(descriptor, "the output") = {found->width, found->height, found->format,
                                        found->channels};
}

void get_array_3d_descriptor(Array3dDescriptor* descriptor, Handle array) {
  const auto found = array_for(array);
  required(descriptor, "the output") = {found->width,  found->height,   found->depth,
                                        found->format, found->channels, found->flags};
}

}  // namespace pitchwise::abi
