#include "ptx/run/special_functions.hpp"

namespace pitchwise::ptx::special {
namespace {

// Newton's method, where `step` gives the function divided by its derivative.
template <class Step>
long double root_from(long double x, const Step& step) {
  constexpr int most_steps = 20;
  for (int count = 0; count < most_steps; ++count) {
    const long double change = step(x);
    x -= change;
    if (fabsl(change) <= 0x1p-36L * fabsl(x)) break;  // the error is now about its square
  }
  return x;
}

long double slope_of_erf(long double x) { return M_2_SQRTPIl * expl(-x * x); }

}  // namespace

long double inverse_erf(long double y) {
  if (!(fabsl(y) <= 0.5L)) return copysignl(inverse_erfc(1 - fabsl(y)), y);
  return root_from(y / M_2_SQRTPIl, [y](long double x) { return (erfl(x) - y) / slope_of_erf(x); });
}

// In the tail the logarithm of erfc is nearly a parabola, so a few steps do.
long double inverse_erfc(long double y) {
  if (!(y > 0)) return y == 0 ? HUGE_VALL : nanl("");
  if (y > 1.5L) return -inverse_erfc(2 - y);
  if (y >= 0.5L) return inverse_erf(1 - y);
  return root_from(sqrtl(-logl(y)), [y](long double x) {
    const long double tail = erfcl(x);
    return logl(y / tail) * tail / slope_of_erf(x);
  });
}

long double scaled_erfc(long double x) {
  constexpr int terms = 20;
  if (!(x > 10)) return expl(x * x) * erfcl(x);
  long double fraction = x;  // Laplace's continued fraction
  for (int k = terms; k > 0; --k) fraction = x + (k / 2.0L / fraction);
  return M_2_SQRTPIl / 2 / fraction;
}

// The C++ library takes no negative argument, and throws where its series does not end.
long double modified_bessel(int order, long double x) {
  constexpr long double overflows = 720;
  if (std::isnan(x)) return x;
  const long double size = fabsl(x) > overflows ? HUGE_VALL : std::cyl_bessel_il(order, fabsl(x));
  return order == 0 ? size : copysignl(size, x);
}

long double length(long double a, long double b, long double c, long double d) {
  return hypotl(hypotl(a, b), hypotl(c, d));
}

}  // namespace pitchwise::ptx::special
