// Kernels that gather and scatter rows by their numbers.
#if defined(PITCHWISE_INDEXED_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PITCHWISE_INDEXED_INL
#undef PITCHWISE_INDEXED_INL
#else
#define PITCHWISE_INDEXED_INL
#endif

#include "cpu/simd/rows-inl.hpp"
#include "cpu/simd/spans-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pitchwise::cpu::HWY_NAMESPACE {

/// The address of each row, on the sides that have an index and on those that do not.
template <bool Gathers, bool Scatters>
class IndexedPlaces {
 public:
  IndexedPlaces(const IndexedRows& rows, const Cells& cells)
      : rows_(rows), src_pitch_(cells.src_pitch), dst_pitch_(cells.dst_pitch) {}

  HWY_INLINE Stripe operator[](std::size_t position) const {
    return {row_at(rows_.start.src, Gathers ? rows_.from[position] : position, src_pitch_),
            row_at(rows_.start.dst, Scatters ? rows_.to[position] : position, dst_pitch_)};
  }

 private:
  // Copies, since stores of bytes could otherwise change them for all the compiler knows.
  IndexedRows rows_;
  std::ptrdiff_t src_pitch_;
  std::ptrdiff_t dst_pitch_;
};

/// Rows as move_row() takes them or, with Bytes of 0, of any width.
template <std::size_t Bytes, bool Exact, class Places>
HWY_INLINE void move_indexed(const Places places, std::size_t count, std::size_t width,
                             CacheMode mode) {
  const auto move = [&](std::size_t position) HWY_ATTR {
    const Stripe row = places[position];
    if constexpr (Bytes == 0) {
      move_span({row.src, row.dst, width});
    } else {
      move_row<Bytes, Exact>(row.dst, row.src, width);
    }
  };
  constexpr std::size_t lead = Bytes == 0 ? 8 : 32;
  std::size_t position = 0;
  for (; mode != CacheMode::near && position + lead < count; ++position) {
    const Stripe coming = places[position + lead];
    prefetch(coming.src, 0);
    prefetch(coming.dst, 0);
    if constexpr (Bytes == 0 || Bytes >= 16) {
      for (std::size_t at = std::min(width, burst_bytes) - 1; at < width; at -= line_bytes) {
        prefetch(coming.src + at, 0);
        prefetch(coming.dst + at, 0);
      }
    }
    move(position);
  }
#pragma GCC unroll 4
  for (; position < count; ++position) move(position);
}

/// Long rows go side by side, as the stripes of a large copy do.
template <class Places>
HWY_INLINE void stream_indexed(const Places places, std::size_t count, std::size_t width) {
  std::size_t position = 0;
  for (; position + stripe_count <= count; position += stripe_count) {
    std::array<Span, stripe_count> spans;
    std::array<plan::Address, stripe_count> next;
    for (std::size_t i = 0; i < stripe_count; ++i) {
      const Stripe row = places[position + i];
      const Stripe coming = places[std::min(position + i + stripe_count, count - 1)];
      spans[i] = {row.src, row.dst, width};
      next[i] = plan::address_of(coming.src);
      prefetch(coming.src, 0);
      prefetch_partial_lines(coming.dst, 0, width);
    }
    stream_together(spans, next);
  }
  for (; position < count; ++position) move_long(places[position].dst, places[position].src, width);
}

template <std::size_t Bytes, bool Exact>
void indexed_rows(const IndexedRows& rows, const Cells& cells, CacheMode mode) {
  const auto run = [&]<bool Gathers, bool Scatters>() HWY_ATTR {
    const IndexedPlaces<Gathers, Scatters> places(rows, cells);
    if constexpr (Bytes == 0) {
      if (mode == CacheMode::streaming && cells.width >= burst_bytes / 2) {
        return stream_indexed(places, rows.count, cells.width);
      }
    }
    move_indexed<Bytes, Exact>(places, rows.count, cells.width, mode);
  };
  if (rows.to.index == nullptr) return run.template operator()<true, false>();
  rows.from.index == nullptr ? run.template operator()<false, true>()
                             : run.template operator()<true, true>();
}

template <std::size_t Bytes = 1>
constexpr IndexedKernel indexed_kernel(std::size_t width) {
  if constexpr (Bytes == widest_narrow_row) {
    return indexed_rows<0, false>;
  } else {
    if (width == Bytes) return indexed_rows<Bytes, true>;
    if constexpr (Bytes > 1) {
      if (width < 2 * Bytes) return indexed_rows<Bytes, false>;
    }
    return indexed_kernel<2 * Bytes>(width);
  }
}

}  // namespace pitchwise::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
