#include "ptx/run/special_functions.hpp"

namespace pitchwise::ptx::special {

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
