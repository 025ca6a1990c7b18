// Kernels that fill whole vectors with pixels, as a Period describes.
#if defined(PITCHWISE_PERIODS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PITCHWISE_PERIODS_INL
#undef PITCHWISE_PERIODS_INL
#else
#define PITCHWISE_PERIODS_INL
#endif

#include "cpu/simd/shuffle-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pitchwise::cpu::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET <= HWY_AVX3

inline KernelSet period_set(const Period& /*plan*/) { return {}; }

#else

/// A Period in registers: `Count` vectors of `Loads` loads each.
template <std::size_t Count, std::size_t Loads, bool InPlace>
class PeriodMover {
 public:
  HWY_INLINE PeriodMover(const Period& plan, const plan::Axis& row)
      : pitch_(row.src), row_cells_(row.extent), cells_(plan.cells), cell_bytes_(plan.cell_bytes) {
#pragma GCC unroll 6
    for (std::size_t i = 0; i < Count * Loads; ++i) {
      picks_[i] = hn::LoadU(Tag(), plan.loads[i].picks.data());
      offsets_[i] = plan.loads[i].offsets;
    }
  }

  /// How many cells make a whole number of `bytes`, which is a power of two.
  HWY_INLINE std::size_t cells_in(std::size_t bytes) const {
    return bytes >> std::countr_zero(cell_bytes_);
  }
  /// The cells before the first that starts at a multiple of `bytes`, if any does.
  HWY_INLINE std::size_t head(const Byte* dst, std::size_t bytes) const {
    constexpr std::size_t third = 43;  // 3 * 43 is 1 modulo 64
    const std::size_t units = cells_in((0 - plan::address_of(dst)) % line_bytes);
    return (Count == 3 ? units * third : units) & (cells_in(bytes) - 1);
  }

  /// Moves periods from `cell` on while they start before `end`, and tells where the next would.
  template <CacheMode Mode>
  PITCHWISE_READS_GAPS HWY_INLINE std::size_t periods(const Stripe& row, std::size_t cell,
                                                      std::size_t end, std::ptrdiff_t ahead) const {
    const std::ptrdiff_t step = static_cast<std::ptrdiff_t>(cells_) * pitch_;
    std::ptrdiff_t from = static_cast<std::ptrdiff_t>(cell) * pitch_;
    Byte* dst = row.dst + (cell * cell_bytes_);
#pragma GCC unroll 2
    for (; cell < end; cell += cells_, from += step, dst += period_bytes) {
      if constexpr (Mode != CacheMode::near) {
#pragma GCC unroll 3
        for (std::size_t at = 0; at < Loads * period_bytes; at += line_bytes)
          prefetch(row.src, from + ahead + static_cast<std::ptrdiff_t>(at));
      }
      move<Mode == CacheMode::streaming>(dst, row.src + from);
    }
    return cell;
  }

  /// Writes no other cells, since ordinary stores must keep clear of lines that are streamed.
  PITCHWISE_READS_GAPS HWY_INLINE void exactly(const Stripe& row, std::size_t cell,
                                               std::size_t end) const {
    for (; cell < end; cell += cells_) {
      const std::size_t first = std::min(cell, row_cells_ - cells_);
      std::array<Byte, period_bytes> buffer;
      move<false>(buffer.data(), row_at(row.src, first, pitch_));
      std::memcpy(row.dst + (cell * cell_bytes_), buffer.data() + ((cell - first) * cell_bytes_),
                  std::min(cells_, end - cell) * cell_bytes_);
    }
  }

 private:
  using Tag = hn::FixedTag<Byte, widest_vector>;
  static constexpr std::size_t period_bytes = Count * widest_vector;

  PITCHWISE_READS_GAPS HWY_INLINE hn::Vec<Tag> picked(const Byte* src, std::size_t load) const {
    const auto offset = [&](std::size_t part) HWY_ATTR {
      const std::size_t number = (load / Loads * widest_vector / lane_bytes) + part;
      return InPlace ? Period::offset_in_place(number, load % Loads, period_bytes)
                     : offsets_[load][part];
    };
#if HWY_TARGET == HWY_AVX2
    if (!InPlace || offset(1) - offset(0) != lane_bytes) {
      const hn::FixedTag<Byte, lane_bytes> lane;
      return hn::TableLookupBytesOr0(
          hn::Combine(Tag(), hn::LoadU(lane, src + offset(1)), hn::LoadU(lane, src + offset(0))),
          picks_[load]);
    }
#endif
    return hn::TableLookupBytesOr0(hn::LoadU(Tag(), src + offset(0)), picks_[load]);
  }

