// Kernels that transpose tiles, so that both sides are touched a whole line at a time.
#if defined(PITCHWISE_TRANSPOSE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PITCHWISE_TRANSPOSE_INL
#undef PITCHWISE_TRANSPOSE_INL
#else
#define PITCHWISE_TRANSPOSE_INL
#endif

#include "cpu/simd/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pitchwise::cpu::HWY_NAMESPACE {

/// Rows of the source are `src_pitch` apart and hold `columns` packed elements, and each column
/// becomes a packed row of the destination.
struct Tile {
  const Byte* src;
  Byte* dst;
  std::ptrdiff_t src_pitch;
  std::ptrdiff_t dst_pitch;
  std::size_t rows;
  std::size_t columns;
};

#if HWY_TARGET != HWY_SCALAR

/// Transposes a subtile in registers: 16 / sizeof(T) rows, each one vector wide.
template <class T, std::size_t VectorBytes>
HWY_INLINE void transpose_subtile(const Byte* src, std::ptrdiff_t src_pitch, Byte* dst,
                                  std::ptrdiff_t dst_pitch) {
  constexpr std::size_t side = 16 / sizeof(T);
  const hn::FixedTag<Byte, VectorBytes> bytes;
  const hn::Repartition<T, decltype(bytes)> tag;
  std::array<hn::Vec<decltype(tag)>, side> rows;
#pragma GCC unroll 16
  for (std::size_t i = 0; i < side; ++i) {
    rows[i] = hn::BitCast(tag, hn::LoadU(bytes, row_at(src, i, src_pitch)));
  }
  // A perfect shuffle moves one bit of the row number into the column number.
#pragma GCC unroll 4
  for (std::size_t round = 1; round < side; round *= 2) {
    decltype(rows) shuffled;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < side / 2; ++i) {
      shuffled[2 * i] = hn::InterleaveLower(tag, rows[i], rows[i + (side / 2)]);
      shuffled[(2 * i) + 1] = hn::InterleaveUpper(tag, rows[i], rows[i + (side / 2)]);
    }
#pragma GCC unroll 16
    for (std::size_t i = 0; i < side; ++i) rows[i] = shuffled[i];
  }
  const hn::Full128<Byte> half;
#pragma GCC unroll 16
  for (std::size_t i = 0; i < side; ++i) {
    const auto row = hn::BitCast(bytes, rows[i]);
    if constexpr (VectorBytes == 16) {
      hn::StoreU(row, half, row_at(dst, i, dst_pitch));
    } else {
      hn::StoreU(hn::LowerHalf(half, row), half, row_at(dst, i, dst_pitch));
      hn::StoreU(hn::UpperHalf(half, row), half, row_at(dst, i + side, dst_pitch));
    }
  }
}

/// False if the tile is smaller than a subtile. Subtiles at the edges overlap their neighbours.
template <class T, std::size_t VectorBytes = std::min<std::size_t>(32, HWY_MAX_BYTES)>
HWY_INLINE bool transpose_subtiles(const Tile tile) {
  constexpr std::size_t height = 16 / sizeof(T);
  constexpr std::size_t breadth = VectorBytes / sizeof(T);
  if (tile.rows < height || tile.columns < breadth) {
    if constexpr (VectorBytes > 16) return transpose_subtiles<T, 16>(tile);
    return false;
  }
  for (std::size_t top = 0; top < tile.rows; top += height) {
    const std::size_t row = std::min(top, tile.rows - height);
    for (std::size_t left = 0; left < tile.columns; left += breadth) {
      const std::size_t column = std::min(left, tile.columns - breadth);
      transpose_subtile<T, VectorBytes>(
          row_at(tile.src, row, tile.src_pitch) + (column * sizeof(T)), tile.src_pitch,
          row_at(tile.dst, column, tile.dst_pitch) + (row * sizeof(T)), tile.dst_pitch);
    }
  }
  return true;
}

#endif

