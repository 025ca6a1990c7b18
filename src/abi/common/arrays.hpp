// 1D, 2D, 3D and layered arrays.
#pragma once

#include "abi/common/call.hpp"
#include "abi/common/types.hpp"
#include "runtime/array.hpp"

namespace pitchwise::abi {

/// The formats that both vendors have.
struct Format {
  enum Kind : int { signed_integer, unsigned_integer, floating };  // hipChannelFormatKind

  unsigned number;
  int bits;
  Kind kind;
};
inline constexpr std::array<Format, 8> formats{{{1, 8, Format::unsigned_integer},
                                                {2, 16, Format::unsigned_integer},
                                                {3, 32, Format::unsigned_integer},
                                                {8, 8, Format::signed_integer},
                                                {9, 16, Format::signed_integer},
                                                {10, 32, Format::signed_integer},
                                                {16, 16, Format::floating},
                                                {32, 32, Format::floating}}};

/// Layered arrays and those for surfaces have these flags.
enum ArrayFlag : unsigned { layered_array = 1, surface_array = 2, gather_array = 8 };

/// What an element holds.
struct ElementFormat {
  Format channel;
  unsigned channels;
  /// Whether textures read its integers as fractions, whatever their own flags say.
  bool is_normalised = false;

  [[nodiscard]] std::size_t bytes() const {
    return channels * static_cast<std::size_t>(channel.bits / 8);
  }
};
/// From the vendor's number. Throws Error for a format that is unknown or not supported.
ElementFormat element_format(unsigned number, unsigned channels);

/// In the current context. It has no handle yet.
std::shared_ptr<runtime::Array> make_array(const Array3dDescriptor& descriptor);

/// The 1D and 2D form of a vendor's call for 3D arrays.
template <auto Create3d>
void create_array(Handle* array, const ArrayDescriptor* descriptor) {
  const auto& [width, height, format, channels] = required(descriptor, "the descriptor");
  const Array3dDescriptor whole{width, height, 0, format, channels, 0};
  Create3d(array, &whole);
}

std::shared_ptr<runtime::Array> array_for(Handle handle,
                                          Status if_unknown = Status::invalid_handle);

void destroy_array(Handle array);
void get_array_descriptor(ArrayDescriptor* descriptor, Handle array);
void get_array_3d_descriptor(Array3dDescriptor* descriptor, Handle array);

}  // namespace pitchwise::abi
