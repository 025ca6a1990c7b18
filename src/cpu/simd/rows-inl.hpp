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

/// The address of a row. Kernels never form a pointer outside their operands.
template <class T>
HWY_INLINE T* row_at(T* first, std::size_t row, std::ptrdiff_t pitch) {
  return first + (static_cast<std::ptrdiff_t>(row) * pitch);
}

template <std::size_t Stripes>
HWY_INLINE std::array<Stripe, Stripes> load_stripes(const Stripe* stripes) {
  std::array<Stripe, Stripes> copy;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < Stripes; ++i) copy[i] = stripes[i];
  return copy;
}

/// A row of exactly Bytes, or else of up to twice as many.
template <std::size_t Bytes, bool Exact>
HWY_INLINE void move_row(Byte* dst, const Byte* src, std::size_t width) {
  Exact ? move_exactly<Bytes>(dst, src) : move_both_ends<Bytes>(dst, src, width);
}

template <std::size_t Bytes, bool Exact>
void near_narrow_rows(const Stripe* stripes, std::size_t count, const Cells& cells) {
  // Locals, since stores of bytes could otherwise change `cells` for all the compiler knows.
  const Stripe stripe = *stripes;
  const std::size_t width = cells.width;
  const std::ptrdiff_t src_pitch = cells.src_pitch;
  const std::ptrdiff_t dst_pitch = cells.dst_pitch;
  constexpr std::size_t unroll = Bytes < line_bytes ? 4 : 1;
  std::ptrdiff_t from = 0;
  std::ptrdiff_t to = 0;
  for (; count >= unroll; count -= unroll) {
#pragma GCC unroll 4
    for (std::size_t row = 0; row < unroll; ++row) {
      move_row<Bytes, Exact>(row_at(stripe.dst + to, row, dst_pitch),
                             row_at(stripe.src + from, row, src_pitch), width);
    }
    from += src_pitch * std::ptrdiff_t{unroll};
    to += dst_pitch * std::ptrdiff_t{unroll};
  }
  for (; count > 0; --count, from += src_pitch, to += dst_pitch) {
    move_row<Bytes, Exact>(stripe.dst + to, stripe.src + from, width);
  }
}

/// Moves a row from each stripe in turn. With Prefetch, the stripes together look 32 lines ahead.
template <std::size_t Bytes, bool Exact, std::size_t Stripes, bool Prefetch>
void striped_narrow_rows(const Stripe* starts, std::size_t count, const Cells& cells) {
  const auto stripes = load_stripes<Stripes>(starts);
  const std::size_t width = cells.width;
  const std::ptrdiff_t src_pitch = cells.src_pitch;
  const std::ptrdiff_t dst_pitch = cells.dst_pitch;
  constexpr bool two_lines = Bytes == line_bytes && !Exact;
  const std::size_t row_footprint =
      std::min(std::max({base::magnitude(src_pitch), base::magnitude(dst_pitch), width}),
               (two_lines ? 2 : 1) * line_bytes);
  const auto lead = static_cast<std::ptrdiff_t>(32 * line_bytes / Stripes / row_footprint);
  for (std::ptrdiff_t from = 0, to = 0; count > 0; --count, from += src_pitch, to += dst_pitch) {
#pragma GCC unroll 4
    for (const Stripe& stripe : stripes) {
      if constexpr (Prefetch) {
        prefetch(stripe.src + from, lead * src_pitch);
        prefetch(stripe.dst + to, lead * dst_pitch);
      }
      if constexpr (Prefetch && two_lines) {
        prefetch(stripe.src + from + width - 1, lead * src_pitch);
        prefetch(stripe.dst + to + width - 1, lead * dst_pitch);
      }
      move_row<Bytes, Exact>(stripe.dst + to, stripe.src + from, width);
    }
  }
}

/// Runs four stripes as two pairs. For rows of a few cache lines, two keep memory busy enough.
template <Kernel Pair>
void in_pairs(const Stripe* stripes, std::size_t count, const Cells& cells) {
  for (std::size_t stripe = 0; stripe < stripe_count; stripe += 2)
    Pair(stripes + stripe, count, cells);
}

