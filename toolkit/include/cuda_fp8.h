/* The 8-bit floats e4m3 and e5m2. They are only converted; constructors saturate. */
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

typedef unsigned char __nv_fp8_storage_t;
typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef __cplusplus
#define PITCHWISE_FP8(T, fraction, has_infinity)                                                 \
  struct T {                                                                                     \
    typedef pitchwise_toolkit::SmallFormat<fraction, 8, has_infinity> Format;                    \
    T() = default;                                                                               \
    template <class Number,                                                                      \
              class = typename std::enable_if<std::is_convertible<Number, double>::value>::type> \
    PITCHWISE_METHOD explicit T(Number value)                                                    \
        : __x(Format::encode(value, pitchwise_toolkit::Rounding::rn, true)) {}                   \
    template <class Number,                                                                      \
              class = typename std::enable_if<std::is_convertible<float, Number>::value>::type>  \
    PITCHWISE_METHOD explicit operator Number() const {                                          \
      return Format::decode(__x);                                                                \
    }                                                                                            \
    __nv_fp8_storage_t __x;                                                                      \
  };
PITCHWISE_FP8(__nv_fp8_e4m3, 3, false)
PITCHWISE_FP8(__nv_fp8_e5m2, 2, true)
#undef PITCHWISE_FP8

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
#endif
