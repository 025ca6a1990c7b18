/* What the lanes of a warp do together. A form without a mask takes the lanes that have come to it.
 */
#pragma once

namespace pitchwise_toolkit {

#ifdef PITCHWISE_HIP_SOURCE
typedef unsigned long long Lanes;
#else
typedef unsigned Lanes;
#endif

template <class _Tp>
PITCHWISE_DEVICE unsigned long long bits_of(_Tp value) {
  static_assert(sizeof(_Tp) <= 8, "a value to match has at most 8 bytes");
  unsigned long long bits = 0;
  __builtin_memcpy(&bits, &value, sizeof(_Tp));
  return bits;
}

/* One or two words, each through `shuffle`. */
template <class _Tp, class Shuffle>
PITCHWISE_DEVICE _Tp by_words(_Tp value, Shuffle shuffle) {
  const unsigned long long bits = bits_of(value);
  unsigned long long result = shuffle((unsigned)bits);
  if (sizeof(_Tp) > 4) result |= (unsigned long long)shuffle((unsigned)(bits >> 32)) << 32;
  __builtin_memcpy(&value, &result, sizeof(_Tp));
  return value;
}

}  // namespace pitchwise_toolkit

#define PITCHWISE_SHUFFLE(_Tp, name, mode, clamp, Lane)                                            \
  PITCHWISE_DEVICE _Tp name##_sync(pitchwise_toolkit::Lanes mask, _Tp value, Lane lane,            \
                                   int width = 32) {                                               \
    return pitchwise_toolkit::by_words(value, [=](unsigned word) __attribute__((always_inline,     \
                                                                                nodebug)) {        \
      return (unsigned)__nvvm_shfl_sync_##mode##_i32(mask, word, lane, (32 - width) << 8 | clamp); \
    });                                                                                            \
  }                                                                                                \
  PITCHWISE_DEVICE _Tp name(_Tp value, Lane lane, int width = 32) {                                \
    return pitchwise_toolkit::by_words(                                                            \
        value, [=](unsigned word) __attribute__((always_inline, nodebug)) {                        \
          asm volatile("shfl." #mode ".b32 %0, %0, %1, %2;"                                        \
                       : "+r"(word)                                                                \
                       : "r"(lane), "r"((32 - width) << 8 | clamp));                               \
          return word;                                                                             \
        });                                                                                        \
  }
#define PITCHWISE_SHUFFLES(_Tp)                      \
  PITCHWISE_SHUFFLE(_Tp, __shfl, idx, 31, int)       \
  PITCHWISE_SHUFFLE(_Tp, __shfl_xor, bfly, 31, int)  \
  PITCHWISE_SHUFFLE(_Tp, __shfl_up, up, 0, unsigned) \
  PITCHWISE_SHUFFLE(_Tp, __shfl_down, down, 31, unsigned)
PITCHWISE_SHUFFLES(int)
PITCHWISE_SHUFFLES(unsigned)
PITCHWISE_SHUFFLES(long)
PITCHWISE_SHUFFLES(unsigned long)
PITCHWISE_SHUFFLES(long long)
PITCHWISE_SHUFFLES(unsigned long long)
PITCHWISE_SHUFFLES(float)
PITCHWISE_SHUFFLES(double)
#undef PITCHWISE_SHUFFLES
#undef PITCHWISE_SHUFFLE

PITCHWISE_DEVICE void __syncwarp(pitchwise_toolkit::Lanes mask = ~0u) {
  __nvvm_bar_warp_sync(mask);
}
PITCHWISE_DEVICE pitchwise_toolkit::Lanes __activemask() { return __clang_activemask(); }
PITCHWISE_DEVICE int __all_sync(pitchwise_toolkit::Lanes mask, int predicate) {
  return __nvvm_vote_all_sync(mask, predicate);
}
PITCHWISE_DEVICE int __any_sync(pitchwise_toolkit::Lanes mask, int predicate) {
  return __nvvm_vote_any_sync(mask, predicate);
}
PITCHWISE_DEVICE pitchwise_toolkit::Lanes __ballot_sync(pitchwise_toolkit::Lanes mask,
                                                        int predicate) {
  return __nvvm_vote_ballot_sync(mask, predicate);
}

PITCHWISE_DEVICE pitchwise_toolkit::Lanes __ballot(int predicate) {
  unsigned lanes;
  asm volatile("{ .reg .pred %%is_set; setp.ne.s32 %%is_set, %1, 0; vote.ballot.b32 %0, %%is_set; }"
               : "=r"(lanes)
               : "r"(predicate));
  return lanes;
}
PITCHWISE_DEVICE int __any(int predicate) { return __ballot(predicate) != 0; }
PITCHWISE_DEVICE int __all(int predicate) { return __ballot(!predicate) == 0; }

template <class _Tp>
PITCHWISE_DEVICE pitchwise_toolkit::Lanes __match_any_sync(pitchwise_toolkit::Lanes mask,
                                                           _Tp value) {
  unsigned lanes = mask;
  asm volatile("match.any.sync.b64 %0, %1, %0;"
               : "+r"(lanes)
               : "l"(pitchwise_toolkit::bits_of(value)));
  return lanes;
}

template <class _Tp>
PITCHWISE_DEVICE pitchwise_toolkit::Lanes __match_all_sync(pitchwise_toolkit::Lanes mask, _Tp value,
                                                           int* all_match) {
  *all_match = __match_any_sync(mask, value) == (unsigned)mask;
  return *all_match ? (unsigned)mask : 0;
}

#define PITCHWISE_REDUCE(operation, type, _Tp)                                                 \
  PITCHWISE_DEVICE _Tp __reduce_##operation##_sync(pitchwise_toolkit::Lanes mask, _Tp value) { \
    asm volatile("redux.sync." #operation type " %0, %0, %1;"                                  \
                 : "+r"(value)                                                                 \
                 : "r"((unsigned)mask));                                                       \
    return value;                                                                              \
  }
PITCHWISE_REDUCE(add, ".s32", int)
PITCHWISE_REDUCE(add, ".u32", unsigned)
PITCHWISE_REDUCE(min, ".s32", int)
PITCHWISE_REDUCE(min, ".u32", unsigned)
PITCHWISE_REDUCE(max, ".s32", int)
PITCHWISE_REDUCE(max, ".u32", unsigned)
PITCHWISE_REDUCE(and, ".b32", unsigned)
PITCHWISE_REDUCE(or, ".b32", unsigned)
PITCHWISE_REDUCE(xor, ".b32", unsigned)
#undef PITCHWISE_REDUCE