/// Stripes take turns at the single-stripe kernel, which has enough registers to be unrolled.
template <Kernel Near>
void in_turns(const Stripe* stripes, std::size_t count, const Cells& cells) {
  constexpr std::size_t turn = 128;
  for (std::size_t row = 0; row < count; row += turn) {
    for (const Stripe& stripe : std::span(stripes, stripe_count)) {
      const Stripe part{row_at(stripe.src, row, cells.src_pitch),
                        row_at(stripe.dst, row, cells.dst_pitch)};
      Near(&part, std::min(turn, count - row), cells);
    }
  }
}

template <std::size_t Bytes, bool Exact>
void far_narrow_rows(const Stripe* stripes, std::size_t count, const Cells& cells) {
  const std::size_t pitches = base::magnitude(cells.src_pitch) + base::magnitude(cells.dst_pitch);
  if constexpr (Bytes == line_bytes) {
    in_pairs<striped_narrow_rows<Bytes, Exact, 2, !Exact>>(stripes, count, cells);
  } else if (Bytes <= 4 && pitches <= 16) {
    in_turns<near_narrow_rows<Bytes, Exact>>(stripes, count, cells);
  } else if (pitches <= 32) {
    // A prefetch for each row would mostly repeat the one before, or the hardware's.
    striped_narrow_rows<Bytes, Exact, stripe_count, false>(stripes, count, cells);
  } else {
    striped_narrow_rows<Bytes, Exact, stripe_count, true>(stripes, count, cells);
  }
}

inline void fill_rows(const Stripe* stripes, std::size_t count, const Cells& cells) {
  const hn::CappedTag<Byte, line_bytes> tag;
  constexpr std::size_t step = hn::MaxLanes(tag);
  const Stripe stripe = *stripes;
  const std::size_t width = cells.width;
  const std::ptrdiff_t pitch = cells.dst_pitch;
  for (std::size_t row = 0; row < count; ++row) {
    Byte* dst = row_at(stripe.dst, row, pitch);
    if constexpr (!has_vectors) {
      for (std::size_t at = 0; at < width; at += line_bytes) {
        move_short(dst + at, stripe.src, std::min(line_bytes, width - at));
      }
      continue;
    }
    // The first and last vector start at an element; those between are aligned in memory.
    const auto at_element = hn::LoadU(tag, stripe.src);
    std::size_t at = step - (plan::address_of(dst) % step);
    const auto aligned = hn::LoadU(tag, stripe.src + at);
    hn::StoreU(at_element, tag, dst);
    for (; at + (4 * step) < width; at += 4 * step) {
#pragma GCC unroll 4
      for (std::size_t i = 0; i < 4; ++i) hn::Store(aligned, tag, dst + at + (i * step));
    }
    for (; at + step < width; at += step) hn::Store(aligned, tag, dst + at);
    hn::StoreU(at_element, tag, dst + width - step);
  }
}

template <std::size_t Stripes>
void wide_rows(const Stripe* starts, std::size_t count, const Cells& cells) {
  const auto stripes = load_stripes<Stripes>(starts);
  const std::size_t width = cells.width;
  const std::ptrdiff_t src_pitch = cells.src_pitch;
  const std::ptrdiff_t dst_pitch = cells.dst_pitch;
  for (std::size_t row = 0; row < count; ++row) {
#pragma GCC unroll 2
    for (const Stripe& stripe : stripes) {
      move_wide(row_at(stripe.dst, row, dst_pitch), row_at(stripe.src, row, src_pitch), width);
    }
  }
}

