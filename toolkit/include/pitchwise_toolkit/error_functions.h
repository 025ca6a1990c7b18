/* The relatives of erf() that the C library lacks, from its functions on long doubles. The software
   device has them from here too. */
#pragma once

#include <cmath>

namespace pitchwise_toolkit {

constexpr long double slope_at_zero = 1.12837916709551257389615890312154517L;

inline long double inverse_erfc(long double y);

/* Newton's method, where `step` gives the function divided by its derivative. */
template <class Step>
long double root_from(long double x, const Step& step) {
  constexpr int most_steps = 20;
  for (int count = 0; count < most_steps; ++count) {
    const long double change = step(x);
    x -= change;
    if (fabsl(change) <= 0x1p-36L * fabsl(x)) break; /* the error is now about its square */
  }
  return x;
}

inline long double slope_of_erf(long double x) { return slope_at_zero * expl(-x * x); }

inline long double inverse_erf(long double y) {
  if (!(fabsl(y) <= 0.5L)) return copysignl(inverse_erfc(1 - fabsl(y)), y);
  return root_from(y / slope_at_zero,
                   [y](long double x) { return (erfl(x) - y) / slope_of_erf(x); });
}

/* In the tail the logarithm of erfc is nearly a parabola, so a few steps do. */
inline long double inverse_erfc(long double y) {
  if (!(y > 0)) return y == 0 ? HUGE_VALL : nanl("");
  if (y > 1.5L) return -inverse_erfc(2 - y);
  if (y >= 0.5L) return inverse_erf(1 - y);
  return root_from(sqrtl(-logl(y)), [y](long double x) {
    const long double tail = erfcl(x);
    return logl(y / tail) * tail / slope_of_erf(x);
  });
}

inline long double scaled_erfc(long double x) {
  constexpr int terms = 20;
  if (!(x > 10)) return expl(x * x) * erfcl(x);
  long double fraction = x; /* Laplace's continued fraction */
  for (int k = terms; k > 0; --k) fraction = x + (k / 2.0L / fraction);
  return slope_at_zero / 2 / fraction;
}

inline long double inverse_normal(long double p) { return 0 - (sqrtl(2) * inverse_erfc(2 * p)); }

}  // namespace pitchwise_toolkit
