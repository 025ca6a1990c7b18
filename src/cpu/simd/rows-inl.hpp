// Kernels for rows at any pitch, specialised on their width.
#if defined(PITCHWISE_ROWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PITCHWISE_ROWS_INL
#undef PITCHWISE_ROWS_INL
#else
#define PITCHWISE_ROWS_INL
#endif

#include "cpu/simd/moves-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pitchwise::cpu::HWY_NAMESPACE {

/// The address of a row. Kernels form none outside their operands.
template <class T>
HWY_INLINE T* row_at(T* first, std::size_t row, std::ptrdiff_t pitch) {
  return first + (static_cast<std::ptrdiff_t>(row) * pitch);
}

template <std::size_t Lanes>
HWY_INLINE std::array<Lane, Lanes> load_lanes(const Lane* lanes) {
  std::array<Lane, Lanes> copy;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < Lanes; ++i) copy[i] = lanes[i];
  return copy;
}

/// Rows of exactly Bytes, or else of up to twice as many.
template <std::size_t Bytes, bool Exact, std::size_t Lanes>
void narrow_rows(const Lane* starts, std::size_t count, const Cells& cells) {
  // Locals, since stores of bytes could otherwise change `cells` for all the compiler knows.
  const auto lanes = load_lanes<Lanes>(starts);
  const std::size_t width = cells.width;
  const std::ptrdiff_t src_pitch = cells.src_pitch;
  const std::ptrdiff_t dst_pitch = cells.dst_pitch;
  constexpr std::size_t unroll = Lanes == 1 || Bytes <= 4 ? 4 : 1;

  std::ptrdiff_t from = 0;
  std::ptrdiff_t to = 0;
  const auto move = [&](const Lane& lane, std::size_t row) HWY_ATTR {
    Byte* dst = row_at(lane.dst + to, row, dst_pitch);
    const Byte* src = row_at(lane.src + from, row, src_pitch);
    Exact ? move_exactly<Bytes>(dst, src) : move_both_ends<Bytes>(dst, src, width);
  };
  for (; count >= unroll; count -= unroll) {
#pragma GCC unroll 4
    for (const Lane& lane : lanes) {
#pragma GCC unroll 4
      for (std::size_t row = 0; row < unroll; ++row) move(lane, row);
    }
    from += src_pitch * std::ptrdiff_t{unroll};
    to += dst_pitch * std::ptrdiff_t{unroll};
  }
  for (std::size_t row = 0; row < count; ++row) {
#pragma GCC unroll 4
    for (const Lane& lane : lanes) move(lane, row);
  }
}

inline void near_wide_rows(const Lane* lanes, std::size_t count, const Cells& cells) {
  const Lane lane = *lanes;
  const std::size_t width = cells.width;
  const std::ptrdiff_t src_pitch = cells.src_pitch;
  const std::ptrdiff_t dst_pitch = cells.dst_pitch;
  for (std::size_t row = 0; row < count; ++row) {
    move_long(row_at(lane.dst, row, dst_pitch), row_at(lane.src, row, src_pitch), width);
  }
}

/// Prefetches run about this far ahead of each lane's loads.
inline constexpr std::size_t prefetch_bytes = 512;

/// Rows to look ahead; none for a row so long that the bytes wanted next are its own.
HWY_INLINE std::ptrdiff_t rows_ahead(std::size_t width) {
  return width > 8 * prefetch_bytes ? 0
                                    : static_cast<std::ptrdiff_t>(1 + (prefetch_bytes / width));
}

template <bool Streaming>
void far_wide_rows(const Lane* starts, std::size_t count, const Cells& cells) {
  const auto lanes = load_lanes<lane_count>(starts);
  const std::size_t width = cells.width;
  const std::ptrdiff_t src_pitch = cells.src_pitch;
  const std::ptrdiff_t dst_pitch = cells.dst_pitch;
  const std::ptrdiff_t lead = rows_ahead(width);
  const std::ptrdiff_t ahead = lead == 0 ? std::ptrdiff_t{prefetch_bytes} : lead * src_pitch;
  for (std::size_t row = 0; row < count; ++row) {
    std::array<Run, lane_count> runs;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < lane_count; ++i) {
      runs[i] = {row_at(lanes[i].src, row, src_pitch), row_at(lanes[i].dst, row, dst_pitch), width,
                 ahead};
    }
    move_together<Streaming>(runs);
  }
}

inline void streaming_lines(const Lane* starts, std::size_t count, const Cells& cells) {
  const auto lanes = load_lanes<lane_count>(starts);
  const auto width = static_cast<std::ptrdiff_t>(cells.width);
  const std::ptrdiff_t src_pitch = cells.src_pitch;
  const std::ptrdiff_t dst_pitch = cells.dst_pitch;
  const std::ptrdiff_t lead = rows_ahead(cells.width);
  const std::ptrdiff_t ahead = lead == 0 ? std::ptrdiff_t{prefetch_bytes} : lead * src_pitch;
  for (std::ptrdiff_t from = 0, to = 0; count > 0; --count, from += src_pitch, to += dst_pitch) {
    for (std::ptrdiff_t at = 0; at < width; at += std::ptrdiff_t{line_bytes}) {
#pragma GCC unroll 4
      for (const Lane& lane : lanes) {
        prefetch(lane.src, from + at + ahead);
        move_line<true>(lane.dst + to + at, lane.src + from + at);
      }
    }
  }
}

/// The set for a width of at least Bytes.
template <std::size_t Bytes = 1>
constexpr KernelSet row_set(std::size_t width) {
  constexpr Kernel streaming = Bytes >= line_bytes ? far_wide_rows<true> : nullptr;
  if constexpr (Bytes == widest_narrow_row) {
    return {near_wide_rows, far_wide_rows<false>, streaming};
  } else {
    if (width == Bytes) {
      return {narrow_rows<Bytes, true, 1>, narrow_rows<Bytes, true, lane_count>, streaming};
    }
    if constexpr (Bytes > 1) {
      if (width < 2 * Bytes || (Bytes == line_bytes && width == widest_narrow_row)) {
        return {narrow_rows<Bytes, false, 1>, narrow_rows<Bytes, false, lane_count>, streaming};
      }
    }
    return row_set<2 * Bytes>(width);
  }
}

}  // namespace pitchwise::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
