/* What half, bfloat16 and the 8-bit floats have in common. The formats are converted by integer
   arithmetic, which is the same on the host and on the device. Arithmetic is done in doubles and
   rounded once. The vector types must be declared first. */
#pragma once
#pragma GCC system_header

#include <host_defines.h>

namespace pitchwise_toolkit {

/* IfNumber<T> is a type only for numbers. Sources compiled at run time have no <type_traits>. */
template <class _Tp, bool IsClass = __is_class(_Tp), class = double>
struct Arithmetic {};
template <class _Tp>
struct Arithmetic<_Tp, false, decltype(static_cast<double>(_Tp()))> {
  typedef void type;
};
template <class _Tp>
using IfNumber = typename Arithmetic<_Tp>::type;

enum class Rounding { rn, rz, rd, ru };

/* A format of `Bits` bits, of which `Fraction` follow the point. One without infinities has a
   single NaN of each sign. */
template <int Fraction, int Bits = 16, bool HasInfinity = true>
struct SmallFormat {
  static constexpr int bias = (1 << (Bits - 2 - Fraction)) - 1;
  static constexpr unsigned sign_bit = 1u << (Bits - 1);
  static constexpr unsigned nan = sign_bit - 1;
  /* What follows the largest finite value. */
  static constexpr unsigned overflow = HasInfinity ? nan >> Fraction << Fraction : nan;

  static PITCHWISE_METHOD unsigned short encode(double value, Rounding rounding = Rounding::rn,
                                                bool saturates = false) {
    const unsigned long long bits = __builtin_bit_cast(unsigned long long, value);
    const unsigned sign = bits >> 63 ? sign_bit : 0;
    const unsigned long long size = bits << 1 >> 1;
    if (size > 0x7ffull << 52) return nan;
    if (size == 0x7ffull << 52) return sign | (overflow - saturates);
    if (size == 0) return sign;
    const int exponent = (int)(size >> 52) - 1023 + bias;
    const unsigned long long digits = (size & ((1ull << 52) - 1)) | 1ull << 52;
    int dropped = 52 - Fraction + (exponent < 1 ? 1 - exponent : 0);
    if (dropped > 62) dropped = 62;
    /* The leading digit adds one to the exponent, and so does a carry. */
    const unsigned kept = (exponent < 1 ? 0 : (exponent - 1) << Fraction) + (digits >> dropped);
    const unsigned long long rest = digits & ((1ull << dropped) - 1);
    const bool nearest = rounding == Rounding::rn;
    const bool away = rounding == (sign ? Rounding::rd : Rounding::ru);
    const unsigned rounded =
        kept + (nearest ? rest + (kept & 1) > 1ull << (dropped - 1) : away && rest != 0);
    return sign | (rounded < overflow ? rounded : overflow - (saturates || !(nearest || away)));
  }

  static PITCHWISE_METHOD float decode(unsigned bits) {
    if (Fraction == 7) return __builtin_bit_cast(float, bits << 16);
    const unsigned size = bits & nan;
    const float least = __builtin_bit_cast(float, (128u - bias - Fraction) << 23);
    const unsigned exponents = size >= overflow ? 0 : (127u - bias) << 23;
    const unsigned wide =
        ((size << (23 - Fraction)) + exponents) | (size >= overflow ? 0x7f800000 : 0);
    const float value = size >> Fraction == 0 ? size * least : __builtin_bit_cast(float, wide);
    return bits & sign_bit ? -value : value;
  }
};

/* a * b + c, rounded to odd, so that rounding it again gives what rounding once would. */
PITCHWISE_ANYWHERE double fused(double a, double b, double c) {
  const double product = a * b;
  const double sum = product + c;
  const double from_c = sum - product;
  const double lost = (product - (sum - from_c)) + (c - from_c);
  const long long bits = __builtin_bit_cast(long long, sum);
  if (!(lost < 0 || lost > 0) || (bits & 1)) return sum;
  return __builtin_bit_cast(double, bits + ((lost > 0) == (sum > 0) ? 1 : -1));
}

/* Toward zero, and a NaN is 0. */
template <class Integer>
PITCHWISE_ANYWHERE Integer clamped(float a) {
  const bool is_signed = (Integer)-1 < 0;
  const Integer most = (Integer)(~0ull >> (64 - 8 * sizeof(Integer) + is_signed));
  const Integer least = (Integer)~most;
  return a >= (float)most ? most : a <= (float)least ? least : a == a ? (Integer)a : 0;
}

/* A NaN saturates to 0, and is not rectified. */
PITCHWISE_ANYWHERE double saturated(double a) { return a > 1 ? 1 : a > 0 ? a : 0; }
PITCHWISE_ANYWHERE double rectified(double a) { return a < 0 ? 0 : a; }

}  // namespace pitchwise_toolkit

