/* The 8-bit floats e4m3 and e5m2, alone and in twos and fours, and e8m0. They are only converted;
 * constructors saturate. */
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

typedef enum cudaRoundMode {
  cudaRoundNearest,
  cudaRoundZero,
  cudaRoundPosInf,
  cudaRoundMinInf
} cudaRoundMode;

#ifdef __cplusplus
#define PITCHWISE_FP8(T, fraction, has_infinity)                               \
  struct T {                                                                   \
    typedef pitchwise_toolkit::SmallFormat<fraction, 8, has_infinity> Format;  \
    T() = default;                                                             \
    template <class Number, class = decltype(Format::encode(Number()))>        \
    PITCHWISE_METHOD explicit T(Number value)                                  \
        : __x(Format::encode(value, pitchwise_toolkit::Rounding::rn, true)) {} \
    template <class Number, class = decltype(Format::encode(Number()))>        \
    PITCHWISE_METHOD explicit operator Number() const {                        \
      return Format::decode(__x);                                              \
    }                                                                          \
    __nv_fp8_storage_t __x;                                                    \
  };
PITCHWISE_FP8(__nv_fp8_e4m3, 3, false)
PITCHWISE_FP8(__nv_fp8_e5m2, 2, true)
#undef PITCHWISE_FP8

/* The first element is the lowest byte. */
#define PITCHWISE_FP8_VECTORS(format)                                                          \
  struct __nv_fp8x2_##format {                                                                 \
    __nv_fp8x2_##format() = default;                                                           \
    template <class Pair, class = decltype(Pair().y)>                                          \
    PITCHWISE_METHOD explicit __nv_fp8x2_##format(Pair pair)                                   \
        : __x(__nv_fp8_##format(pair.x).__x | __nv_fp8_##format(pair.y).__x << 8) {}           \
    PITCHWISE_METHOD explicit operator float2() const {                                        \
      return {__nv_fp8_##format::Format::decode(__x & 0xff),                                   \
              __nv_fp8_##format::Format::decode(__x >> 8)};                                    \
    }                                                                                          \
    PITCHWISE_METHOD explicit operator __half2() const {                                       \
      return __float22half2_rn(float2(*this));                                                 \
    }                                                                                          \
    __nv_fp8x2_storage_t __x;                                                                  \
  };                                                                                           \
  struct __nv_fp8x4_##format {                                                                 \
    __nv_fp8x4_##format() = default;                                                           \
    template <class Pair>                                                                      \
    PITCHWISE_METHOD explicit __nv_fp8x4_##format(Pair low, Pair high)                         \
        : __x(__nv_fp8x2_##format(low).__x | (unsigned)__nv_fp8x2_##format(high).__x << 16) {} \
    template <class Four, class = decltype(Four().w)>                                          \
    PITCHWISE_METHOD explicit __nv_fp8x4_##format(Four all)                                    \
        : __nv_fp8x4_##format(double2{all.x, all.y}, double2{all.z, all.w}) {}                 \
    PITCHWISE_METHOD explicit operator float4() const {                                        \
      typedef __nv_fp8_##format::Format Format;                                                \
      return {Format::decode(__x & 0xff), Format::decode(__x >> 8 & 0xff),                     \
              Format::decode(__x >> 16 & 0xff), Format::decode(__x >> 24)};                    \
    }                                                                                          \
    __nv_fp8x4_storage_t __x;                                                                  \
  };
PITCHWISE_FP8_VECTORS(e4m3)
PITCHWISE_FP8_VECTORS(e5m2)
#undef PITCHWISE_FP8_VECTORS

PITCHWISE_ANYWHERE __nv_fp8_storage_t __nv_cvt_double_to_fp8(double value,
                                                             __nv_saturation_t saturation,
                                                             __nv_fp8_interpretation_t format) {
  const pitchwise_toolkit::Rounding nearest = pitchwise_toolkit::Rounding::rn;
  return format == __NV_E4M3 ? __nv_fp8_e4m3::Format::encode(value, nearest, saturation)
                             : __nv_fp8_e5m2::Format::encode(value, nearest, saturation);
}

PITCHWISE_ANYWHERE __nv_fp8_storage_t __nv_cvt_float_to_fp8(float value,
                                                            __nv_saturation_t saturation,
                                                            __nv_fp8_interpretation_t format) {
  return __nv_cvt_double_to_fp8(value, saturation, format);
}

PITCHWISE_ANYWHERE __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t bits,
                                                      __nv_fp8_interpretation_t format) {
  return __half(format == __NV_E4M3 ? __nv_fp8_e4m3::Format::decode(bits)
                                    : __nv_fp8_e5m2::Format::decode(bits));
}

