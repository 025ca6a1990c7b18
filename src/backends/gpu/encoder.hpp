// Writing the table that kernels/table.hpp describes.
#pragma once

#include <string_view>

#include "backends/gpu/kernels/table.hpp"
#include "base/scratch.hpp"
#include "plan/region_list.hpp"

namespace pitchwise::gpu {

/// How the kernel moves a region.
struct Method {
  Move move;
  U32 unit;
  SizeClass size_class;
  std::size_t items;
  /// For tiles: the axis along which the source is contiguous.
  std::size_t turned_axis = 0;
};

/// Within an entry the kernel counts in 32 bits, so larger regions become several entries.
inline constexpr std::size_t most_entry_bytes = std::size_t{1} << 28;

/// Regions are folded and not empty. The result holds for any shift by multiples of 16, and by
/// numbers that have no lower bit than `shift_bits`.
Method method_for(const plan::RegionRef& region, std::size_t shift_bits = 0);

Divisor divisor_of(std::size_t value);

/// The header's ends for so many entries of each SizeClass. Throws Error if the kernel's counters
/// would overflow.
Header header_for(const std::array<std::size_t, size_classes>& entries, std::size_t pieces);

class Encoder {
 public:
  /// Spares the lists of entries from growing up to so many.
  explicit Encoder(std::size_t expected = 1) : expected_(expected) {}

  /// For a region of at most most_entry_bytes.
  void add(const plan::RegionRef& region, const Method& method);
  void add_copy(const plan::RegionRef& region);
  /// In place of all other entries: contiguous regions that are encoded only by write_to(), so they
  /// must outlive that. `widest` is the method of one as large as any and as badly aligned, and has
  /// at most piece_items.
  void refer_to(std::span<const plan::RegionList::Head> spans, plan::Shift shift,
                const Method& widest);
  /// The region's width is a multiple of the element's size, and its sources mean nothing.
  void add_fill(const plan::RegionRef& region, std::string_view element);

  [[nodiscard]] bool empty() const { return words() == 0; }
  /// Whether the kernels for spans can run it.
  [[nodiscard]] bool has_only_spans() const { return records_.empty(); }
  [[nodiscard]] std::size_t words() const;
  /// With no table and no shifts. Throws Error if the kernel's counters would overflow.
  [[nodiscard]] Header header() const;
  void write_to(U64* table) const;

 private:
  using Words = base::ScratchVector<U64>;

  U32 add_shape(const plan::RegionRef& region, const Method& method, const Form& form);

  std::size_t expected_;
  std::array<base::ScratchVector<std::array<U64, entry_words>>, size_classes> entries_;
  Words first_pieces_;
  Words records_;
  std::size_t pieces_ = 0;
  std::size_t last_shape_ = 0;

  std::span<const plan::RegionList::Head> spans_;
  plan::Shift span_shift_;
  SizeClass span_class_ = for_threads;
};

}  // namespace pitchwise::gpu
