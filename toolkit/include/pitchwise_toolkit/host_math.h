/* The maths functions that CUDA adds to the host's code too. */
#pragma once

#include <pitchwise_toolkit/error_functions.h>

namespace pitchwise_toolkit {

/* From -1 to 1. The outer quarters are mirrored, so that the zeros are exact. */
inline long double sine_of_half_turns(long double a) {
  return sinl(M_PIl * (fabsl(a) > 0.5L ? copysignl(1, a) - a : a));
}

}  // namespace pitchwise_toolkit

#define PITCHWISE_ON_HOST(name, result)                             \
  PITCHWISE_HOST double name(double a) { return result; }           \
  PITCHWISE_HOST float name##f(float a) { return name((double)a); } \
  PITCHWISE_HOST float name(float a) { return name##f(a); }
PITCHWISE_ON_HOST(rcbrt, 1 / cbrtl(a))
PITCHWISE_ON_HOST(erfinv, pitchwise_toolkit::inverse_erf(a))
PITCHWISE_ON_HOST(erfcinv, pitchwise_toolkit::inverse_erfc(a))
PITCHWISE_ON_HOST(erfcx, pitchwise_toolkit::scaled_erfc(a))
PITCHWISE_ON_HOST(normcdf, erfcl(-a / sqrtl(2)) / 2)
PITCHWISE_ON_HOST(normcdfinv, pitchwise_toolkit::inverse_normal(a))

/* Later C libraries have these. */
#if !__GLIBC_PREREQ(2, 42)
PITCHWISE_ON_HOST(rsqrt, 1 / sqrtl(a))
#endif
#if !__GLIBC_PREREQ(2, 41)
PITCHWISE_ON_HOST(sinpi, pitchwise_toolkit::sine_of_half_turns(remainder(a, 2.0)))
PITCHWISE_ON_HOST(cospi, sinl(M_PIl * (0.5L - fabs(remainder(a, 2.0)))))
#endif
#undef PITCHWISE_ON_HOST

PITCHWISE_HOST void sincospi(double a, double* sine, double* cosine) {
  *sine = sinpi(a), *cosine = cospi(a);
}
PITCHWISE_HOST void sincospif(float a, float* sine, float* cosine) {
  *sine = sinpif(a), *cosine = cospif(a);
}