  template <bool Streaming>
  PITCHWISE_READS_GAPS HWY_INLINE void move(Byte* dst, const Byte* src) const {
    Vectors<hn::Vec<Tag>, Count> merged;
#pragma GCC unroll 3
    for (std::size_t i = 0; i < Count; ++i) {
      merged[i] = picked(src, i * Loads);
#pragma GCC unroll 3
      for (std::size_t load = 1; load < Loads; ++load)
        merged[i] = hn::Or(merged[i], picked(src, (i * Loads) + load));
    }
#pragma GCC unroll 3
    for (std::size_t i = 0; i < Count; ++i)
      store_lowest<widest_vector, Streaming>(merged[i], dst + (i * widest_vector));
  }

  Vectors<hn::Vec<Tag>, Count * Loads> picks_;
  std::array<decltype(Period::Load::offsets), Count * Loads> offsets_;
  std::ptrdiff_t pitch_;
  std::size_t row_cells_;
  std::size_t cells_;
  std::size_t cell_bytes_;
};

/// The periods at both ends of a row overlap their neighbours, so that the others are aligned.
template <class Mover, CacheMode Mode>
PITCHWISE_READS_GAPS void period_rows(const Stripe* stripes, std::size_t rows, const Cells& cells) {
  constexpr CacheMode cached = Mode == CacheMode::near ? Mode : CacheMode::far;
  const Mover mover(*cells.period, cells.along_dst);
  const Lookahead ahead(cells);
  const Stripe first{stripes->src + cells.period->source_offset, stripes->dst};
  const std::ptrdiff_t src_pitch = cells.src_pitch;
  const std::ptrdiff_t dst_pitch = cells.dst_pitch;
  const std::size_t count = cells.along_dst.extent;
  const std::size_t cell_bytes = cells.period->cell_bytes;
  const std::size_t last = count - cells.period->cells;
  const bool aligns = count >= 8 * cells.period->cells;
  for (std::size_t index = 0; index < rows; ++index) {
    const Stripe row{row_at(first.src, index, src_pitch), row_at(first.dst, index, dst_pitch)};
    if constexpr (Mode == CacheMode::streaming) {
      const std::size_t head = std::min(mover.head(row.dst, line_bytes), count);
      if (bytes_to_line(row.dst + (head * cell_bytes)) == 0) {
        prefetch_partial_lines(row.dst, dst_pitch, count * cell_bytes);
        const std::size_t tail = count - ((count - head) & (mover.cells_in(line_bytes) - 1));
        mover.exactly(row, 0, head);
        const std::size_t cell =
            mover.template periods<Mode>(row, head, std::min(ahead.turn, tail), ahead.in_row);
        mover.template periods<Mode>(row, cell, tail, ahead.in_next);
        mover.exactly(row, tail, count);
        continue;
      }
    }
    const std::size_t head = aligns ? mover.head(row.dst, widest_vector) : 0;
    if (head != 0) mover.template periods<CacheMode::near>(row, 0, 1, 0);
    const std::size_t turn = Mode == CacheMode::near ? 0 : std::min(ahead.turn, last);
    const std::size_t cell = mover.template periods<cached>(row, head, turn, ahead.in_row);
    mover.template periods<cached>(row, cell, last, ahead.in_next);
    mover.template periods<CacheMode::near>(row, last, last + 1, 0);
  }
}

template <std::size_t Count, std::size_t Loads, bool InPlace = false>
constexpr KernelSet period_kernels() {
  using Mover = PeriodMover<Count, Loads, InPlace>;
  return {period_rows<Mover, CacheMode::near>, period_rows<Mover, CacheMode::far>,
          period_rows<Mover, CacheMode::streaming>, 1};
}

inline KernelSet period_set(const Period& plan) {
  static constexpr std::array sets{period_kernels<1, 1>(), period_kernels<1, 2>(),
                                   period_kernels<1, 3>(), period_kernels<1, 4>(),
                                   period_kernels<3, 1>(), period_kernels<3, 2>()};
  if (plan.stays_in_place) return period_kernels<3, 2, true>();
  return sets[(plan.vectors == 3 ? 4 : 0) + plan.loads_per_vector - 1];
}

#endif

}  // namespace pitchwise::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
