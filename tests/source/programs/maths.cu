// The device's maths against the host's in long doubles, within the errors that CUDA documents.
#include <math_constants.h>

#include <cmath>
#include <limits>

#include "expect.cuh"

constexpr int count = 1024;

template <class T, class Function>
__global__ void apply(T* values, Function function) {
  values[threadIdx.x] = function(values[threadIdx.x]);
}

template <class T, class Function>
void compare(const char* name, Function function, long double (*exact)(long double), double low,
             double high, double most_ulps) {
  const auto argument = [&](int i) {
    return static_cast<T>(low + (high - low) * (i + 0.37) / count);
  };
  T* values = managed<T>(count);
  for (int i = 0; i < count; ++i) values[i] = argument(i);
  apply<<<1, count>>>(values, function);
  finish();
  for (int i = 0; i < count; ++i) {
    const long double wanted = exact(argument(i));
    const long double ulp =
        ldexpl(std::numeric_limits<T>::epsilon(), wanted == 0 ? -100 : ilogbl(wanted));
    if (fabsl(values[i] - wanted) <= most_ulps * ulp) continue;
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
}

int main() {
  BOTH(exp(x), expl(x), -80, 80, 2, 1);
  BOTH(std::log(x), logl(x), 0, 100, 1, 1);
  BOTH(sin(x), sinl(x), -1e5, 1e5, 2, 2);
  BOTH(tanh(x), tanhl(x), -5, 5, 2, 2);
  BOTH(std::erf(x), erfl(x), -4, 4, 2, 2);
  BOTH(pow(x, 3), x * x * x, -9, 9, 4, 2);
  BOTH(atan2(x, x * x), atan2l(x, x * x), 1, 2, 3, 2);
  BOTH(sqrt(x), sqrtl(x), 0, 1e6, 0.5, 0.501);
  BOTH(rsqrt(x), 1 / sqrtl(x), 0, 1e6, 2, 1.5);
  BOTH(sinpi(x), sinl(pi * remainderl(x, 2)), -40, 40, 1, 2);
  BOTH(cospi(x), cosl(pi * remainderl(x, 2)), -40, 40, 1, 2);
  BOTH(normcdf(x), erfcl(-x / sqrtl(2)) / 2, -12, 4, 5, 5);
  BOTH(lgamma(x), lgammal(x), 3, 50, 6, 4);
  BOTH(std::round(x), roundl(x), -9, 9, 0, 0);
  BOTH(fmod(x, x / x + 1), fmodl(x, 2), 1, 99, 0, 0);
  special_values<<<1, 1>>>(0);
  finish();
}
