// The device's maths functions that the C library lacks, or has with more error than CUDA allows.
// Each follows from the C library's functions on long doubles, and is rounded once.
#pragma once

#include <pitchwise_toolkit/error_functions.h>

#include <cmath>

namespace pitchwise::ptx::special {

using namespace pitchwise_toolkit;

long double modified_bessel(int order, long double x);
/// Infinite if any of them is, even beside a NaN.
long double length(long double a, long double b, long double c, long double d);

template <class T>
T cbrt(T x) {
  return static_cast<T>(cbrtl(x));
}
template <class T>
T rcbrt(T x) {
  return static_cast<T>(1 / cbrtl(x));
}
template <class T>
T exp10(T x) {
  return static_cast<T>(exp10l(x));
}
template <class T>
T log10(T x) {
  return static_cast<T>(log10l(x));
}
template <class T>
T tanh(T x) {
  return static_cast<T>(tanhl(x));
}
template <class T>
T j0(T x) {
  return static_cast<T>(j0l(x));
}
template <class T>
T j1(T x) {
  return static_cast<T>(j1l(x));
}
template <class T>
T y0(T x) {
  return static_cast<T>(y0l(x));
}
template <class T>
T y1(T x) {
  return static_cast<T>(y1l(x));
}
template <class T>
T erfinv(T y) {
  return static_cast<T>(inverse_erf(y));
}
template <class T>
T erfcinv(T y) {
  return static_cast<T>(inverse_erfc(y));
}
template <class T>
T erfcx(T x) {
  return static_cast<T>(scaled_erfc(x));
}
template <class T>
T normcdfinv(T p) {
  return static_cast<T>(inverse_normal(p));
}
template <class T>
T cyl_bessel_i0(T x) {
  return static_cast<T>(modified_bessel(0, x));
}
template <class T>
T cyl_bessel_i1(T x) {
  return static_cast<T>(modified_bessel(1, x));
}
template <class T>
T norm4d(T a, T b, T c, T d) {
  return static_cast<T>(length(a, b, c, d));
}
template <class T>
T rnorm4d(T a, T b, T c, T d) {
  return static_cast<T>(1 / length(a, b, c, d));
}

/// The C library's own lgamma() writes a global variable.
template <class T>
T lgamma(T x) {
  int sign = 0;
  return static_cast<T>(lgammal_r(x, &sign));
}

/// What remquo() stores.
template <class T>
int quotient_bits(T a, T b) {
  int bits = 0;
  std::remquo(a, b, &bits);
  return bits;
}

}  // namespace pitchwise::ptx::special
