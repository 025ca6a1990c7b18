// Kernels that permute the bytes of whole vectors, as a Shuffle describes.
#if defined(PITCHWISE_SHUFFLE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PITCHWISE_SHUFFLE_INL
#undef PITCHWISE_SHUFFLE_INL
#else
#define PITCHWISE_SHUFFLE_INL
#endif

#include <utility>

#include "cpu/shuffle.hpp"
#include "cpu/simd/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pitchwise::cpu::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR

inline KernelSet shuffle_set(const Shuffle& /*plan*/) { return {}; }
inline KernelSet repeat_set() { return {}; }

#else

/// For the ends of rows, which are not worth the code of an inlined move.
PITCHWISE_READS_GAPS inline HWY_NOINLINE void move_end(Byte* dst, const Byte* src,
                                                       std::size_t size) {
  move_short(dst, src, size);
}

/// The first `size` bytes of a vector.
template <class Tag>
HWY_INLINE void store_part(hn::Vec<Tag> vector, Tag tag, Byte* dst, std::size_t size) {
#if HWY_TARGET <= HWY_AVX3
  hn::BlendedStore(vector, hn::FirstN(tag, size), tag, dst);
#else
  alignas(line_bytes) std::array<Byte, line_bytes> buffer;
  hn::Store(vector, tag, buffer.data());
  move_end(dst, buffer.data(), size);
#endif
}

/// `size` bytes, into the lanes from `first` on.
template <class Tag>
PITCHWISE_READS_GAPS HWY_INLINE hn::Vec<Tag> load_part(Tag tag, const Byte* src, std::size_t first,
                                                       std::size_t size) {
#if HWY_TARGET <= HWY_AVX3
  const auto* start = reinterpret_cast<const Byte*>(plan::address_of(src) - first);
  return hn::MaskedLoad(hn::AndNot(hn::FirstN(tag, first), hn::FirstN(tag, first + size)), tag,
                        start);
#else
  alignas(line_bytes) std::array<Byte, line_bytes> buffer;
  hn::Store(hn::Zero(tag), tag, buffer.data());
  move_end(buffer.data() + first, src, size);
  return hn::Load(tag, buffer.data());
#endif
}

template <std::size_t Bytes, bool Streaming, class Vector>
HWY_INLINE void store_lowest(Vector vector, Byte* dst) {
  if constexpr (sizeof(Vector) == Bytes) {
    const hn::FixedTag<Byte, Bytes> tag;
    Streaming ? hn::Stream(vector, tag, dst) : hn::StoreU(vector, tag, dst);
  } else {
    store_lowest<Bytes, Streaming>(hn::LowerHalf(vector), dst);
  }
}

/// A Shuffle in registers. `StoreBytes` is at least what a step writes.
template <std::size_t VectorBytes, bool CrossesLanes, std::size_t StoreBytes>
class Shuffler {
 public:
  HWY_INLINE Shuffler(const Shuffle& plan, std::ptrdiff_t pitch)
      : words_in_(hn::SetTableIndices(Words(), plan.words_in.data())),
        bytes_(hn::LoadU(Tag(), plan.bytes.data())),
        words_out_(hn::SetTableIndices(Words(), plan.words_out.data())),
        pitch_(pitch),
        step_(plan.cells_per_step),
        reach_(plan.cells_reached),
        cell_bytes_(plan.cell_bytes),
        source_bytes_(plan.source_bytes) {}

  /// The cells before the first whose store is aligned, where steps then stay so. Stores that
  /// straddle lines take twice as long.
  HWY_INLINE std::size_t head(const Byte* dst) const {
    return fills_stores()
               ? (0 - plan::address_of(dst)) % StoreBytes >> std::countr_zero(cell_bytes_)
               : 0;
  }
  HWY_INLINE bool can_stream(const Byte* dst) const {
    return fills_stores() && (plan::address_of(dst) & (cell_bytes_ - 1)) == 0;
  }

  /// Moves cells from `cell` on by whole steps, and tells where that ends: at `end` or past it, or
  /// where a step would reach beyond `count`. The source is fetched `ahead` bytes further on.
  template <CacheMode Mode>
  PITCHWISE_READS_GAPS HWY_INLINE std::size_t steps(const Stripe& row, std::size_t cell,
                                                    std::size_t end, std::size_t count,
                                                    std::ptrdiff_t ahead = 0) const {
    end = std::min(end, count + 1 - std::min(reach_, count + 1));
#pragma GCC unroll 2
    for (; cell < end; cell += step_) step<Mode>(row, cell, ahead);
    return cell;
  }

