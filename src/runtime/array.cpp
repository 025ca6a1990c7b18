#include "runtime/array.hpp"

#include "runtime/memory.hpp"
#include "runtime/status.hpp"

namespace pitchwise::runtime {

Handles<Array>& arrays(Api api) {
  static auto* const tables = new std::array<Handles<Array>, 2>;
  return (*tables)[api == Api::native ? 0 : 1];
}

std::shared_ptr<Array> make_array(Array shape, Device& device, const Context* context,
                                  std::string label) {
  const base::Checked size =
      base::Checked(shape.width) * shape.element_size * shape.rows() * shape.slices();
  if (!size.fits() || size.value() == 0) {
    refuse(Status::invalid_value, "no array has {} x {} x {} elements of {} bytes", shape.width,
           shape.height, shape.depth, shape.element_size);
  }
  auto array = std::make_shared<Array>(std::move(shape));
  array->allocation = allocate({.kind = Kind::array,
                                .size = size.value(),
                                .device = &device,
                                .context = context,
                                .label = std::move(label)});
  return array;
}

}  // namespace pitchwise::runtime
