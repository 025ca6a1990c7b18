
#include "api/handles.hpp"
#include "api/views.hpp"
#include "runtime/memory.hpp"

namespace pitchwise {

detail::Owner::~Owner() {
  const api::Call call("Buffer::~Buffer");
  runtime::arrays(runtime::Api::native).remove(array);
  const bool was_listed = allocation && runtime::release(allocation);
  if (pinned_with == nullptr) return;
  // A range that a drop-in knows too is not listed, so nothing tells which work uses it.
  if (!was_listed) {
    runtime::await_native_work(*pinned_with);
    return;
  }
  // A graph may keep the allocation, but a GPU must let go of memory that the caller may free next.

  runtime::Backing pinned = std::move(allocation->backing);
  const runtime::Unlocked unlocked;  // the driver may wait for the device
  pinned.reset();
}

detail::Allocated api::allocate_buffer(
    std::size_t element_size, const Shape& shape, const BufferOptions& options,
    const std::function<void(std::size_t bytes, detail::Owner& owner)>& allocate) {
  if (element_size == 0) base::fail(ErrorCode::invalid_value, "the element size is 0");
  detail::Allocated made{nullptr, Strides(shape), std::make_shared<detail::Owner>()};
  base::Checked bytes = element_size;
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    made.strides[axis] = static_cast<std::ptrdiff_t>(bytes.value());
    bytes = bytes * shape[axis];
    if (!bytes.fits()) {
      base::fail(ErrorCode::overflow, "shape {} of {}-byte elements overflows the address space",
                 show(shape), element_size);
    }
    if (options.pitched && axis + 1 == shape.size()) {
      bytes = base::round_up(bytes.value(), runtime::pitch_alignment);
    }
  }
  if (bytes.value() > 0) {
    allocate(bytes.value(), *made.owner);
    made.data = made.owner->allocation->backing.get();
  }
  return made;
}

void* Buffer::array_handle() const {
  if (!owner_ || owner_->array == 0) {
    base::fail(ErrorCode::invalid_value, "Buffer::array: this buffer is not a Memory::array");
  }
  return reinterpret_cast<void*>(owner_->array);
}

std::optional<BufferInfo> buffer_at(const void* pointer) {
  const runtime::Lock lock;
  const auto allocation = runtime::allocation_at(plan::address_of(pointer));
  if (!allocation || allocation->api != runtime::Api::native) return std::nullopt;
  return BufferInfo{.memory = static_cast<Memory>(allocation->kind),
                    .device = allocation->device->name(),
                    .start = reinterpret_cast<const void*>(allocation->start),
                    .size = allocation->size,
                    .label = allocation->label};
}

}  // namespace pitchwise
