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
inline constexpr std::size_t widest_vector = std::min<std::size_t>(HWY_MAX_BYTES, line_bytes);

/// As std::array. GCC gives an implicit constructor no target, so it could not make NEON's vectors.
template <class Vector, std::size_t Count>
class Vectors {
 public:
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init, modernize-use-equals-default)
  HWY_INLINE Vectors() {}
  HWY_INLINE Vector& operator[](std::size_t index) { return all_[index]; }
  HWY_INLINE const Vector& operator[](std::size_t index) const { return all_[index]; }

 private:
  Vector all_[Count];
};

/// Bytes held in registers. Moves that overlap load all they need before they store: a load that
/// follows a store to the same offset in another page stalls on a false dependency (4K aliasing).
template <std::size_t Bytes, bool InVectors = (has_vectors && Bytes >= 16)>
class InRegisters {
 public:
  HWY_INLINE void load(const Byte* src) { std::memcpy(&bytes_, src, Bytes); }
  HWY_INLINE void store(Byte* dst) const { std::memcpy(dst, &bytes_, Bytes); }
  HWY_INLINE void stream(Byte* dst) const { store(dst); }

 private:
  std::array<Byte, Bytes> bytes_;
};

template <std::size_t Bytes>
class InRegisters<Bytes, true> {
 public:
  HWY_INLINE InRegisters() {}  // NOLINT(modernize-use-equals-default): see Vectors
  HWY_INLINE void load(const Byte* src) {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < count; ++i) parts_[i] = hn::LoadU(Tag(), src + (i * step));
  }
  HWY_INLINE void store(Byte* dst) const {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < count; ++i) hn::StoreU(parts_[i], Tag(), dst + (i * step));
  }
  /// Non-temporal stores; `dst` is aligned to a cache line.
  HWY_INLINE void stream(Byte* dst) const {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < count; ++i) hn::Stream(parts_[i], Tag(), dst + (i * step));
  }

 private:
  using Tag = hn::CappedTag<Byte, Bytes>;
  static constexpr std::size_t step = hn::MaxLanes(Tag());
  static constexpr std::size_t count = Bytes / step;
  Vectors<hn::Vec<Tag>, count> parts_;
};

template <std::size_t Bytes>
HWY_INLINE InRegisters<Bytes> load(const Byte* src) {
  InRegisters<Bytes> held;
  held.load(src);
  return held;
}

template <std::size_t Bytes>
HWY_INLINE void move_exactly(Byte* dst, const Byte* src) {
  load<Bytes>(src).store(dst);
}

/// For a size from Bytes to 2 * Bytes: two moves that overlap in the middle.
template <std::size_t Bytes>
HWY_INLINE void move_both_ends(Byte* dst, const Byte* src, std::size_t size) {
  const auto first = load<Bytes>(src);
  const auto last = load<Bytes>(src + size - Bytes);
  first.store(dst);
  last.store(dst + size - Bytes);
}

/// For a size from 0 to one cache line.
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

HWY_INLINE std::size_t bytes_to_line(const Byte* address) {
  return (0 - plan::address_of(address)) % line_bytes;
}

/// Never faults, so `base + offset` need not be valid.
HWY_INLINE void prefetch(const Byte* base, std::ptrdiff_t offset) {
  hwy::Prefetch(reinterpret_cast<const Byte*>(plan::stepped(plan::address_of(base), 1, offset)));
}

/// For a size of at least a cache line. All stores but the first and last are aligned.
HWY_INLINE void move_long(Byte* dst, const Byte* src, std::size_t size) {
  constexpr std::size_t alignment = std::max(widest_vector, line_bytes / 2);
  const std::size_t end = size - line_bytes;
  const auto first = load<alignment>(src);
  const auto last = load<line_bytes>(src + end);
  std::size_t at = alignment - (plan::address_of(dst) % alignment);
  for (; at + line_bytes < end; at += 2 * line_bytes) {
    move_exactly<2 * line_bytes>(dst + at, src + at);
  }
  if (at < end) move_exactly<line_bytes>(dst + at, src + at);
  first.store(dst);
  last.store(dst + end);
}

/// A streaming stripe writes this much before the next stripe's turn. Alternating after every line
/// is up to five times slower, because of 4K aliasing (see InRegisters).
inline constexpr std::size_t burst_bytes = 8 * line_bytes;

/// From a burst on, the C library is worth a call: it knows this processor's string instructions
/// and aliasing.
HWY_INLINE void move_wide(Byte* dst, const Byte* src, std::size_t size) {
  if (size < burst_bytes) return move_long(dst, src, size);
  std::memcpy(dst, src, size);
}

/// Streams whole cache lines, and prefetches the source `ahead` bytes further on.
HWY_INLINE void stream_lines(Byte* dst, const Byte* src, std::size_t size, std::ptrdiff_t ahead) {
  for (std::size_t at = 0; at < size; at += line_bytes) {
    prefetch(src + at, ahead);
    load<line_bytes>(src + at).stream(dst + at);
  }
}

/// Streams a run of at least a cache line. Partial lines at either end get ordinary stores.
HWY_INLINE void stream_run(Byte* dst, const Byte* src, std::size_t size, std::ptrdiff_t ahead) {
  const std::size_t head = bytes_to_line(dst);
  const std::size_t tail = (size - head) % line_bytes;
  if (head != 0) {
    prefetch(src, ahead);
    move_short(dst, src, head);
  }
  stream_lines(dst + head, src + head, size - head - tail, ahead);
  if (tail != 0) {
    prefetch(src + size - 1, ahead);
    move_short(dst + size - tail, src + size - tail, tail);
  }
}

/// Fetches the lines that a run at `dst + offset` will write only in part. A store that misses
/// would hold up the streaming stores behind it.
HWY_INLINE void prefetch_partial_lines(const Byte* dst, std::ptrdiff_t offset, std::size_t size) {
  const plan::Address start = plan::stepped(plan::address_of(dst), 1, offset);
  if (start % line_bytes != 0) prefetch(dst, offset);
  if ((start + size) % line_bytes != 0) prefetch(dst + size, offset);
}

/// Streams spans of at least a line side by side, a burst from each in turn. Each burst prefetches
/// the next, and the last burst prefetches the source at `next`.
HWY_INLINE void stream_together(std::array<Span, stripe_count> spans,
                                const std::array<plan::Address, stripe_count>& next) {
  std::size_t shortest = spans[0].size;
#pragma GCC unroll 4
  for (const Span& span : spans) shortest = std::min(shortest, span.size);
  for (; shortest >= 2 * burst_bytes; shortest -= burst_bytes) {
    for (Span& span : spans) {
      const std::size_t burst = burst_bytes - (plan::address_of(span.dst) % line_bytes);
      stream_run(span.dst, span.src, burst, burst_bytes);
      span = {span.src + burst, span.dst + burst, span.size - burst};
    }
  }
#pragma GCC unroll 4
  for (std::size_t i = 0; i < stripe_count; ++i) {
    const auto ahead = static_cast<std::ptrdiff_t>(next[i] - plan::address_of(spans[i].src));
    stream_run(spans[i].dst, spans[i].src, spans[i].size, ahead);
  }
}

}  // namespace pitchwise::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
