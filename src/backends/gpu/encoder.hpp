// Writing the table that kernels/table.hpp describes.
#pragma once

#include <string_view>

#include "backends/gpu/kernels/table.hpp"
#include "base/scratch.hpp"
#include "plan/region.hpp"

namespace pitchwise::gpu {

/// Who moves an entry. Entries for blocks are cut into pieces, so all get about as many bytes.
enum class SizeClass : std::uint8_t { blocks, warp, thread };

/// How the kernel moves a region.
struct Method {
  Move move;
  U32 unit;
  SizeClass size_class;
  std::size_t items;
  /// For tiles: the axis along which the source is contiguous.
  std::size_t turned_axis = 0;
};

/// Regions are folded and not empty. The result holds for any shift by multiples of 16.
Method method_for(const plan::RegionRef& region);

class Encoder {
 public:
  void add_copy(const plan::RegionRef& region);
  /// The region's width is a multiple of the element's size, and its sources mean nothing.
  void add_fill(const plan::RegionRef& region, std::string_view element);

  [[nodiscard]] bool empty() const { return words() == 0; }
  [[nodiscard]] std::size_t words() const;
  /// With no table and no shifts. Throws Error if the kernel's counters would overflow.
  [[nodiscard]] Header header() const;
  void write_to(U64* table) const;

 private:
  using Words = base::ScratchVector<U64>;

  void add(const plan::RegionRef& region, const Method& method);
  U32 add_shape(const plan::RegionRef& region, const Method& method, const Form& form);

  std::array<Words, 3> entries_;  // by SizeClass
  Words first_pieces_;
  Words records_;
  std::size_t pieces_ = 0;
  std::size_t last_shape_ = 0;
};

}  // namespace pitchwise::gpu
