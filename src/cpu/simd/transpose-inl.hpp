// Kernels that transpose tiles, so that both sides are touched a whole line at a time.
#if defined(PITCHWISE_TRANSPOSE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PITCHWISE_TRANSPOSE_INL
#undef PITCHWISE_TRANSPOSE_INL
#else
#define PITCHWISE_TRANSPOSE_INL
#endif

#include "cpu/cursor.hpp"
#include "cpu/simd/spans-inl.hpp"
#include "cpu/tile.hpp"

HWY_BEFORE_NAMESPACE();
namespace pitchwise::cpu::HWY_NAMESPACE {

/// Fetches the source of the next tile, a little at a time, while this one is moved.
class Prefetcher {
 public:
  Prefetcher() = default;
  Prefetcher(const TileBuffer& buffer, const Byte* next)
      : next_(next), line_(buffer.lines.data()), end_(line_ + buffer.line_count) {}

  HWY_INLINE void fetch(std::size_t lines) {
    for (; lines > 0 && line_ != end_; --lines) prefetch(next_, *line_++);
  }
  [[nodiscard]] std::size_t left() const { return static_cast<std::size_t>(end_ - line_); }

 private:
  const Byte* next_ = nullptr;
  const std::ptrdiff_t* line_ = nullptr;
  const std::ptrdiff_t* end_ = nullptr;
};

/// Moves a tile to its output. Meanwhile it fetches about half of the next.
using TileKernel = void (*)(const Tile& tile, const Byte* src, Byte* output,
                            Prefetcher& prefetcher);

HWY_INLINE Stripe layer_at(const Cursor& cursor, const Byte* src, Byte* output) {
  return {src + static_cast<std::ptrdiff_t>(cursor.src()),
          output + static_cast<std::ptrdiff_t>(cursor.dst())};
}

/// One element at a time, as move_row() does, or with Bytes of 0 for any width of a line or more.
template <std::size_t Bytes, bool Exact>
void transpose_elements(const Tile& tile, const Byte* src, Byte* output, Prefetcher& shared) {
  const std::size_t width = Exact ? Bytes : tile.layers.width;
  const std::size_t rows = tile.rows;
  const bool is_packed = tile.element_pitch == static_cast<std::ptrdiff_t>(width);
  const std::size_t lines = base::ceil_div(rows * width, 2 * line_bytes);
  Prefetcher prefetcher = shared;
  Cursor cursor;
  cursor.seek(tile.layers, 0);
  for (std::size_t left = tile.layers.ref().rows(); left > 0;
       --left, cursor.advance(tile.layers, 1)) {
    const Stripe layer = layer_at(cursor, src, output);
    for (std::size_t column = 0; column < tile.columns; ++column) {
      const Byte* from = row_at(layer.src, column, tile.element_pitch);
      Byte* to = layer.dst + tile.column_outputs[column];
      prefetcher.fetch(lines);
      std::size_t row = 0;
      if constexpr (!Exact && Bytes != 0 && Bytes < line_bytes) {
        // One longer move reads into the next column, and writes into the next row.
        const std::size_t longer = is_packed && column + 1 < tile.columns ? rows - 1 : 0;
#pragma GCC unroll 4
        for (; row < longer; ++row)
          move_exactly<2 * Bytes>(to + (row * width), from + tile.row_sources[row]);
      }
#pragma GCC unroll 4
      for (; row < rows; ++row) {
        if constexpr (Bytes == 0) {
          move_span({from + tile.row_sources[row], to + (row * width), width});
        } else {
          move_row<Bytes, Exact>(to + (row * width), from + tile.row_sources[row], width);
        }
      }
    }
  }
  shared = prefetcher;
}

template <std::size_t Bytes = 1>
constexpr TileKernel element_kernel(std::size_t width) {
  if constexpr (Bytes == widest_narrow_row) {
    return transpose_elements<0, false>;
  } else {
    if (width == Bytes) return transpose_elements<Bytes, true>;
    if constexpr (Bytes > 1) {
      if (width < 2 * Bytes) return transpose_elements<Bytes, false>;
    }
    return element_kernel<2 * Bytes>(width);
  }
}

#if HWY_TARGET != HWY_SCALAR

/// `Piece` bytes from every `Side`th row, one at the start of each lane.
template <std::size_t Bytes, std::size_t Piece, std::size_t Side>
HWY_INLINE auto load_lanes(const Byte* src, const std::ptrdiff_t* rows) {
  const hn::FixedTag<Byte, Bytes> tag;
  if constexpr (Bytes == Piece) {
    return hn::LoadU(tag, src + *rows);
  } else if constexpr (Bytes <= 16) {
    using Word = hwy::UnsignedFromSize<Piece>;
    Word word = 0;
    std::memcpy(&word, src + *rows, Piece);
    return hn::BitCast(tag, hn::Set(hn::Repartition<Word, decltype(tag)>(), word));
  } else {
    return hn::Combine(tag, load_lanes<Bytes / 2, Piece, Side>(src, rows + (Bytes / 32 * Side)),
                       load_lanes<Bytes / 2, Piece, Side>(src, rows));
  }
}

/// Transposes in registers as many rows as fill a vector, and as many columns as fill a piece.
template <class T, std::size_t VectorBytes, std::size_t Piece>
HWY_INLINE void transpose_subtile(const Byte* src, const std::ptrdiff_t* row_sources, Byte* output,
                                  const std::ptrdiff_t* column_outputs) {
  constexpr std::size_t side = std::min<std::size_t>(VectorBytes, 16) / sizeof(T);
  const hn::FixedTag<Byte, VectorBytes> bytes;
  const hn::Repartition<T, decltype(bytes)> tag;
  Vectors<hn::Vec<decltype(tag)>, side> rows;
#pragma GCC unroll 16
  for (std::size_t i = 0; i < side; ++i)
    rows[i] = hn::BitCast(tag, load_lanes<VectorBytes, Piece, side>(src, row_sources + i));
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
#pragma GCC unroll 16
  for (std::size_t i = 0; i < Piece / sizeof(T); ++i)
    hn::StoreU(hn::BitCast(bytes, rows[i]), bytes, output + column_outputs[i]);
}

/// Subtiles at the edges overlap their neighbours.
template <class T, std::size_t VectorBytes, std::size_t Piece>
void transpose_subtiles(const Tile& tile, const Byte* src, Byte* output, Prefetcher& shared) {
  constexpr std::size_t height = VectorBytes / sizeof(T);
  constexpr std::size_t breadth = Piece / sizeof(T);
  const std::size_t lines = base::ceil_div(VectorBytes * breadth, 2 * line_bytes);
  const std::size_t rows = tile.rows;
  const std::size_t columns = tile.columns;
  Prefetcher prefetcher = shared;
  Cursor cursor;
  cursor.seek(tile.layers, 0);
  for (std::size_t left = tile.layers.ref().rows(); left > 0;
       --left, cursor.advance(tile.layers, 1)) {
    const Stripe layer = layer_at(cursor, src, output);
    for (std::size_t begin = 0; begin < columns; begin += tile.columns_at_once) {
      const std::size_t end = std::min(begin + tile.columns_at_once, columns);
      for (std::size_t top = 0; top < rows; top += height) {
        const std::size_t row = std::min(top, rows - height);
        for (std::size_t first = begin; first < end; first += breadth) {
          const std::size_t column = std::min(first, columns - breadth);
          prefetcher.fetch(lines);
          transpose_subtile<T, VectorBytes, Piece>(
              layer.src + (column * sizeof(T)), &tile.row_sources[row],
              layer.dst + (row * sizeof(T)), &tile.column_outputs[column]);
        }
      }
    }
  }
  shared = prefetcher;
}

/// The widest whose subtile fits, if any does.
template <class T, std::size_t VectorBytes = widest_vector>
TileKernel subtile_kernel(const Tile& tile) {
  constexpr std::size_t lane = std::min<std::size_t>(VectorBytes, 16);
  const std::size_t breadth = tile.columns * sizeof(T);
  if (tile.rows * sizeof(T) >= VectorBytes) {
    if (breadth >= lane) return transpose_subtiles<T, VectorBytes, lane>;
    if constexpr (lane > 8 && sizeof(T) < 8) {
      if (breadth >= 8) return transpose_subtiles<T, VectorBytes, 8>;
    }
    if constexpr (lane > 4 && sizeof(T) < 4) {
      if (breadth >= 4) return transpose_subtiles<T, VectorBytes, 4>;
    }
  }
  if constexpr (VectorBytes > std::min<std::size_t>(4 * sizeof(T), 16))
    return subtile_kernel<T, VectorBytes / 2>(tile);
  return element_kernel(sizeof(T));
}

#endif

inline TileKernel kernel_for(const Tile& tile) {
  const std::size_t width = tile.layers.width;
#if HWY_TARGET != HWY_SCALAR
  if (tile.element_pitch == static_cast<std::ptrdiff_t>(width)) {
    if (width == 1) return subtile_kernel<std::uint8_t>(tile);
    if (width == 2) return subtile_kernel<std::uint16_t>(tile);
    if (width == 4) return subtile_kernel<std::uint32_t>(tile);
    if (width == 8) return subtile_kernel<std::uint64_t>(tile);
  }
#endif
  return element_kernel(width);
}

inline void direct_tiles(const Stripe* stripes, std::size_t count, const Cells& cells) {
  const TileKernel transpose = kernel_for(*cells.tile);
  Prefetcher none;
  for (std::size_t index = 0; index < count; ++index) {
    transpose(*cells.tile, row_at(stripes->src, index, cells.src_pitch),
              row_at(stripes->dst, index, cells.dst_pitch), none);
  }
}

/// Transposes each tile into a buffer, so that it can be written out in runs of whole lines.
template <bool Streaming>
void buffered_tiles(const Stripe* stripes, std::size_t count, const Cells& cells) {
  const Tile& tile = *cells.tile;
  auto& buffer = tile.buffer->bytes;
  const TileKernel transpose = kernel_for(tile);
  const std::size_t size = tile.runs.width;
  const std::size_t runs = tile.runs.ref().rows();
  for (std::size_t index = 0; index < count; ++index) {
    const Stripe own{row_at(stripes->src, index, cells.src_pitch),
                     row_at(stripes->dst, index, cells.dst_pitch)};
    const Stripe next = index + 1 < count
                            ? Stripe{own.src + cells.src_pitch, own.dst + cells.dst_pitch}
                            : stripes[1];
    Prefetcher prefetcher(*tile.buffer, next.src);
    transpose(tile, own.src, buffer.data(), prefetcher);
    const std::size_t lines = base::ceil_div(prefetcher.left(), runs);
    Cursor cursor;
    cursor.seek(tile.runs, 0);
    for (std::size_t run = 0; run < runs; ++run, cursor.advance(tile.runs, 1)) {
      const Stripe at = layer_at(cursor, buffer.data(), own.dst);
      prefetcher.fetch(lines);
      if (Streaming) {
        prefetch_partial_lines(at.dst, next.dst - own.dst, size);
        stream_run(at.dst, at.src, size, 0);
      } else {
        for (std::size_t line = 0; line < size; line += line_bytes)
          prefetch(at.dst + line, next.dst - own.dst);
        size < line_bytes ? move_short(at.dst, at.src, size) : move_long(at.dst, at.src, size);
      }
    }
  }
}

}  // namespace pitchwise::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
