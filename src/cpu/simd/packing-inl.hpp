// Kernels for rows of a few bytes that are packed on one side.
#if defined(PITCHWISE_PACKING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PITCHWISE_PACKING_INL
#undef PITCHWISE_PACKING_INL
#else
#define PITCHWISE_PACKING_INL
#endif

#include "cpu/simd/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pitchwise::cpu::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR

inline KernelSet deinterleave_set(std::size_t /*width*/, std::size_t /*ways*/) { return {}; }
inline KernelSet spread_set(std::size_t /*width*/, std::size_t /*ways*/) { return {}; }
inline KernelSet interleave_set(std::size_t /*width*/, std::size_t /*ways*/) { return {}; }
inline KernelSet split_set(std::size_t /*width*/, std::size_t /*ways*/) { return {}; }

#else

template <class T>
using LineTag = hn::CappedTag<T, line_bytes / sizeof(T)>;

template <class T, std::size_t Ways>
PITCHWISE_READS_GAPS HWY_INLINE void load_interleaved(const Byte* src,
                                                      Vectors<hn::Vec<LineTag<T> >, 4>& ways) {
  const LineTag<T> tag;
  const auto* from = reinterpret_cast<const T*>(src);
  if constexpr (Ways == 2) hn::LoadInterleaved2(tag, from, ways[0], ways[1]);
  if constexpr (Ways == 3) hn::LoadInterleaved3(tag, from, ways[0], ways[1], ways[2]);
  if constexpr (Ways == 4) hn::LoadInterleaved4(tag, from, ways[0], ways[1], ways[2], ways[3]);
}

/// A line's worth of rows, from rows that lie Ways widths apart. Reads the gap after the last.
template <class T, std::size_t Ways, bool Streaming>
PITCHWISE_READS_GAPS HWY_INLINE void pack_line(Byte* dst, const Byte* src) {
  const LineTag<T> tag;
  constexpr std::size_t step = hn::MaxLanes(tag) * sizeof(T);
  Vectors<hn::Vec<LineTag<T> >, line_bytes / step> kept;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < line_bytes / step; ++i) {
    Vectors<hn::Vec<LineTag<T> >, 4> ways;
    load_interleaved<T, Ways>(src + (i * step * Ways), ways);
    kept[i] = ways[0];
  }
#pragma GCC unroll 4
  for (std::size_t i = 0; i < line_bytes / step; ++i) {
    const LineTag<Byte> bytes;
    const auto vector = hn::BitCast(bytes, kept[i]);
    Streaming ? hn::Stream(vector, bytes, dst + (i * step))
              : hn::StoreU(vector, bytes, dst + (i * step));
  }
}

/// Streaming needs a destination that is aligned to the width.
template <class T, std::size_t Ways, std::size_t Stripes, bool Streaming>
PITCHWISE_READS_GAPS void deinterleave(const Stripe* starts, std::size_t count,
                                       const Cells& /*cells*/) {
  const auto move_rows = [](const Stripe& stripe, std::size_t begin, std::size_t end) HWY_ATTR {
    for (std::size_t at = begin; at < end; at += sizeof(T)) {
      move_exactly<sizeof(T)>(stripe.dst + at, stripe.src + (at * Ways));
    }
  };
  // Offsets count destination bytes. The last row goes by itself, as no gap follows it.
  const std::size_t size = count * sizeof(T);
  const std::size_t last = size - sizeof(T);
  auto stripes = load_stripes<Stripes>(starts);
  std::array<std::size_t, Stripes> heads{};
  std::size_t common = last;
  if constexpr (Streaming) {
    for (std::size_t i = 0; i < Stripes; ++i) {
      heads[i] = std::min(bytes_to_line(stripes[i].dst), last);
      move_rows(stripes[i], 0, heads[i]);
      stripes[i] = {stripes[i].src + (heads[i] * Ways), stripes[i].dst + heads[i]};
      common = std::min(common, last - heads[i]);
    }
  }
  common -= common % line_bytes;
  for (std::size_t at = 0; at < common; at += line_bytes) {
#pragma GCC unroll 4
    for (const Stripe& stripe : stripes) {
      if constexpr (Stripes > 1) {
        for (std::size_t line = 4; line < 4 + Ways; ++line) {
          prefetch(stripe.src + (at * Ways), static_cast<std::ptrdiff_t>(line * line_bytes));
        }
      }
      pack_line<T, Ways, Streaming>(stripe.dst + at, stripe.src + (at * Ways));
    }
  }
  for (std::size_t i = 0; i < Stripes; ++i) {
    const Stripe& stripe = stripes[i];
    if (Streaming || common == 0) {
      move_rows(stripe, common, size - heads[i]);
    } else {
      const std::size_t at = last - line_bytes;
      pack_line<T, Ways, false>(stripe.dst + at, stripe.src + (at * Ways));
      move_rows(stripe, last, size);
    }
  }
}

