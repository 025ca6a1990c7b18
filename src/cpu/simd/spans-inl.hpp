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
    move_long(span.dst, span.src, span.size);
  } else if (span.size >= line_bytes) {
    // Moving some bytes twice costs less than a branch on sizes that vary.
    const std::size_t last = span.size - line_bytes;
#pragma GCC unroll 4
    for (std::size_t line = 0; line < 4; ++line) {
      const std::size_t at = std::min(line * line_bytes, last);
      move_exactly<line_bytes>(span.dst + at, span.src + at);
    }
  } else {
    move_short(span.dst, span.src, span.size);
  }
}

inline void near_spans(const Span* spans, std::size_t count, std::size_t /*streaming_size*/) {
  for (std::size_t i = 0; i < count; ++i) move_span(spans[i]);
}

/// Long spans wait until there is one for each lane.
template <bool Streaming>
class SpanLanes {
 public:
  HWY_INLINE void add(const Span& span, const Span& later) {
    const plan::Address distance = plan::address_of(later.src) - plan::address_of(span.src);
    ahead_[count_] = look_ahead(span.size, static_cast<std::ptrdiff_t>(distance));
    waiting_[count_++] = span;
    if (count_ < lane_count) return;
    Streaming ? stream_together(waiting_, ahead_) : move_together(waiting_);
    count_ = 0;
  }

  HWY_INLINE void finish() {
    for (const Span& span : std::span(waiting_).first(count_)) {
      Streaming ? stream_run(span.dst, span.src, span.size, burst_bytes) : move_span(span);
    }
  }

 private:
  std::array<Span, lane_count> waiting_;
  std::array<std::ptrdiff_t, lane_count> ahead_;
  std::size_t count_ = 0;
};

inline void far_spans(const Span* spans, std::size_t count, std::size_t streaming_size) {
  constexpr std::size_t lead = 8;
  SpanLanes<false> cached;
  SpanLanes<true> streamed;
  for (std::size_t i = 0; i < count; ++i) {
    // One line of each side starts the page walks, which take longer than the rest.
    const Span& coming = spans[std::min(i + lead, count - 1)];
    prefetch(coming.src, 0);
    coming.size < streaming_size ? prefetch(coming.dst, 0)
                                 : prefetch_partial_lines(coming.dst, 0, coming.size);
    const Span& span = spans[i];
    const Span& later = spans[std::min(i + lane_count, count - 1)];
    if (span.size >= streaming_size) {
      streamed.add(span, later);
    } else if (span.size > 2 * burst_bytes) {
      cached.add(span, later);
    } else {
      move_span(span);
    }
  }
  cached.finish();
  streamed.finish();
}

}  // namespace pitchwise::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
