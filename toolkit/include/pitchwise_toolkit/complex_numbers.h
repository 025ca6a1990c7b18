/* Complex numbers as pairs. */
#pragma once

/* `api` is cu or hip, and `f` ends the names of the functions on floats. */
#define PITCHWISE_COMPLEX(api, Name, Real, f)                                                  \
  typedef Real##2 api##Name;                                                                   \
  PITCHWISE_ANYWHERE api##Name make_##api##Name(Real real, Real imaginary) {                   \
    return make_##Real##2(real, imaginary);                                                    \
  }                                                                                            \
  PITCHWISE_ANYWHERE Real api##Creal##f(api##Name a) { return a.x; }                           \
  PITCHWISE_ANYWHERE Real api##Cimag##f(api##Name a) { return a.y; }                           \
  PITCHWISE_ANYWHERE Real api##Cabs##f(api##Name a) { return hypot##f(a.x, a.y); }             \
  PITCHWISE_ANYWHERE api##Name api##Conj##f(api##Name a) { return make_##Real##2(a.x, -a.y); } \
  PITCHWISE_ANYWHERE api##Name api##Cadd##f(api##Name a, api##Name b) {                        \
    return make_##Real##2(a.x + b.x, a.y + b.y);                                               \
  }                                                                                            \
  PITCHWISE_ANYWHERE api##Name api##Csub##f(api##Name a, api##Name b) {                        \
    return make_##Real##2(a.x - b.x, a.y - b.y);                                               \
  }                                                                                            \
  PITCHWISE_ANYWHERE api##Name api##Cmul##f(api##Name a, api##Name b) {                        \
    return make_##Real##2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                       \
  }                                                                                            \
  PITCHWISE_ANYWHERE api##Name api##Cfma##f(api##Name a, api##Name b, api##Name c) {           \
    return api##Cadd##f(api##Cmul##f(a, b), c);                                                \
  }                                                                                            \
  /* By way of the divisor's direction, whose square cannot overflow. */                       \
  PITCHWISE_ANYWHERE api##Name api##Cdiv##f(api##Name a, api##Name b) {                        \
    const Real size = api##Cabs##f(b);                                                         \
    const api##Name turned = api##Cmul##f(a, make_##Real##2(b.x / size, -b.y / size));         \
    return make_##Real##2(turned.x / size, turned.y / size);                                   \
  }
#define PITCHWISE_COMPLEX_NUMBERS(api)                                         \
  PITCHWISE_COMPLEX(api, FloatComplex, float, f)                               \
  PITCHWISE_COMPLEX(api, DoubleComplex, double, )                              \
  typedef float2 api##Complex;                                                 \
  PITCHWISE_ANYWHERE float2 make_##api##Complex(float real, float imaginary) { \
    return make_float2(real, imaginary);                                       \
  }                                                                            \
  PITCHWISE_ANYWHERE double2 api##ComplexFloatToDouble(float2 a) {             \
    return make_double2(a.x, a.y);                                             \
  }                                                                            \
  PITCHWISE_ANYWHERE float2 api##ComplexDoubleToFloat(double2 a) {             \
    return make_float2((float)a.x, (float)a.y);                                \
  }

#ifndef PITCHWISE_AT_RUN_TIME
#include <math.h>
#endif
