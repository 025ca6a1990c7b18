// The device's maths against the host's in long doubles, within the errors that CUDA documents.
#include <math_constants.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "expect.cuh"

constexpr int count = 1024;

template <class T, class Function>
__global__ void apply(T* values, Function function) {
  values[threadIdx.x] = function(values[threadIdx.x]);
}

// Arguments are spread evenly, or by their logarithms if both ends are positive and far apart.
template <class T, class Function>
void compare(const char* name, Function function, long double (*exact)(long double), double low,
             double high, double most_ulps) {
  const auto argument = [&](int i) {
    const long double part = (i + 0.37L) / count;
    const bool is_wide = low > 0 && high > 1e6 * low;
    return static_cast<T>(is_wide ? low * powl((long double)high / low, part)
                                  : low + (high - low) * part);
  };
  T* values = managed<T>(count);
  for (int i = 0; i < count; ++i) values[i] = argument(i);
  apply<<<1, count>>>(values, function);
  finish();
  for (int i = 0; i < count; ++i) {
    // CUDA counts from the correctly rounded result.
    const long double wanted = static_cast<T>(exact(argument(i)));
    const long double ulp =
        ldexpl(std::numeric_limits<T>::epsilon(),
               std::max(ilogbl(wanted), std::numeric_limits<T>::min_exponent - 1));
    if (values[i] == wanted || fabsl(values[i] - wanted) <= most_ulps * ulp) continue;
    std::printf("%s(%a) is %a, not %La\n", name, argument(i), values[i], wanted);
    std::exit(1);
  }
  OK(cudaFree(values));
}

#define COMPARE(T, call, exact, low, high, ulps)       \
  compare<T>(                                          \
      #call, [] __device__(T x) -> T { return call; }, \
      [](long double x) -> long double { return exact; }, low, high, ulps)
#define BOTH(call, exact, low, high, float_ulps, double_ulps) \
  COMPARE(float, call, exact, low, high, float_ulps);         \
  COMPARE(double, call, exact, low, high, double_ulps)

// A second range, for floats and for doubles, out to where results overflow.
#define FAR(call, exact, float_low, float_high, low, high, float_ulps, double_ulps) \
  COMPARE(float, call, exact, float_low, float_high, float_ulps);                   \
  COMPARE(double, call, exact, low, high, double_ulps)
#define POSITIVE(call, exact, float_ulps, double_ulps) \
  FAR(call, exact, 1e-44, 3e38, 1e-320, 1e308, float_ulps, double_ulps)

// Where a rising function has this value.
long double solve(long double (*function)(long double), long double value) {
  long double low = -40, high = 40;
  for (int step = 0; step < 90; ++step)
    (function((low + high) / 2) < value ? low : high) = (low + high) / 2;
  return low;
}

long double normal(long double x) { return erfcl(-x / sqrtl(2)) / 2; }

long double bessel(int order, long double x) {
  long double sum = 0, term = order == 0 ? 1 : x / 2;
  for (int k = 1; k < 200; ++k) sum += term, term *= x * x / 4 / k / (k + order);
  return sum;
}

constexpr long double pi = 3.141592653589793238462643383279502884L;

__global__ void special_values(float zero) {
  int exponent = 0;
  float whole = 0;
  assert(frexpf(12 + zero, &exponent) == 0.75f && exponent == 4);
  assert(modff(-2.5f + zero, &whole) == -0.5f && whole == -2);
  assert(roundf(0.49999997f + zero) == 0 && round(-2.5 + zero) == -3 && lrintf(2.5f + zero) == 2);
  assert(isnan(sqrtf(zero - 1)) && isinf(logf(zero)) && signbit(-zero) &&
         isnan(CUDART_NAN_F + zero));
  assert(fminf(CUDART_NAN_F, zero) == 0 && __saturatef(2 + zero) == 1 &&
         ldexp(3.0 + zero, 2) == 12);
  assert(sinpi(1e300 + zero) == 0 && cospi(0.5 + zero) == 0 && cospif(3 + zero) == -1);
  assert(remquof(29 + zero, 4, &exponent) == 1 && exponent % 8 == 7);
  const double sides[] = {2e300 + zero, 3e300, 6e300};
  assert(fabs(norm(3, sides) / 7e300 - 1) < 1e-15 && fabs(rnorm(3, sides) * 7e300 - 1) < 1e-15);
  assert(isinf(erfinv(1.0 + zero)) && isnan(erfinvf(2 + zero)) && signbit(erfinv(-(double)zero)));
  assert(erfcinv(2.0 + zero) == -CUDART_INF && normcdfinv(0.5 + zero) == 0 &&
         erfcx(CUDART_INF + zero) == 0);
  assert(isinf(cyl_bessel_i0(1e9 + zero)) && isnan(cyl_bessel_i1f(CUDART_NAN_F + zero)));
  assert(rhypot(CUDART_INF, CUDART_NAN + zero) == 0 &&
         fabs(erfcx(1e200 + zero) * 1e200 - 0.564189583547756) < 1e-15);
}