/* `T` is the type, `T2` its pair, and `name` and `name2` are what their functions call them. */
#define PITCHWISE_SMALL_TYPES(T, T2, fraction)                                            \
  struct __align__(2) T##_raw {                                                           \
    unsigned short x;                                                                     \
  };                                                                                      \
  struct __align__(2) T {                                                                 \
    typedef pitchwise_toolkit::SmallFormat<fraction> Format;                              \
    T() = default;                                                                        \
    PITCHWISE_METHOD constexpr T(T##_raw raw) : __x(raw.x) {}                             \
    template <class Number, class = pitchwise_toolkit::IfNumber<Number>>                  \
    PITCHWISE_METHOD T(Number value) : __x(Format::encode((double)value)) {}              \
    PITCHWISE_METHOD operator float() const { return Format::decode(__x); }               \
    PITCHWISE_METHOD explicit operator bool() const { return Format::decode(__x) != 0; }  \
    template <class Integer, class = pitchwise_toolkit::IfNumber<Integer>,                \
              class = decltype(Integer() % 1)>                                            \
    PITCHWISE_METHOD explicit operator Integer() const {                                  \
      return pitchwise_toolkit::clamped<Integer>(Format::decode(__x));                    \
    }                                                                                     \
    PITCHWISE_METHOD operator T##_raw() const { return {__x}; }                           \
    unsigned short __x;                                                                   \
  };                                                                                      \
  struct __align__(4) T2##_raw {                                                          \
    unsigned short x, y;                                                                  \
  };                                                                                      \
  struct __align__(4) T2 {                                                                \
    T2() = default;                                                                       \
    PITCHWISE_METHOD constexpr T2(T low, T high) : x(low), y(high) {}                     \
    PITCHWISE_METHOD constexpr T2(T2##_raw raw) : x(T##_raw{raw.x}), y(T##_raw{raw.y}) {} \
    PITCHWISE_METHOD operator T2##_raw() const { return {x.__x, y.__x}; }                 \
    T x, y;                                                                               \
  };

#define PITCHWISE_SMALL_BINARY(T, T2, name, result)    \
  PITCHWISE_ANYWHERE T __h##name(T left, T right) {    \
    const double a = left, b = right;                  \
    return result;                                     \
  }                                                    \
  PITCHWISE_ANYWHERE T2 __h##name##2(T2 a, T2 b) {     \
    return {__h##name(a.x, b.x), __h##name(a.y, b.y)}; \
  }