  /// Moves the cells from `cell` to `end`, and touches no others.
  PITCHWISE_READS_GAPS HWY_INLINE void exactly(const Stripe& row, std::size_t cell,
                                               std::size_t end) const {
    for (; cell < end; cell += step_) {
      const std::size_t part = std::min(step_, end - cell);
      const std::size_t span = ((part - 1) * base::magnitude(pitch_)) + source_bytes_;
      const auto loaded = pitch_ < 0 ? load_part(Tag(), row_at(row.src, cell + part - 1, pitch_),
                                                 VectorBytes - span, span)
                                     : load_part(Tag(), row_at(row.src, cell, pitch_), 0, span);
      store_part(permuted(loaded), Tag(), row.dst + (cell * cell_bytes_), part * cell_bytes_);
    }
  }

  /// Whether a row can end with a step that overlaps the one before.
  HWY_INLINE bool can_overlap(std::size_t count) const { return reach_ == step_ && count >= step_; }
  PITCHWISE_READS_GAPS HWY_INLINE void with_overlap(const Stripe& row, std::size_t count) const {
    const std::size_t last = count - step_;
    for (std::size_t cell = 0; cell < last; cell += step_) step<CacheMode::near>(row, cell);
    step<CacheMode::near>(row, last);
  }

 private:
  using Tag = hn::FixedTag<Byte, VectorBytes>;
  using Words = hn::Repartition<std::int32_t, Tag>;
  using Table = decltype(hn::SetTableIndices(Words(), std::declval<const std::int32_t*>()));

  HWY_INLINE bool fills_stores() const { return step_ * cell_bytes_ == StoreBytes; }

  template <CacheMode Mode>
  PITCHWISE_READS_GAPS HWY_INLINE void step(const Stripe& row, std::size_t cell,
                                            std::ptrdiff_t ahead = 0) const {
    const auto before = static_cast<std::ptrdiff_t>(pitch_ < 0 ? VectorBytes - source_bytes_ : 0);
    const Byte* src = row_at(row.src, cell, pitch_) - before;
    if constexpr (Mode != CacheMode::near) prefetch(src, ahead);
    store_lowest<StoreBytes, Mode == CacheMode::streaming>(permuted(hn::LoadU(Tag(), src)),
                                                           row.dst + (cell * cell_bytes_));
  }

  HWY_INLINE hn::Vec<Tag> permuted(hn::Vec<Tag> vector) const {
    if constexpr (!CrossesLanes) return hn::TableLookupBytes(vector, bytes_);
    vector = hn::BitCast(Tag(), hn::TableLookupLanes(hn::BitCast(Words(), vector), words_in_));
    vector = hn::TableLookupBytes(vector, bytes_);
    return hn::BitCast(Tag(), hn::TableLookupLanes(hn::BitCast(Words(), vector), words_out_));
  }

  Table words_in_;
  hn::Vec<Tag> bytes_;
  Table words_out_;
  std::ptrdiff_t pitch_;
  std::size_t step_;
  std::size_t reach_;
  std::size_t cell_bytes_;
  std::size_t source_bytes_;
};

/// Where the source is fetched: a page ahead in its row or, from the cell `turn` on, in the next.
struct Lookahead {
  explicit Lookahead(const Cells& cells) {
    const plan::Axis row = cells.along_dst;
    const std::size_t lead = std::min(row.extent, 8 * burst_bytes / base::magnitude(row.src));
    turn = row.extent - lead;
    in_row = static_cast<std::ptrdiff_t>(lead) * row.src;
    in_next = cells.src_pitch - (static_cast<std::ptrdiff_t>(turn) * row.src);
  }

  std::size_t turn;
  std::ptrdiff_t in_row;
  std::ptrdiff_t in_next;
};

/// For steps that are not aligned vectors. They fill a buffer, whose whole lines are then streamed.
template <class Shuffler>
HWY_INLINE void stream_through_buffer(const Shuffler& shuffler, const Stripe& row,
                                      const Cells& cells, const Lookahead& ahead) {
  constexpr std::size_t burst = 2 * burst_bytes;
  alignas(line_bytes) std::array<Byte, burst + (3 * line_bytes)> buffer;
  const std::size_t count = cells.along_dst.extent;
  const std::size_t cell_bytes = cells.shuffle->cell_bytes;
  const std::size_t burst_cells = burst / cell_bytes;
  Byte* dst = row.dst;
  std::size_t held = 0;
  for (std::size_t cell = 0; cell < count;) {
    const Stripe part{row_at(row.src, cell, cells.along_dst.src), buffer.data() + held};
    const std::size_t left = count - cell;
    std::size_t done = shuffler.template steps<CacheMode::far>(
        part, 0, burst_cells, left, cell < ahead.turn ? ahead.in_row : ahead.in_next);
    if (const std::size_t end = std::min(left, burst_cells); done < end) {
      shuffler.exactly(part, done, end);
      done = end;
    }
    cell += done;
    const std::size_t size = held + (done * cell_bytes);
    held = cell == count ? 0 : (plan::address_of(dst) + size) % line_bytes;
    size < line_bytes ? move_end(dst, buffer.data(), size)
                      : stream_run(dst, buffer.data(), size - held, 0);
    dst += size - held;
    if (held != 0) move_exactly<line_bytes>(buffer.data(), buffer.data() + size - held);
  }
}

