#include <pitchwise/copy.hpp>

#include "api/views.hpp"
#include "cpu/engine.hpp"

namespace pitchwise {

void copy(const Copy& ends) {
  base::for_operation("copy", [&] { cpu::copy(api::lower(ends)); });
}

void fill(const View& to, const void* value, std::size_t size) {
  base::for_operation("fill", [&] {
    cpu::fill(api::lower_fill(to, value, size), {static_cast<const std::byte*>(value), size});
  });
}

void detail::check_number(const View& to, Number number) {
  if (number != to.number_ && number != Number::other && to.number_ != Number::other) {
    const auto name = [](Number kind) {
      return kind == Number::integer ? "integer" : "floating-point";
    };
    base::fail(ErrorCode::invalid_value, "fill: value is {}, but to has {} elements", name(number),
               name(to.number_));
  }
}

void detail::fill_typed(const View& to, const void* value, std::size_t size, Number number) {
  check_number(to, number);
  fill(to, value, size);
}

std::string explain(const Copy& ends) {
  return base::for_operation("explain", [&] { return cpu::explain(api::lower(ends)); });
}

}  // namespace pitchwise