/// `element_pitch` is the distance between the elements of a source row.
inline HWY_NOINLINE void transpose_tile(const Tile& tile, std::size_t width,
                                        std::ptrdiff_t element_pitch) {
#if HWY_TARGET != HWY_SCALAR
  if (element_pitch == static_cast<std::ptrdiff_t>(width)) {
    if (width == 1 && transpose_subtiles<std::uint8_t>(tile)) return;
    if (width == 2 && transpose_subtiles<std::uint16_t>(tile)) return;
    if (width == 4 && transpose_subtiles<std::uint32_t>(tile)) return;
    if (width == 8 && transpose_subtiles<std::uint64_t>(tile)) return;
  }
#endif
  const Kernel move_rows = row_set(width).near;
  const Cells cells{width, element_pitch, tile.dst_pitch, {}, {}};
  for (std::size_t row = 0; row < tile.rows; ++row) {
    const Stripe stripe{row_at(tile.src, row, tile.src_pitch), tile.dst + (row * width)};
    move_rows(&stripe, tile.columns, cells);
  }
}

inline Tile tile_at(const Stripe& stripe, std::size_t index, const Cells& cells) {
  return {.src = row_at(stripe.src, index, cells.src_pitch),
          .dst = row_at(stripe.dst, index, cells.dst_pitch),
          .src_pitch = cells.along_dst.src,
          .dst_pitch = cells.along_src.dst,
          .rows = cells.along_dst.extent,
          .columns = cells.along_src.extent};
}

inline void near_tiles(const Stripe* stripes, std::size_t count, const Cells& cells) {
  for (std::size_t index = 0; index < count; ++index) {
    transpose_tile(tile_at(*stripes, index, cells), cells.width, cells.along_src.src);
  }
}

/// Transposes each tile into a buffer and writes that out by rows. Going straight to the
/// destination would revisit each of its lines many times, and at a power-of-two pitch they evict
/// each other.
template <bool Streaming>
void far_tiles(const Stripe* stripes, std::size_t count, const Cells& cells) {
  alignas(line_bytes) std::array<Byte, max_tile_bytes> buffer;
  const std::size_t width = cells.width;
  const std::size_t row_bytes = cells.along_dst.extent * width;
  const auto source_row_bytes =
      (static_cast<std::ptrdiff_t>(cells.along_src.extent - 1) * cells.along_src.src) +
      static_cast<std::ptrdiff_t>(width);
  constexpr std::size_t band = 16;

  for (std::size_t index = 0; index < count; ++index) {
    const Tile tile = tile_at(*stripes, index, cells);
    for (std::size_t top = 0; top < tile.rows;) {
      const std::size_t rows = tile.rows - top < 2 * band ? tile.rows - top : band;
      transpose_tile({row_at(tile.src, top, tile.src_pitch), buffer.data() + (top * width),
                      tile.src_pitch, static_cast<std::ptrdiff_t>(row_bytes), rows, tile.columns},
                     width, cells.along_src.src);
      top += rows;
    }
    std::size_t fetched = 0;
    for (std::size_t column = 0; column < tile.columns; ++column) {
      // The next tile's source arrives while this one is written.
      for (; fetched * tile.columns < (column + 1) * tile.rows; ++fetched) {
        const Byte* next = row_at(tile.src, fetched, tile.src_pitch);
        for (std::ptrdiff_t at = 0; at < source_row_bytes; at += std::ptrdiff_t{line_bytes}) {
          prefetch(next, cells.src_pitch + at);
        }
      }
      const Byte* from = buffer.data() + (column * row_bytes);
      Byte* to = row_at(tile.dst, column, tile.dst_pitch);
      if (row_bytes < line_bytes) {
        move_short(to, from, row_bytes);
      } else if (Streaming) {
        prefetch_partial_lines(to, cells.dst_pitch, row_bytes);
        stream_run(to, from, row_bytes, 0);
      } else {
        move_long(to, from, row_bytes);
      }
    }
  }
}

}  // namespace pitchwise::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