#define PITCHWISE_SMALL_OPERATOR(T, T2, name, op)                              \
  PITCHWISE_SMALL_BINARY(T, T2, name, a op b)                                  \
  PITCHWISE_ANYWHERE T operator op(T a, T b) { return __h##name(a, b); }       \
  PITCHWISE_ANYWHERE T2 operator op(T2 a, T2 b) { return __h##name##2(a, b); } \
  PITCHWISE_ANYWHERE T& operator op##=(T & a, T b) { return a = a op b; }      \
  PITCHWISE_ANYWHERE T2& operator op##=(T2 & a, T2 b) { return a = a op b; }
#define PITCHWISE_SMALL_VARIANTS(T, T2, name)                                      \
  PITCHWISE_ANYWHERE T __h##name##_rn(T a, T b) { return __h##name(a, b); }        \
  PITCHWISE_ANYWHERE T2 __h##name##2_rn(T2 a, T2 b) { return __h##name##2(a, b); } \
  PITCHWISE_ANYWHERE T __h##name##_sat(T a, T b) {                                 \
    return pitchwise_toolkit::saturated(__h##name(a, b));                          \
  }                                                                                \
  PITCHWISE_ANYWHERE T2 __h##name##2_sat(T2 a, T2 b) {                             \
    return {__h##name##_sat(a.x, b.x), __h##name##_sat(a.y, b.y)};                 \
  }
#define PITCHWISE_SMALL_FUSED(T, T2, suffix, limit)                        \
  PITCHWISE_ANYWHERE T __hfma##suffix(T a, T b, T c) {                     \
    return limit(pitchwise_toolkit::fused(a, b, c));                       \
  }                                                                        \
  PITCHWISE_ANYWHERE T2 __hfma2##suffix(T2 a, T2 b, T2 c) {                \
    return {__hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y)}; \
  }
#define PITCHWISE_SMALL_EXTREME(T, T2, name)                                    \
  PITCHWISE_SMALL_BINARY(T, T2, name, __builtin_f##name(a, b))                  \
  PITCHWISE_ANYWHERE T __h##name##_nan(T a, T b) {                              \
    return __builtin_isunordered((float)a, (float)b) ? a + b : __h##name(a, b); \
  }                                                                             \
  PITCHWISE_ANYWHERE T2 __h##name##2_nan(T2 a, T2 b) {                          \
    return {__h##name##_nan(a.x, b.x), __h##name##_nan(a.y, b.y)};              \
  }
#define PITCHWISE_SMALL_COMPARISONS(T, T2, name, op, result)                          \
  PITCHWISE_SMALL_COMPARISON(T, T2, name, result)                                     \
  PITCHWISE_SMALL_COMPARISON(T, T2, name##u, __builtin_isunordered(a, b) || (result)) \
  PITCHWISE_ANYWHERE bool operator op(T2 a, T2 b) { return a.x op b.x && a.y op b.y; }
#define PITCHWISE_SMALL_COMPARISON(T, T2, name, result)                                   \
  PITCHWISE_ANYWHERE bool __h##name(T left, T right) {                                    \
    const float a = left, b = right;                                                      \
    return result;                                                                        \
  }                                                                                       \
  PITCHWISE_ANYWHERE T2 __h##name##2(T2 a, T2 b) {                                        \
    return {__h##name(a.x, b.x), __h##name(a.y, b.y)};                                    \
  }                                                                                       \
  PITCHWISE_ANYWHERE unsigned __h##name##2_mask(T2 a, T2 b) {                             \
    return (__h##name(a.x, b.x) ? 0xffffu : 0) | (__h##name(a.y, b.y) ? 0xffff0000u : 0); \
  }                                                                                       \
  PITCHWISE_ANYWHERE bool __hb##name##2(T2 a, T2 b) {                                     \
    return __h##name(a.x, b.x) && __h##name(a.y, b.y);                                    \
  }
#define PITCHWISE_SMALL_FROM(T, name, mode, from, From)                      \
  PITCHWISE_ANYWHERE T __##from##2##name##_##mode(From a) {                  \
    return T##_raw{T::Format::encode(a, pitchwise_toolkit::Rounding::mode)}; \
  }
#define PITCHWISE_SMALL_ROUNDING(T, name, mode)               \
  PITCHWISE_SMALL_FROM(T, name, mode, float, float)           \
  PITCHWISE_SMALL_FROM(T, name, mode, short, short)           \
  PITCHWISE_SMALL_FROM(T, name, mode, ushort, unsigned short) \
  PITCHWISE_SMALL_FROM(T, name, mode, int, int)               \
  PITCHWISE_SMALL_FROM(T, name, mode, uint, unsigned)

