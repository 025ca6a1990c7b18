// What the library must do, as plain byte loops that share no code with it.
#pragma once

#include <pitchwise/pitchwise.hpp>

#include "support/arena.hpp"

namespace pitchwise::testing {

/// The address of each byte of a view, in index order.
std::vector<const std::byte*> bytes_of(const View& view);

/// Reads all sources, and then writes the arena's expected bytes. Call it before the real copy.
void expect_copies(std::span<const Copy> copies, Arena& destination);
inline void expect_copy(const Copy& ends, Arena& destination) {
  expect_copies({&ends, 1}, destination);
}

/// Whether the destinations hold some byte twice.
bool writes_twice(std::span<const Copy> copies);

/// A strided array that has no address yet.
struct Layout {
  std::size_t element;
  std::vector<std::size_t> shape;
  std::vector<std::ptrdiff_t> strides;

  /// From its lowest byte to its highest.
  [[nodiscard]] std::size_t span() const;
  [[nodiscard]] View at(std::byte* lowest) const;
  [[nodiscard]] View placed(Arena& arena, Random& random) const {
    return at(arena.place(span(), random));
  }
};

/// Up to `most_rank` axes of about `most_elements` elements in all.
std::vector<std::size_t> random_shape(Random& random, std::size_t most_rank,
                                      std::size_t most_elements);

/// Its elements are distinct; axes may be padded, stepped, permuted and reversed.
Layout random_layout(Random& random, std::size_t element, const std::vector<std::size_t>& shape);

/// Any small strides at all, so elements may coincide.
Layout wild_layout(Random& random, std::size_t element, const std::vector<std::size_t>& shape,
                   std::size_t largest_stride);

std::string describe(const Copy& ends);

}  // namespace pitchwise::testing