/// Interleaves one vector from each plane.
template <class T, std::size_t Ways>
HWY_INLINE void interleave_vectors(Byte* dst, const Byte* src, std::ptrdiff_t plane_pitch) {
  const LineTag<T> tag;
  const auto plane = [&](std::size_t index) HWY_ATTR {
    return hn::BitCast(tag, hn::LoadU(LineTag<Byte>(), row_at(src, index, plane_pitch)));
  };
  auto* to = reinterpret_cast<T*>(dst);
  if constexpr (Ways == 2) hn::StoreInterleaved2(plane(0), plane(1), tag, to);
  if constexpr (Ways == 3) hn::StoreInterleaved3(plane(0), plane(1), plane(2), tag, to);
  if constexpr (Ways == 4) hn::StoreInterleaved4(plane(0), plane(1), plane(2), plane(3), tag, to);
}

template <class T, std::size_t Ways>
void interleave(const Stripe* stripes, std::size_t count, const Cells& cells) {
  const Stripe stripe = *stripes;
  const std::ptrdiff_t plane_pitch = cells.along_dst.src;
  constexpr std::size_t step = hn::MaxLanes(LineTag<Byte>());
  const std::size_t size = count * sizeof(T);
  std::size_t at = 0;
  for (; at + step <= size; at += step) {
    interleave_vectors<T, Ways>(stripe.dst + (at * Ways), stripe.src + at, plane_pitch);
  }
  for (; at < size; at += sizeof(T)) {
    for (std::size_t index = 0; index < Ways; ++index) {
      move_exactly<sizeof(T)>(stripe.dst + (at * Ways) + (index * sizeof(T)),
                              row_at(stripe.src + at, index, plane_pitch));
    }
  }
}

/// Highway has no streaming form of its interleaved stores. They go to a buffer of a few vectors
/// instead, which the compiler keeps in registers.
template <class T, std::size_t Ways>
void streaming_interleave(const Stripe* stripes, std::size_t count, const Cells& cells) {
  const LineTag<Byte> bytes;
  constexpr std::size_t step = hn::MaxLanes(bytes);
  constexpr std::size_t cell = Ways * sizeof(T);
  const std::ptrdiff_t plane_pitch = cells.along_dst.src;
  const std::size_t head = std::min(count, cells_to_line(plan::address_of(stripes->dst), cell));
  interleave<T, Ways>(stripes, head, cells);
  const Byte* src = stripes->src + (head * sizeof(T));
  Byte* dst = stripes->dst + (head * cell);
  count -= head;
  for (; bytes_to_line(dst) == 0 && count * sizeof(T) >= line_bytes;
       count -= line_bytes / sizeof(T)) {
#pragma GCC unroll 4
    for (std::size_t plane = 0; plane < Ways; ++plane) {
      prefetch(row_at(src, plane, plane_pitch), 2 * burst_bytes);
    }
#pragma GCC unroll 4
    for (std::size_t at = 0; at < line_bytes; at += step, src += step) {
      alignas(line_bytes) std::array<Byte, Ways * step> merged;
      interleave_vectors<T, Ways>(merged.data(), src, plane_pitch);
#pragma GCC unroll 4
      for (std::size_t part = 0; part < Ways; ++part, dst += step) {
        hn::Stream(hn::Load(bytes, merged.data() + (part * step)), bytes, dst);
      }
    }
  }
  const Stripe rest{src, dst};
  interleave<T, Ways>(&rest, count, cells);
}

/// Writes one cache line of each plane. Streaming needs planes that start at a line.
template <class T, std::size_t Ways, bool Streaming>
HWY_INLINE void split_lines(Byte* dst, std::ptrdiff_t plane_pitch, const Byte* src) {
  const LineTag<T> tag;
  const LineTag<Byte> bytes;
  constexpr std::size_t step = hn::MaxLanes(tag) * sizeof(T);
  Vectors<Vectors<hn::Vec<LineTag<T> >, 4>, line_bytes / step> parts;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < line_bytes / step; ++i) {
    load_interleaved<T, Ways>(src + (i * step * Ways), parts[i]);
  }
#pragma GCC unroll 4
  for (std::size_t plane = 0; plane < Ways; ++plane) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < line_bytes / step; ++i) {
      const auto vector = hn::BitCast(bytes, parts[i][plane]);
      Byte* to = row_at(dst + (i * step), plane, plane_pitch);
      Streaming ? hn::Stream(vector, bytes, to) : hn::StoreU(vector, bytes, to);
    }
  }
}