PITCHWISE_ANYWHERE __nv_fp8_storage_t __nv_cvt_halfraw_to_fp8(__half_raw value,
                                                              __nv_saturation_t saturation,
                                                              __nv_fp8_interpretation_t format) {
  return __nv_cvt_double_to_fp8(__half(value), saturation, format);
}

PITCHWISE_ANYWHERE __nv_fp8_storage_t __nv_cvt_bfloat16raw_to_fp8(
    __nv_bfloat16_raw value, __nv_saturation_t saturation, __nv_fp8_interpretation_t format) {
  return __nv_cvt_double_to_fp8(__nv_bfloat16(value), saturation, format);
}

PITCHWISE_ANYWHERE __nv_fp8x2_storage_t __nv_cvt_float2_to_fp8x2(float2 pair,
                                                                 __nv_saturation_t saturation,
                                                                 __nv_fp8_interpretation_t format) {
  return __nv_cvt_double_to_fp8(pair.x, saturation, format) |
         __nv_cvt_double_to_fp8(pair.y, saturation, format) << 8;
}

PITCHWISE_ANYWHERE __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t bits,
                                                          __nv_fp8_interpretation_t format) {
  return {__nv_cvt_fp8_to_halfraw(bits & 0xff, format).x,
          __nv_cvt_fp8_to_halfraw(bits >> 8, format).x};
}

/* e8m0 is a bare exponent, with no sign, zero or infinity. It rounds up, or else toward zero. */
PITCHWISE_ANYWHERE __nv_fp8_storage_t __nv_cvt_double_to_e8m0(double value,
                                                              __nv_saturation_t saturation,
                                                              cudaRoundMode rounding) {
  if (value != value) return 255;
  const unsigned long long bits = __builtin_bit_cast(unsigned long long, __builtin_fabs(value));
  const int exponent =
      (int)(bits >> 52) - 1023 + 127 + (rounding == cudaRoundPosInf && bits << 12 != 0);
  const bool stays_finite =
      saturation == __NV_SATFINITE || (rounding != cudaRoundPosInf && !__builtin_isinf(value));
  return exponent < 0 ? 0 : exponent < 255 ? exponent : 255 - stays_finite;
}

PITCHWISE_ANYWHERE __nv_fp8_storage_t __nv_cvt_float_to_e8m0(float value,
                                                             __nv_saturation_t saturation,
                                                             cudaRoundMode rounding) {
  return __nv_cvt_double_to_e8m0(value, saturation, rounding);
}

PITCHWISE_ANYWHERE __nv_fp8_storage_t __nv_cvt_bfloat16raw_to_e8m0(__nv_bfloat16_raw value,
                                                                   __nv_saturation_t saturation,
                                                                   cudaRoundMode rounding) {
  return __nv_cvt_double_to_e8m0(__nv_bfloat16(value), saturation, rounding);
}

PITCHWISE_ANYWHERE __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t bits) {
  return {(unsigned short)(bits == 0 ? 0x40 : bits == 255 ? 0x7fff : bits << 7)};
}

struct __nv_fp8_e8m0 {
  __nv_fp8_e8m0() = default;
  template <class Number, class = decltype(__nv_fp8_e4m3::Format::encode(Number()))>
  PITCHWISE_METHOD explicit __nv_fp8_e8m0(Number value)
      : __x(__nv_cvt_double_to_e8m0(value, __NV_SATFINITE, cudaRoundPosInf)) {}
  template <class Number, class = decltype(__nv_fp8_e4m3::Format::encode(Number()))>
  PITCHWISE_METHOD explicit operator Number() const {
    return (float)__nv_bfloat16(__nv_cvt_e8m0_to_bf16raw(__x));
  }
  __nv_fp8_storage_t __x;
};
#endif
