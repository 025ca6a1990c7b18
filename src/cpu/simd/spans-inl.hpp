// Kernels for lists of unrelated contiguous copies.
#if defined(PITCHWISE_SPANS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PITCHWISE_SPANS_INL
#undef PITCHWISE_SPANS_INL
#else
#define PITCHWISE_SPANS_INL
#endif

#include "cpu/simd/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pitchwise::cpu::HWY_NAMESPACE {

HWY_INLINE void move_span(const Span& span) {
  if (span.size > 4 * line_bytes) {
    move_wide(span.dst, span.src, span.size);
  } else if (span.size >= line_bytes) {
    // Too short to gain from aligning its stores.
    const std::size_t last = span.size - line_bytes;
    const auto end = load<line_bytes>(span.src + last);
    for (std::size_t at = 0; at < last; at += line_bytes) {
      move_exactly<line_bytes>(span.dst + at, span.src + at);
    }
    end.store(span.dst + last);
  } else {
    move_short(span.dst, span.src, span.size);
  }
}

HWY_INLINE Span span_of(const plan::RegionList::Head& head, plan::Shift shift) {
  return {reinterpret_cast<const Byte*>(head.src + shift.src),
          reinterpret_cast<Byte*>(head.dst + shift.dst), head.width};
}

inline void near_spans(Heads heads, plan::Shift shift, std::size_t /*streaming_size*/) {
  for (const auto& head : heads) move_span(span_of(head, shift));
}

/// Collects long spans until there is one for each stripe, and then streams them side by side.
class SpanStripes {
 public:
  // Not inlined: it would spill the caller's registers, and spills queue behind stores that miss.
  HWY_NOINLINE void add(Heads heads, std::size_t index, plan::Shift shift) {
    next_[count_] = heads[std::min(index + stripe_count, heads.size() - 1)].src + shift.src;
    waiting_[count_++] = span_of(heads[index], shift);
    if (count_ < stripe_count) return;
    stream_together(waiting_, next_);
    count_ = 0;
  }

  HWY_NOINLINE void finish() {
    for (const Span& span : std::span(waiting_).first(count_)) {
      stream_run(span.dst, span.src, span.size, burst_bytes);
    }
  }

 private:
  std::array<Span, stripe_count> waiting_;
  std::array<plan::Address, stripe_count> next_;
  std::size_t count_ = 0;
};

inline void far_spans(Heads heads, plan::Shift shift, std::size_t streaming_size) {
  constexpr std::size_t lead = 12;
  SpanStripes streamed;
  for (std::size_t i = 0; i < heads.size(); ++i) {
    // Prefetching both ends of a later span starts its TLB misses, which take the longest.
    const Span coming = span_of(heads[std::min(i + lead, heads.size() - 1)], shift);
    prefetch(coming.src, 0);
    if (coming.size < streaming_size) {
      prefetch(coming.dst, 0);
      prefetch(coming.src + coming.size - 1, 0);
      prefetch(coming.dst + coming.size - 1, 0);
      prefetch(coming.src + (coming.size / 2), 0);
      prefetch(coming.dst + (coming.size / 2), 0);
    } else {
      prefetch_partial_lines(coming.dst, 0, coming.size);
    }
    const Span span = span_of(heads[i], shift);
    if (span.size >= streaming_size) {
      streamed.add(heads, i, shift);
    } else {
      move_span(span);
    }
  }

  streamed.finish();
}

}  // namespace pitchwise::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
