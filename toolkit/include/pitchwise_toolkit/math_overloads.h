/* The overloads for floats that clang declares and leaves to the toolkit, and min and max. */
#pragma once

#define PITCHWISE_OF_ONE(R, name) \
  PITCHWISE_DEVICE R name(float a) { return name##f(a); }
#define PITCHWISE_OF_TWO(name, B) \
  PITCHWISE_DEVICE float name(float a, B b) { return name##f(a, b); }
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
PITCHWISE_DEVICE void sincos(float a, float* sine, float* cosine) { sincosf(a, sine, cosine); }
PITCHWISE_DEVICE void sincospi(float a, float* sine, float* cosine) { sincospif(a, sine, cosine); }

/* The host may call these too. clang has the device's min and max of two ints. */
static PITCHWISE_INLINE int min(int a, int b) { return a < b ? a : b; }
static PITCHWISE_INLINE int max(int a, int b) { return a < b ? b : a; }
static PITCHWISE_INLINE float rsqrtf(float a) { return 1 / sqrt((double)a); }
static PITCHWISE_INLINE double rsqrt(double a) { return 1 / sqrt(a); }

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
