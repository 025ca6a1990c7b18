/* The overloads for floats that clang declares and leaves to the toolkit, and min and max. */
#pragma once

#define PITCHWISE_OF_ONE(R, name) \
  PITCHWISE_DEVICE R name(float a) { return name##f(a); }
#define PITCHWISE_OF_TWO(name, B) \
  PITCHWISE_DEVICE float name(float a, B b) { return name##f(a, b); }
#ifdef PITCHWISE_AT_RUN_TIME
/* Elsewhere these come with <cmath>. */
PITCHWISE_OF_ONE(float, acos)
PITCHWISE_OF_ONE(float, asin)
PITCHWISE_OF_ONE(float, atan)
PITCHWISE_OF_ONE(float, ceil)
PITCHWISE_OF_ONE(float, cos)
PITCHWISE_OF_ONE(float, cosh)
PITCHWISE_OF_ONE(float, exp)
PITCHWISE_OF_ONE(float, fabs)
PITCHWISE_OF_ONE(float, floor)
PITCHWISE_OF_ONE(float, log)
PITCHWISE_OF_ONE(float, log10)
PITCHWISE_OF_ONE(float, sin)
PITCHWISE_OF_ONE(float, sinh)
PITCHWISE_OF_ONE(float, sqrt)
PITCHWISE_OF_ONE(float, tan)
PITCHWISE_OF_ONE(float, tanh)
PITCHWISE_OF_TWO(atan2, float)
PITCHWISE_OF_TWO(fmod, float)
PITCHWISE_OF_TWO(pow, float)
PITCHWISE_OF_TWO(ldexp, int)
PITCHWISE_OF_TWO(frexp, int*)
PITCHWISE_OF_TWO(modf, float*)
PITCHWISE_DEVICE float pow(float a, int b) { return powif(a, b); }
PITCHWISE_DEVICE double pow(double a, int b) { return powi(a, b); }
PITCHWISE_DEVICE float abs(float a) { return fabsf(a); }
PITCHWISE_DEVICE double abs(double a) { return fabs(a); }
PITCHWISE_DEVICE long abs(long a) { return labs(a); }
PITCHWISE_DEVICE long long abs(long long a) { return llabs(a); }
#define PITCHWISE_TEST(name)                                          \
  PITCHWISE_DEVICE bool name(float a) { return __builtin_##name(a); } \
  PITCHWISE_DEVICE bool name(double a) { return __builtin_##name(a); }
PITCHWISE_TEST(isfinite)
PITCHWISE_TEST(isinf)
PITCHWISE_TEST(isnan)
PITCHWISE_TEST(signbit)
#undef PITCHWISE_TEST
/* Integers and mixed arguments become doubles. */
#define PITCHWISE_OF_INTEGER(name)                                 \
  template <class _Tp>                                             \
  PITCHWISE_DEVICE auto name(_Tp a) -> decltype((double)(a % 1)) { \
    return name((double)a);                                        \
  }
#define PITCHWISE_OF_MIXED(name)                                          \
  template <class _Ap, class _Bp>                                         \
  PITCHWISE_DEVICE auto name(_Ap a, _Bp b) -> decltype((double)(a + b)) { \
    return name((double)a, (double)b);                                    \
  }
PITCHWISE_OF_INTEGER(acos)
PITCHWISE_OF_INTEGER(acosh)
PITCHWISE_OF_INTEGER(asin)
PITCHWISE_OF_INTEGER(asinh)
PITCHWISE_OF_INTEGER(atan)
PITCHWISE_OF_INTEGER(atanh)
PITCHWISE_OF_INTEGER(cbrt)
PITCHWISE_OF_INTEGER(ceil)
PITCHWISE_OF_INTEGER(cos)
PITCHWISE_OF_INTEGER(cosh)
PITCHWISE_OF_INTEGER(erf)
PITCHWISE_OF_INTEGER(erfc)
PITCHWISE_OF_INTEGER(exp)
PITCHWISE_OF_INTEGER(exp10)
PITCHWISE_OF_INTEGER(exp2)
PITCHWISE_OF_INTEGER(expm1)
PITCHWISE_OF_INTEGER(fabs)
PITCHWISE_OF_INTEGER(floor)
PITCHWISE_OF_INTEGER(lgamma)
PITCHWISE_OF_INTEGER(log)
PITCHWISE_OF_INTEGER(log10)
PITCHWISE_OF_INTEGER(log1p)
PITCHWISE_OF_INTEGER(log2)
PITCHWISE_OF_INTEGER(rint)
PITCHWISE_OF_INTEGER(round)
PITCHWISE_OF_INTEGER(rsqrt)
PITCHWISE_OF_INTEGER(sin)
PITCHWISE_OF_INTEGER(sinh)
PITCHWISE_OF_INTEGER(sqrt)
PITCHWISE_OF_INTEGER(tan)
PITCHWISE_OF_INTEGER(tanh)
PITCHWISE_OF_INTEGER(tgamma)
PITCHWISE_OF_INTEGER(trunc)
PITCHWISE_OF_MIXED(atan2)
PITCHWISE_OF_MIXED(copysign)
PITCHWISE_OF_MIXED(fmax)
PITCHWISE_OF_MIXED(fmin)
PITCHWISE_OF_MIXED(fmod)
PITCHWISE_OF_MIXED(hypot)
PITCHWISE_OF_MIXED(pow)
#undef PITCHWISE_OF_MIXED
#undef PITCHWISE_OF_INTEGER
#endif
PITCHWISE_OF_ONE(float, acosh)
PITCHWISE_OF_ONE(float, asinh)
PITCHWISE_OF_ONE(float, atanh)
PITCHWISE_OF_ONE(float, cbrt)
PITCHWISE_OF_ONE(float, erf)
PITCHWISE_OF_ONE(float, erfc)
PITCHWISE_OF_ONE(float, exp2)
PITCHWISE_OF_ONE(float, expm1)
PITCHWISE_OF_ONE(float, lgamma)
PITCHWISE_OF_ONE(float, log1p)
PITCHWISE_OF_ONE(float, log2)
PITCHWISE_OF_ONE(float, logb)
PITCHWISE_OF_ONE(float, nearbyint)
PITCHWISE_OF_ONE(float, rint)
PITCHWISE_OF_ONE(float, round)
PITCHWISE_OF_ONE(float, tgamma)
PITCHWISE_OF_ONE(float, trunc)
PITCHWISE_OF_ONE(float, rsqrt)
PITCHWISE_OF_ONE(float, rcbrt)
PITCHWISE_OF_ONE(float, sinpi)
PITCHWISE_OF_ONE(float, cospi)
PITCHWISE_OF_ONE(float, normcdf)
PITCHWISE_OF_ONE(float, exp10)
PITCHWISE_OF_ONE(float, erfinv)
PITCHWISE_OF_ONE(float, erfcinv)
PITCHWISE_OF_ONE(float, erfcx)
PITCHWISE_OF_ONE(float, normcdfinv)
PITCHWISE_OF_ONE(float, cyl_bessel_i0)
PITCHWISE_OF_ONE(float, cyl_bessel_i1)
PITCHWISE_OF_ONE(int, ilogb)
PITCHWISE_OF_ONE(long, lrint)
PITCHWISE_OF_ONE(long, lround)
PITCHWISE_OF_ONE(long long, llrint)
PITCHWISE_OF_ONE(long long, llround)
PITCHWISE_OF_TWO(copysign, float)
PITCHWISE_OF_TWO(fdim, float)
PITCHWISE_OF_TWO(fmax, float)
PITCHWISE_OF_TWO(fmin, float)
PITCHWISE_OF_TWO(hypot, float)
PITCHWISE_OF_TWO(nextafter, float)
PITCHWISE_OF_TWO(remainder, float)
PITCHWISE_OF_TWO(scalbn, int)
PITCHWISE_OF_TWO(scalbln, long)
#undef PITCHWISE_OF_ONE
#undef PITCHWISE_OF_TWO
PITCHWISE_DEVICE float fma(float a, float b, float c) { return fmaf(a, b, c); }
PITCHWISE_DEVICE float remquo(float a, float b, int* bits) { return remquof(a, b, bits); }
PITCHWISE_DEVICE void sincos(float a, float* sine, float* cosine) { sincosf(a, sine, cosine); }
PITCHWISE_DEVICE void sincospi(float a, float* sine, float* cosine) { sincospif(a, sine, cosine); }

/* The host may call these too. clang has the device's min and max of two ints. */
static PITCHWISE_INLINE int min(int a, int b) { return a < b ? a : b; }
static PITCHWISE_INLINE int max(int a, int b) { return a < b ? b : a; }

#define PITCHWISE_EXTREMES(R, A, B)                                        \
  PITCHWISE_ANYWHERE R min(A a, B b) { return (R)a < (R)b ? (R)a : (R)b; } \
  PITCHWISE_ANYWHERE R max(A a, B b) { return (R)a < (R)b ? (R)b : (R)a; }
#define PITCHWISE_UNSIGNED_EXTREMES(T)                   \
  PITCHWISE_EXTREMES(unsigned T, unsigned T, unsigned T) \
  PITCHWISE_EXTREMES(unsigned T, unsigned T, T)          \
  PITCHWISE_EXTREMES(unsigned T, T, unsigned T)
#define PITCHWISE_REAL_EXTREMES(R, A, B, f)                              \
  PITCHWISE_ANYWHERE R min(A a, B b) { return __builtin_fmin##f(a, b); } \
  PITCHWISE_ANYWHERE R max(A a, B b) { return __builtin_fmax##f(a, b); }
PITCHWISE_EXTREMES(long, long, long)
PITCHWISE_EXTREMES(long long, long long, long long)
PITCHWISE_UNSIGNED_EXTREMES(int)
PITCHWISE_UNSIGNED_EXTREMES(long)
PITCHWISE_UNSIGNED_EXTREMES(long long)
PITCHWISE_REAL_EXTREMES(float, float, float, f)
PITCHWISE_REAL_EXTREMES(double, double, double, )
PITCHWISE_REAL_EXTREMES(double, float, double, )
PITCHWISE_REAL_EXTREMES(double, double, float, )
#undef PITCHWISE_REAL_EXTREMES
#undef PITCHWISE_UNSIGNED_EXTREMES
#undef PITCHWISE_EXTREMES