template <class Shuffler, CacheMode Mode>
PITCHWISE_READS_GAPS void shuffle_rows(const Stripe* stripes, std::size_t rows,
                                       const Cells& cells) {
  const Shuffler shuffler(*cells.shuffle, cells.along_dst.src);
  const Lookahead ahead(cells);
  const Stripe first{stripes->src + cells.shuffle->source_offset, stripes->dst};
  const std::ptrdiff_t src_pitch = cells.src_pitch;
  const std::ptrdiff_t dst_pitch = cells.dst_pitch;
  const std::size_t count = cells.along_dst.extent;
  const bool aligns = Mode == CacheMode::streaming || count >= 16 * cells.shuffle->cells_per_step;
  if (Mode == CacheMode::near && !aligns && shuffler.can_overlap(count)) {
    for (std::size_t index = 0; index < rows; ++index) {
      shuffler.with_overlap(
          {row_at(first.src, index, src_pitch), row_at(first.dst, index, dst_pitch)}, count);
    }
    return;
  }
  for (std::size_t index = 0; index < rows; ++index) {
    const Stripe row{row_at(first.src, index, src_pitch), row_at(first.dst, index, dst_pitch)};
    if constexpr (Mode == CacheMode::streaming) {
      prefetch_partial_lines(row.dst, dst_pitch, count * cells.shuffle->cell_bytes);
      if (!shuffler.can_stream(row.dst)) {
        stream_through_buffer(shuffler, row, cells, ahead);
        continue;
      }
    }
    std::size_t cell = aligns ? std::min(shuffler.head(row.dst), count) : 0;
    shuffler.exactly(row, 0, cell);
    if constexpr (Mode != CacheMode::near)
      cell = shuffler.template steps<Mode>(row, cell, ahead.turn, count, ahead.in_row);
    cell = shuffler.template steps<Mode>(row, cell, count, count, ahead.in_next);
    shuffler.exactly(row, cell, count);
  }
}

template <std::size_t VectorBytes, bool CrossesLanes, std::size_t StoreBytes>
constexpr KernelSet shuffles() {
  using Own = Shuffler<VectorBytes, CrossesLanes, StoreBytes>;
  return {shuffle_rows<Own, CacheMode::near>, shuffle_rows<Own, CacheMode::far>,
          shuffle_rows<Own, CacheMode::streaming>, 1};
}

inline KernelSet shuffle_set(const Shuffle& plan) {
  constexpr std::size_t full = widest_vector;
  if (plan.vector_bytes == lane_bytes) return shuffles<lane_bytes, false, lane_bytes>();
  if (!plan.crosses_lanes) return shuffles<full, false, full>();
  constexpr std::size_t half = std::max(full / 2, lane_bytes);
  if (plan.store_bytes() == lane_bytes) return shuffles<full, true, lane_bytes>();
  if (plan.store_bytes() == half) return shuffles<full, true, half>();
  return shuffles<full, true, full>();
}

template <std::size_t Stripes>
void repeat(const Stripe* stripes, std::size_t count, const Cells& cells) {
  const std::size_t width = cells.width;
  const std::size_t step = lane_bytes / width * width;
  const std::size_t size = count * width;
  for (const Stripe& stripe : std::span(stripes, Stripes)) {
    std::array<Byte, lane_bytes> pattern{};
    for (std::size_t at = 0; at < step; at += width) move_end(&pattern[at], stripe.src, width);
    const auto held = load<lane_bytes>(pattern.data());
    std::size_t at = 0;
    for (; at + lane_bytes <= size; at += step) held.store(stripe.dst + at);
    for (; at < size; at += width) move_end(stripe.dst + at, stripe.src, width);
  }
}

inline KernelSet repeat_set() { return {repeat<1>, repeat<stripe_count>}; }

#endif

}  // namespace pitchwise::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
