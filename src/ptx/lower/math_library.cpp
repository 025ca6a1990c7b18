#include "ptx/lower/math_library.hpp"

#include <cmath>
#include <map>

#include "ptx/lower/ir.hpp"

namespace pitchwise::ptx {
namespace {

template <class T>
constexpr const char* scalar_type = "i32";
template <>
constexpr const char* scalar_type<float> = "float";
template <>
constexpr const char* scalar_type<double> = "double";

template <class Result, class... Parameters>
MathFunction of_host(Result (*function)(Parameters...)) {
  return {Ir::host_function(function), scalar_type<Result>, {scalar_type<Parameters>...}};
}

// lgamma() itself writes a global variable.
double log_gamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
}

float log_gamma_of_float(float x) { return static_cast<float>(log_gamma(x)); }

}  // namespace

std::optional<MathFunction> math_function(std::string_view name) {
#define PITCHWISE_BOTH(function) \
  {"__nv_" #function, of_host(&::function)}, { "__nv_" #function "f", of_host(&::function##f) }
  static const auto* const functions =
      new std::map<std::string_view, MathFunction>{PITCHWISE_BOTH(acos),
                                                   PITCHWISE_BOTH(acosh),
                                                   PITCHWISE_BOTH(asin),
                                                   PITCHWISE_BOTH(asinh),
                                                   PITCHWISE_BOTH(atan),
                                                   PITCHWISE_BOTH(atan2),
                                                   PITCHWISE_BOTH(atanh),
                                                   PITCHWISE_BOTH(cbrt),
                                                   PITCHWISE_BOTH(cos),
                                                   PITCHWISE_BOTH(cosh),
                                                   PITCHWISE_BOTH(erf),
                                                   PITCHWISE_BOTH(erfc),
                                                   PITCHWISE_BOTH(exp),
                                                   PITCHWISE_BOTH(exp10),
                                                   PITCHWISE_BOTH(exp2),
                                                   PITCHWISE_BOTH(expm1),
                                                   PITCHWISE_BOTH(fmod),
                                                   PITCHWISE_BOTH(hypot),
                                                   PITCHWISE_BOTH(ilogb),
                                                   PITCHWISE_BOTH(j0),
                                                   PITCHWISE_BOTH(j1),
                                                   PITCHWISE_BOTH(jn),
                                                   PITCHWISE_BOTH(ldexp),
                                                   PITCHWISE_BOTH(log),
                                                   PITCHWISE_BOTH(log10),
                                                   PITCHWISE_BOTH(log1p),
                                                   PITCHWISE_BOTH(log2),
                                                   PITCHWISE_BOTH(logb),
                                                   PITCHWISE_BOTH(nextafter),
                                                   PITCHWISE_BOTH(pow),
                                                   PITCHWISE_BOTH(remainder),
                                                   PITCHWISE_BOTH(scalbn),
                                                   PITCHWISE_BOTH(sin),
                                                   PITCHWISE_BOTH(sinh),
                                                   PITCHWISE_BOTH(tan),
                                                   PITCHWISE_BOTH(tanh),
                                                   PITCHWISE_BOTH(tgamma),
                                                   PITCHWISE_BOTH(y0),
                                                   PITCHWISE_BOTH(y1),
                                                   PITCHWISE_BOTH(yn),
                                                   {"__nv_lgamma", of_host(&log_gamma)},
                                                   {"__nv_lgammaf", of_host(&log_gamma_of_float)}};
#undef PITCHWISE_BOTH
  const auto found = functions->find(name);
  if (found == functions->end()) return std::nullopt;
  return found->second;
}

}  // namespace pitchwise::ptx
