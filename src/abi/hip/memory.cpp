#include "abi/hip/memory.hpp"

#include "abi/common/arrays.hpp"
#include "abi/common/memory.hpp"
#include "abi/common/pointers.hpp"
#include "abi/runtime_api/memory.hpp"

namespace pitchwise::abi::hip {

using runtime::Kind;

void allocate_with_flags(Address* pointer, std::size_t size, unsigned flags) {
  enum : unsigned { signal = 2, last = 4 };
  required(pointer, "the output");
  if (flags > last) refuse(Status::invalid_value, "flags ({:#x}) is unknown", flags);
  if (flags == signal && size != 8)
    refuse(Status::invalid_value, "a signal has 8 bytes, not {}", size);
  *pointer = allocate(Kind::device, size, flags);
}

void get_all_pointer_attributes(PointerAttributes* attributes, Address pointer) {
  constexpr int no_device = -2;
  PointerAttributes& out = required(attributes, "the output");

  const auto allocation = !dialect().memory.has_unregistered_type || pointer == 0
                              ? known_allocation(pointer)
                              : vendor_allocation_at(pointer);
  if (!allocation) {
    out = {vendor::hip::hipMemoryTypeUnregistered, no_device, 0, 0, 0, 0};
    return;
  }
  const bool managed = allocation->kind == Kind::managed;
  out = {.type = memory_type_of(*allocation),
         .device = allocation->device->ordinal(),
         .devicePointer = pointer,
         .hostPointer = managed || allocation->on_host() ? pointer : 0,
         .isManaged = managed ? 1 : 0,
         .allocationFlags = allocation->flags};
}

void get_allocation_size(Address pointer, std::size_t* size) {
  required(size, "size") = pointer == 0 ? 0 : known_allocation(pointer)->size;
}

void create_array_3d(Handle* array, const Array3dDescriptor* descriptor) {
  required(array, "the output");
  *array = publish(make_array(required(descriptor, "the descriptor")), true);
}

}  // namespace pitchwise::abi::hip