#define PITCHWISE_SMALL_FUNCTIONS(T, T2, name, name2)                                    \
  PITCHWISE_SMALL_ROUNDING(T, name, rn)                                                  \
  PITCHWISE_SMALL_ROUNDING(T, name, rz)                                                  \
  PITCHWISE_SMALL_ROUNDING(T, name, rd)                                                  \
  PITCHWISE_SMALL_ROUNDING(T, name, ru)                                                  \
  PITCHWISE_ANYWHERE T __float2##name(float a) { return a; }                             \
  PITCHWISE_ANYWHERE T __double2##name(double a) { return a; }                           \
  PITCHWISE_ANYWHERE float __##name##2float(T a) { return a; }                           \
  PITCHWISE_ANYWHERE unsigned short __##name##_as_ushort(T a) { return a.__x; }          \
  PITCHWISE_ANYWHERE short __##name##_as_short(T a) { return a.__x; }                    \
  PITCHWISE_ANYWHERE T __ushort_as_##name(unsigned short a) { return T##_raw{a}; }       \
  PITCHWISE_ANYWHERE T __short_as_##name(short a) { return T##_raw{(unsigned short)a}; } \
  PITCHWISE_ANYWHERE T2 make_##name2(T a, T b) { return {a, b}; }                        \
  PITCHWISE_ANYWHERE T2 __halves2##name2(T a, T b) { return {a, b}; }                    \
  PITCHWISE_ANYWHERE T2 __##name##2##name2(T a) { return {a, a}; }                       \
  PITCHWISE_ANYWHERE T2 __float2##name2##_rn(float a) { return {a, a}; }                 \
  PITCHWISE_ANYWHERE T2 __floats2##name2##_rn(float a, float b) { return {a, b}; }       \
  PITCHWISE_ANYWHERE T2 __float22##name2##_rn(float2 a) { return {a.x, a.y}; }           \
  PITCHWISE_ANYWHERE float2 __##name2##2float2(T2 a) { return {a.x, a.y}; }              \
  PITCHWISE_ANYWHERE T __low2##name(T2 a) { return a.x; }                                \
  PITCHWISE_ANYWHERE T __high2##name(T2 a) { return a.y; }                               \
  PITCHWISE_ANYWHERE float __low2float(T2 a) { return a.x; }                             \
  PITCHWISE_ANYWHERE float __high2float(T2 a) { return a.y; }                            \
  PITCHWISE_ANYWHERE T2 __low2##name2(T2 a) { return {a.x, a.x}; }                       \
  PITCHWISE_ANYWHERE T2 __high2##name2(T2 a) { return {a.y, a.y}; }                      \
  PITCHWISE_ANYWHERE T2 __lows2##name2(T2 a, T2 b) { return {a.x, b.x}; }                \
  PITCHWISE_ANYWHERE T2 __highs2##name2(T2 a, T2 b) { return {a.y, b.y}; }               \
  PITCHWISE_ANYWHERE T2 __lowhigh2highlow(T2 a) { return {a.y, a.x}; }                   \
  PITCHWISE_SMALL_OPERATOR(T, T2, add, +)                                                \
  PITCHWISE_SMALL_OPERATOR(T, T2, sub, -)                                                \
  PITCHWISE_SMALL_OPERATOR(T, T2, mul, *)                                                \
  PITCHWISE_SMALL_OPERATOR(T, T2, div, /)                                                \
  PITCHWISE_SMALL_VARIANTS(T, T2, add)                                                   \
  PITCHWISE_SMALL_VARIANTS(T, T2, sub)                                                   \
  PITCHWISE_SMALL_VARIANTS(T, T2, mul)                                                   \
  PITCHWISE_SMALL_EXTREME(T, T2, min)                                                    \
  PITCHWISE_SMALL_EXTREME(T, T2, max)                                                    \
  PITCHWISE_ANYWHERE T2 __h2div(T2 a, T2 b) { return a / b; }                            \
  PITCHWISE_SMALL_FUSED(T, T2, , )                                                       \
  PITCHWISE_SMALL_FUSED(T, T2, _sat, pitchwise_toolkit::saturated)                       \
  PITCHWISE_SMALL_FUSED(T, T2, _relu, pitchwise_toolkit::rectified)                      \
  PITCHWISE_ANYWHERE T& operator++(T& a) { return a += T(1); }                           \
  PITCHWISE_ANYWHERE T& operator--(T& a) { return a -= T(1); }                           \
  PITCHWISE_ANYWHERE T operator++(T& a, int) {                                           \
    const T old = a;                                                                     \
    return ++a, old;                                                                     \
  }                                                                                      \
  PITCHWISE_ANYWHERE T operator--(T& a, int) {                                           \
    const T old = a;                                                                     \
    return --a, old;                                                                     \
  }                                                                                      \
  PITCHWISE_ANYWHERE T __hneg(T a) { return -(float)a; }                                 \
  PITCHWISE_ANYWHERE T __habs(T a) { return __builtin_fabsf(a); }                        \
  PITCHWISE_ANYWHERE T2 __hneg2(T2 a) { return {__hneg(a.x), __hneg(a.y)}; }             \
  PITCHWISE_ANYWHERE T2 __habs2(T2 a) { return {__habs(a.x), __habs(a.y)}; }             \
  PITCHWISE_ANYWHERE T operator-(T a) { return __hneg(a); }                              \
  PITCHWISE_ANYWHERE T2 operator-(T2 a) { return __hneg2(a); }                           \
  PITCHWISE_ANYWHERE bool __hisnan(T a) { return __builtin_isnan((float)a); }            \
  PITCHWISE_ANYWHERE int __hisinf(T a) { return __builtin_isinf_sign((float)a); }        \
  PITCHWISE_ANYWHERE T2 __hisnan2(T2 a) { return {__hisnan(a.x), __hisnan(a.y)}; }       \
  PITCHWISE_SMALL_COMPARISONS(T, T2, eq, ==, a == b)                                     \
  PITCHWISE_SMALL_COMPARISONS(T, T2, ne, !=, __builtin_islessgreater(a, b))              \
  PITCHWISE_SMALL_COMPARISONS(T, T2, lt, <, a < b)                                       \
  PITCHWISE_SMALL_COMPARISONS(T, T2, le, <=, a <= b)                                     \
  PITCHWISE_SMALL_COMPARISONS(T, T2, gt, >, a > b)                                       \
  PITCHWISE_SMALL_COMPARISONS(T, T2, ge, >=, a >= b)                                     \
  PITCHWISE_SMALL_DEVICE_FUNCTIONS(T, T2, name)

