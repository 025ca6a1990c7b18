// Moving one run of bytes. Highway includes this once for each instruction set.
#if defined(PITCHWISE_MOVES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PITCHWISE_MOVES_INL
#undef PITCHWISE_MOVES_INL
#else
#define PITCHWISE_MOVES_INL
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <cstring>

#include "cpu/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace pitchwise::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Byte = std::uint8_t;

inline constexpr bool has_vectors = HWY_TARGET != HWY_SCALAR;

template <std::size_t Bytes>
HWY_INLINE void move_exactly(Byte* dst, const Byte* src) {
  if constexpr (Bytes < 16 || !has_vectors) {
    std::memcpy(dst, src, Bytes);
  } else {
    const hn::CappedTag<Byte, Bytes> tag;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < Bytes; i += hn::MaxLanes(tag)) {
      hn::StoreU(hn::LoadU(tag, src + i), tag, dst + i);
    }
  }
}

/// From Bytes to twice as many, as two moves that overlap in the middle.
template <std::size_t Bytes>
HWY_INLINE void move_both_ends(Byte* dst, const Byte* src, std::size_t size) {
  move_exactly<Bytes>(dst, src);
  move_exactly<Bytes>(dst + size - Bytes, src + size - Bytes);
}

/// Up to a line, or nothing.
HWY_INLINE void move_short(Byte* dst, const Byte* src, std::size_t size) {
  if (size >= 16) {
    size >= 32 ? move_both_ends<32>(dst, src, size) : move_both_ends<16>(dst, src, size);
  } else if (size >= 4) {
    size >= 8 ? move_both_ends<8>(dst, src, size) : move_both_ends<4>(dst, src, size);
  } else if (size >= 2) {
    move_both_ends<2>(dst, src, size);
  } else if (size == 1) {
    *dst = *src;
  }
}

/// `dst` is aligned to a line.
template <bool Streaming>
HWY_INLINE void move_line(Byte* dst, const Byte* src) {
  if constexpr (Streaming && has_vectors) {
    const hn::CappedTag<Byte, line_bytes> tag;
    constexpr std::size_t step = hn::MaxLanes(tag);
    // All loads come first, so that a miss never leaves a line half written.
    std::array<hn::Vec<decltype(tag)>, line_bytes / step> parts;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = hn::LoadU(tag, src + (i * step));
#pragma GCC unroll 4
    for (std::size_t i = 0; i < parts.size(); ++i) hn::Stream(parts[i], tag, dst + (i * step));
  } else {
    move_exactly<line_bytes>(dst, src);
  }
}

HWY_INLINE std::size_t bytes_to_line(const Byte* address) {
  return (0 - plan::address_of(address)) % line_bytes;
}

/// Never faults, so `base + offset` need not be valid.
HWY_INLINE void prefetch(const Byte* base, std::ptrdiff_t offset) {
  hwy::Prefetch(reinterpret_cast<const Byte*>(plan::stepped(plan::address_of(base), 1, offset)));
}

/// At least a line, through the cache. All stores but the first and last are aligned.
HWY_INLINE void move_long(Byte* dst, const Byte* src, std::size_t size) {
  move_exactly<line_bytes>(dst, src);
  const std::size_t last = size - line_bytes;
  for (std::size_t at = line_bytes - (plan::address_of(dst) % 32); at < last; at += line_bytes) {
    move_exactly<line_bytes>(dst + at, src + at);
  }
  move_exactly<line_bytes>(dst + last, src + last);
}

/// A run of at least a line. `ahead` leads from its source to the bytes that will be wanted next.
struct Run {
  const Byte* src;
  Byte* dst;
  std::size_t size;
  std::ptrdiff_t ahead;
};

/// Moves the runs side by side, a line from each in turn.
template <bool Streaming, std::size_t Count>
HWY_INLINE void move_together(std::array<Run, Count> runs) {
  std::size_t common = runs[0].size;
#pragma GCC unroll 4
  for (Run& run : runs) {
    const std::size_t head = bytes_to_line(run.dst);
    if (head != 0) {
      move_short(run.dst, run.src, head);
      run.src += head;
      run.dst += head;
      run.size -= head;
    }
    common = std::min(common, run.size);
  }
  common -= common % line_bytes;
  for (std::size_t at = 0; at < common; at += line_bytes) {
#pragma GCC unroll 4
    for (const Run& run : runs) {
      prefetch(run.src + at, run.ahead);
      move_line<Streaming>(run.dst + at, run.src + at);
    }
  }
#pragma GCC unroll 4
  for (const Run& run : runs) {
    std::size_t at = common;
    for (; at + line_bytes <= run.size; at += line_bytes) {
      move_line<Streaming>(run.dst + at, run.src + at);
    }
    if (at != run.size) {
      prefetch(run.src + run.size - 1, run.ahead);
      move_short(run.dst + at, run.src + at, run.size - at);
    }
  }
}

}  // namespace pitchwise::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
