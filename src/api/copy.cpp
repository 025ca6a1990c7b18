#include <pitchwise/copy.hpp>

#include "api/views.hpp"
#include "cpu/engine.hpp"

namespace pitchwise {

void copy(const Copy& ends) {
  base::for_operation("copy", [&] { cpu::copy(api::lower(ends)); });
}

void fill(const View& to, const void* value, std::size_t size) {
  base::for_operation("fill", [&] {
    if (value == nullptr) base::fail(ErrorCode::invalid_value, "value is null");
    if (size != to.element_size()) {
      base::fail(ErrorCode::invalid_value, "value has {} bytes, but to has {}-byte elements", size,
                 to.element_size());
    }
    cpu::fill(api::lower_destination(to), {static_cast<const std::byte*>(value), size});
  });
}

std::string explain(const Copy& ends) {
  return base::for_operation("explain", [&] { return cpu::explain(api::lower(ends)); });
}

}  // namespace pitchwise
