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
  if (span.size > line_bytes) {
    move_long(span.dst, span.src, span.size);
  } else {
    move_short(span.dst, span.src, span.size);
  }
}

inline void near_spans(const Span* spans, std::size_t count, std::size_t /*streaming_size*/) {
  for (std::size_t i = 0; i < count; ++i) move_span(spans[i]);
}

/// Starts the page walks and the first misses of a span.
HWY_INLINE void prefetch_start(const Span& span, bool streaming) {
  const auto size = static_cast<std::ptrdiff_t>(std::min(span.size, prefetch_bytes));
  for (std::ptrdiff_t at = 0; at < size; at += std::ptrdiff_t{line_bytes}) {
    prefetch(span.src, at);
    if (!streaming) prefetch(span.dst, at);
  }
  prefetch(span.src, size - 1);
  if (!streaming) prefetch(span.dst, size - 1);
}

/// Long spans wait until there is one for each lane.
template <bool Streaming>
class SpanLanes {
 public:
  HWY_INLINE void add(const Span& span) {
    waiting_[count_++] = {span.src, span.dst, span.size, prefetch_bytes};
    if (count_ < lane_count) return;
    move_together<Streaming>(waiting_);
    count_ = 0;
  }

  HWY_INLINE void finish() {
    for (std::size_t i = 0; i < count_; ++i) move_together<Streaming, 1>({waiting_[i]});
  }

 private:
  std::array<Run, lane_count> waiting_;
  std::size_t count_ = 0;
};

inline void far_spans(const Span* spans, std::size_t count, std::size_t streaming_size) {
  constexpr std::size_t lead = 8;
  SpanLanes<false> cached;
  SpanLanes<true> streamed;
  for (std::size_t i = 0; i < count + lead; ++i) {
    if (i < count) prefetch_start(spans[i], spans[i].size >= streaming_size);
    if (i < lead) continue;
    const Span& span = spans[i - lead];
    if (span.size >= streaming_size) {
      streamed.add(span);
    } else if (span.size > 2 * prefetch_bytes) {
      cached.add(span);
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