int main() {
  FAR(exp(x), expl(x), -105, 90, -750, 712, 2, 1);
  FAR(exp2(x), exp2l(x), -152, 130, -1080, 1030, 2, 1);
  FAR(exp10(x), exp10l(x), -46, 39, -325, 310, 2, 1);
  BOTH(expm1(x), expm1l(x), -20, 88, 1, 1);
  POSITIVE(std::log(x), logl(x), 1, 1);
  POSITIVE(log2(x), log2l(x), 1, 1);
  POSITIVE(log10(x), log10l(x), 2, 1);
  POSITIVE(log1p(x), log1pl(x), 1, 1);
  BOTH(sin(x), sinl(x), -1e5, 1e5, 2, 2);
  POSITIVE(cos(x), cosl(x), 2, 2);
  POSITIVE(tan(x), tanl(x), 4, 2);
  BOTH(asin(x), asinl(x), -1, 1, 2, 2);
  BOTH(acos(x), acosl(x), -1, 1, 2, 2);
  POSITIVE(atan(x), atanl(x), 2, 2);
  BOTH(atan2(x, 1 / x), atan2l(x, 1 / x), -9, 9, 3, 2);
  FAR(sinh(x), sinhl(x), -90, 90, -711, 711, 3, 2);
  BOTH(cosh(x), coshl(x), -5, 5, 2, 1);
  BOTH(tanh(x), tanhl(x), -5, 5, 2, 1);
  POSITIVE(asinh(x), asinhl(x), 3, 3);
  BOTH(acosh(x), acoshl(x), 1, 1e38, 4, 3);
  BOTH(atanh(x), atanhl(x), -1, 1, 3, 2);
  BOTH(pow(x, 3), x * x * x, -9, 9, 4, 2);
  BOTH(pow(x, x), powl(x, x), 0, 150, 4, 2);
  POSITIVE(sqrt(x), sqrtl(x), 0, 1);
  POSITIVE(rsqrt(x), 1 / sqrtl(x), 2, 1);
  POSITIVE(cbrt(x), cbrtl(x), 1, 1);
  POSITIVE(rcbrt(x), 1 / cbrtl(x), 1, 1);
  POSITIVE(hypot(x, x), x * sqrtl(2), 3, 2);
  POSITIVE(rhypot(x, x), 1 / x / sqrtl(2), 2, 1);
  POSITIVE(norm3d(x, x, x), x * sqrtl(3), 3, 2);
  POSITIVE(rnorm4d(x, x, x, x), 0.5L / x, 2, 1);
  BOTH(sinpi(x), sinl(pi * remainderl(x, 2)), -40, 40, 1, 2);
  BOTH(cospi(x), cosl(pi * remainderl(x, 2)), -40, 40, 1, 2);
  BOTH(std::erf(x), erfl(x), -4, 4, 2, 2);
  BOTH(erfc(x), erfcl(x), -4, 28, 4, 5);
  BOTH(erfcx(x), expl(x * x) * erfcl(x), -9, 40, 4, 4);
  BOTH(erfinv(x), solve(erfl, x), -0.99, 0.99, 2, 5);
  FAR(erfcinv(x), -solve(normal, x / 2) / sqrtl(2), 1e-44, 0.9, 1e-320, 0.9, 4, 6);
  BOTH(normcdf(x), normal(x), -12, 4, 5, 5);
  BOTH(normcdfinv(x), solve(normal, x), 0, 0.99, 5, 8);
  BOTH(lgamma(x), lgammal(x), 0, 50, 6, 4);
  BOTH(tgamma(x), tgammal(x), -30, 34, 5, 10);
  BOTH(j0(x), j0l(x), 0, 2, 9, 7);
  BOTH(y1(x), y1l(x), 0, 2, 9, 7);
  BOTH(cyl_bessel_i0(x), bessel(0, x), -80, 80, 6, 6);
  BOTH(cyl_bessel_i1(x), bessel(1, x), -80, 80, 6, 6);
  BOTH(std::round(x), roundl(x), -9, 9, 0, 0);
  BOTH(fmod(x, x / x + 1), fmodl(x, 2), 1, 99, 0, 0);
  EXPECT(sinpi(3.0) == 0 && sinpif(-0.5f) == -1 && cospi(1.0) == -1 && rcbrt(8.0) == 0.5);
  EXPECT(fabs(normcdfinv(normcdf(-3.0)) + 3) < 1e-14 && rsqrtf(4) == 0.5f);
  special_values<<<1, 1>>>(0);
  finish();
}