/// Streaming needs planes that are aligned to the width and lie whole lines apart.
template <class T, std::size_t Ways, CacheMode Mode>
void split(const Stripe* stripes, std::size_t count, const Cells& cells) {
  const Stripe stripe = *stripes;
  const std::ptrdiff_t plane_pitch = cells.along_src.dst;
  const auto move_cells = [&](std::size_t begin, std::size_t end) HWY_ATTR {
    for (std::size_t at = begin; at < end; at += sizeof(T)) {
      for (std::size_t plane = 0; plane < Ways; ++plane) {
        move_exactly<sizeof(T)>(row_at(stripe.dst + at, plane, plane_pitch),
                                stripe.src + (at * Ways) + (plane * sizeof(T)));
      }
    }
  };
  constexpr bool streaming = Mode == CacheMode::streaming;
  const std::size_t size = count * sizeof(T);
  std::size_t at = streaming ? std::min(bytes_to_line(stripe.dst), size) : 0;
  move_cells(0, at);
  for (; at + line_bytes <= size; at += line_bytes) {
    if constexpr (Mode != CacheMode::near) {
#pragma GCC unroll 4
      for (std::size_t line = 0; line < Ways; ++line) {
        prefetch(stripe.src + (at * Ways) + (line * line_bytes), 8 * burst_bytes);
        if (!streaming) prefetch(row_at(stripe.dst + at, line, plane_pitch), burst_bytes);
      }
    }
    split_lines<T, Ways, streaming>(stripe.dst + at, plane_pitch, stripe.src + (at * Ways));
  }
  move_cells(at, size);
}

/// The gaps must not be written, so each row takes a store of its own. With constant offsets there
/// is no address arithmetic besides.
template <class T, std::size_t Ways, std::size_t Stripes>
void spread(const Stripe* starts, std::size_t count, const Cells& /*cells*/) {
  constexpr std::size_t turn = 32 / std::min<std::size_t>(sizeof(T), 4) * sizeof(T);
  const auto stripes = load_stripes<Stripes>(starts);
  const std::size_t size = count * sizeof(T);
  std::size_t at = 0;
  for (; at + turn <= size; at += turn) {
#pragma GCC unroll 4
    for (const Stripe& stripe : stripes) {
      const Byte* src = stripe.src + at;
      Byte* dst = stripe.dst + (at * Ways);
#pragma GCC unroll 32
      for (std::size_t i = 0; i < turn; i += sizeof(T)) {
        move_exactly<sizeof(T)>(dst + (i * Ways), src + i);
      }
    }
  }
  for (; at < size; at += sizeof(T)) {
    for (const Stripe& stripe : stripes)
      move_exactly<sizeof(T)>(stripe.dst + (at * Ways), stripe.src + at);
  }
}

/// Calls choose<T, Ways>() for the type of `width` bytes, if there are kernels for the two.
template <class Choose>
KernelSet for_width_and_ways(std::size_t width, std::size_t ways, const Choose& choose) {
  const auto for_ways = [&]<class T>() -> KernelSet {
    if (ways == 2) return choose.template operator()<T, 2>();
    if (ways == 3) return choose.template operator()<T, 3>();
    if (ways == 4) return choose.template operator()<T, 4>();
    return {};
  };
  if (width == 1) return for_ways.template operator()<std::uint8_t>();
  if (width == 2) return for_ways.template operator()<std::uint16_t>();
  if (width == 4) return for_ways.template operator()<std::uint32_t>();
  if (width == 8) return for_ways.template operator()<std::uint64_t>();
  return {};
}

inline KernelSet deinterleave_set(std::size_t width, std::size_t ways) {
  return for_width_and_ways(width, ways, []<class T, std::size_t Ways>() {
    return KernelSet{deinterleave<T, Ways, 1, false>, deinterleave<T, Ways, stripe_count, false>,
                     deinterleave<T, Ways, stripe_count, true>};
  });
}

inline KernelSet interleave_set(std::size_t width, std::size_t ways) {
  return for_width_and_ways(width, ways, []<class T, std::size_t Ways>() {
    // One stripe is enough, since the planes already overlap their misses.
    return KernelSet{interleave<T, Ways>, interleave<T, Ways>, streaming_interleave<T, Ways>, 1};
  });
}

inline KernelSet split_set(std::size_t width, std::size_t ways) {
  return for_width_and_ways(width, ways, []<class T, std::size_t Ways>() {
    return KernelSet{split<T, Ways, CacheMode::near>, split<T, Ways, CacheMode::far>,
                     split<T, Ways, CacheMode::streaming>, 1};
  });
}

inline KernelSet spread_set(std::size_t width, std::size_t ways) {
  return for_width_and_ways(width, ways, []<class T, std::size_t Ways>() {
    return KernelSet{spread<T, Ways, 1>, spread<T, Ways, stripe_count>};
  });
}

#endif

}  // namespace pitchwise::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