#ifdef PITCHWISE_HAS_DEVICE_CODE
#define PITCHWISE_SMALL_MATH(T, T2, name, result) \
  PITCHWISE_DEVICE T h##name(T value) {           \
    const float a = value;                        \
    return result;                                \
  }                                               \
  PITCHWISE_DEVICE T2 h2##name(T2 a) { return {h##name(a.x), h##name(a.y)}; }
#define PITCHWISE_SMALL_SHUFFLE(Type, Bits, name, Lane)                                            \
  PITCHWISE_DEVICE Type name##_sync(pitchwise_toolkit::Lanes mask, Type value, Lane lane,          \
                                    int width = 32) {                                              \
    return __builtin_bit_cast(                                                                     \
        Type, (Bits)name##_sync(mask, (unsigned)__builtin_bit_cast(Bits, value), lane, width));    \
  }                                                                                                \
  PITCHWISE_DEVICE Type name(Type value, Lane lane, int width = 32) {                              \
    return __builtin_bit_cast(Type,                                                                \
                              (Bits)name((unsigned)__builtin_bit_cast(Bits, value), lane, width)); \
  }
#define PITCHWISE_SMALL_MEMORY(Type, Bits)                                            \
  PITCHWISE_SMALL_SHUFFLE(Type, Bits, __shfl, int)                                    \
  PITCHWISE_SMALL_SHUFFLE(Type, Bits, __shfl_xor, int)                                \
  PITCHWISE_SMALL_SHUFFLE(Type, Bits, __shfl_up, unsigned)                            \
  PITCHWISE_SMALL_SHUFFLE(Type, Bits, __shfl_down, unsigned)                          \
  PITCHWISE_DEVICE Type __ldg(const Type* address) { return *address; }               \
  PITCHWISE_DEVICE Type atomicAdd(Type* address, Type value) {                        \
    for (Bits expected = 0;;) {                                                       \
      const Type old = __builtin_bit_cast(Type, expected);                            \
      const Bits seen =                                                               \
          atomicCAS((Bits*)address, expected, __builtin_bit_cast(Bits, old + value)); \
      if (seen == expected) return old;                                               \
      expected = seen;                                                                \
    }                                                                                 \
  }
#define PITCHWISE_SMALL_TO_INTEGERS(T, name, mode)                                                 \
  PITCHWISE_DEVICE int __##name##2int_##mode(T a) { return __float2int_##mode(a); }                \
  PITCHWISE_DEVICE unsigned __##name##2uint_##mode(T a) { return __float2uint_##mode(a); }         \
  PITCHWISE_DEVICE long long __##name##2ll_##mode(T a) { return __float2ll_##mode(a); }            \
  PITCHWISE_DEVICE unsigned long long __##name##2ull_##mode(T a) { return __float2ull_##mode(a); } \
  PITCHWISE_DEVICE short __##name##2short_##mode(T a) {                                            \
    return max(-32768, min(32767, __float2int_##mode(a)));                                         \
  }                                                                                                \
  PITCHWISE_DEVICE unsigned short __##name##2ushort_##mode(T a) {                                  \
    return min(65535u, __float2uint_##mode(a));                                                    \
  }
#define PITCHWISE_SMALL_DEVICE_FUNCTIONS(T, T2, name) \
  PITCHWISE_SMALL_TO_INTEGERS(T, name, rn)            \
  PITCHWISE_SMALL_TO_INTEGERS(T, name, rz)            \
  PITCHWISE_SMALL_TO_INTEGERS(T, name, rd)            \
  PITCHWISE_SMALL_TO_INTEGERS(T, name, ru)            \
  PITCHWISE_SMALL_MATH(T, T2, ceil, ceilf(a))         \
  PITCHWISE_SMALL_MATH(T, T2, floor, floorf(a))       \
  PITCHWISE_SMALL_MATH(T, T2, trunc, truncf(a))       \
  PITCHWISE_SMALL_MATH(T, T2, rint, rintf(a))         \
  PITCHWISE_SMALL_MATH(T, T2, rcp, 1 / a)             \
  PITCHWISE_SMALL_MATH(T, T2, sqrt, sqrtf(a))         \
  PITCHWISE_SMALL_MATH(T, T2, rsqrt, rsqrtf(a))       \
  PITCHWISE_SMALL_MATH(T, T2, exp, expf(a))           \
  PITCHWISE_SMALL_MATH(T, T2, exp2, exp2f(a))         \
  PITCHWISE_SMALL_MATH(T, T2, exp10, exp10f(a))       \
  PITCHWISE_SMALL_MATH(T, T2, log, logf(a))           \
  PITCHWISE_SMALL_MATH(T, T2, log2, log2f(a))         \
  PITCHWISE_SMALL_MATH(T, T2, log10, log10f(a))       \
  PITCHWISE_SMALL_MATH(T, T2, sin, sinf(a))           \
  PITCHWISE_SMALL_MATH(T, T2, cos, cosf(a))           \
  PITCHWISE_SMALL_MATH(T, T2, tanh, tanhf(a))         \
  PITCHWISE_SMALL_MEMORY(T, unsigned short)           \
  PITCHWISE_SMALL_MEMORY(T2, unsigned)
#else
#define PITCHWISE_SMALL_DEVICE_FUNCTIONS(T, T2, name)
#endif