inline void far_wide_rows(const Stripe* starts, std::size_t count, const Cells& cells) {
  if (cells.width < burst_bytes) return in_pairs<wide_rows<2>>(starts, count, cells);
  // These lie in L3, or they would be streamed. There, alternating between rows only costs time.
  const std::size_t width = cells.width;
  const std::ptrdiff_t src_pitch = cells.src_pitch;
  const std::ptrdiff_t dst_pitch = cells.dst_pitch;
  for (const Stripe stripe : std::span(starts, stripe_count)) {
    for (std::size_t row = 0; row < count; ++row) {
      const Stripe at{row_at(stripe.src, row, src_pitch), row_at(stripe.dst, row, dst_pitch)};
      // The hardware prefetcher follows a row, but not the jump to the next.
      prefetch(at.src, src_pitch);
      prefetch(at.dst, dst_pitch);
      move_wide(at.dst, at.src, width);
    }
  }
}

inline HWY_NOINLINE void streaming_long_rows(const Stripe* stripes, std::size_t count,
                                             const Cells& cells) {
  for (std::size_t row = 0; row < count; ++row) {
    std::array<Span, stripe_count> spans;
    std::array<plan::Address, stripe_count> next;
    for (std::size_t i = 0; i < stripe_count; ++i) {
      spans[i] = {row_at(stripes[i].src, row, cells.src_pitch),
                  row_at(stripes[i].dst, row, cells.dst_pitch), cells.width};
      next[i] = plan::stepped(plan::address_of(spans[i].src), 1, cells.src_pitch);
      prefetch_partial_lines(spans[i].dst, cells.dst_pitch, cells.width);
    }
    stream_together(spans, next);
  }
}

/// With WholeLines, every row starts and ends at a line. The loops are left rolled so that nothing
/// is spilled: a spill queues behind the stores that miss, and fewer misses then overlap.
template <bool WholeLines>
void streaming_rows(const Stripe* stripes, std::size_t count, const Cells& cells) {
  const std::size_t width = cells.width;
  if (width >= 2 * burst_bytes) return streaming_long_rows(stripes, count, cells);
  const std::ptrdiff_t src_pitch = cells.src_pitch;
  const std::ptrdiff_t dst_pitch = cells.dst_pitch;
  // Stripes alternate only where that was measured to pay. Elsewhere it is faster to finish one
  // stripe at a time, and to prefetch as far ahead as all stripes would together.
  const bool take_turns = WholeLines && src_pitch == static_cast<std::ptrdiff_t>(width);
  const std::size_t lead = base::ceil_div(burst_bytes * (take_turns ? 1 : stripe_count), width);
  const std::size_t turn = take_turns ? lead : count;
  const std::ptrdiff_t src_ahead = static_cast<std::ptrdiff_t>(lead) * src_pitch;
  const std::ptrdiff_t dst_ahead = static_cast<std::ptrdiff_t>(lead) * dst_pitch;
  for (std::size_t first = 0; first < count; first += turn) {
#pragma GCC unroll 1
    for (const Stripe& stripe : std::span(stripes, stripe_count)) {
      const Byte* src = row_at(stripe.src, first, src_pitch);
      Byte* dst = row_at(stripe.dst, first, dst_pitch);
      for (std::size_t left = std::min(turn, count - first);; src += src_pitch, dst += dst_pitch) {
        if constexpr (WholeLines) {
          stream_lines(dst, src, width, src_ahead);
        } else {
          prefetch_partial_lines(dst, dst_ahead, width);
          stream_run(dst, src, width, src_ahead);
        }
        if (--left == 0) break;
      }
    }
  }
}

/// The set for a width of at least Bytes.
template <std::size_t Bytes = 1>
constexpr KernelSet row_set(std::size_t width) {
  constexpr Kernel streaming = Bytes >= line_bytes ? streaming_rows<false> : nullptr;
  if constexpr (Bytes == widest_narrow_row) {
    return {wide_rows<1>, far_wide_rows, streaming};
  } else {
    if (width == Bytes) {
      return {near_narrow_rows<Bytes, true>, far_narrow_rows<Bytes, true>, streaming};
    }
    if constexpr (Bytes > 1) {
      if (width < 2 * Bytes || (Bytes == line_bytes && width == widest_narrow_row)) {
        return {near_narrow_rows<Bytes, false>, far_narrow_rows<Bytes, false>, streaming};
      }
    }
    return row_set<2 * Bytes>(width);
  }
}

}  // namespace pitchwise::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
