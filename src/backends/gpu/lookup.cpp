#include "backends/gpu/lookup.hpp"

namespace pitchwise::gpu {
namespace {

template <class T>
std::shared_ptr<T> borrowed(T& object) {
  return {std::shared_ptr<void>(), &object};
}

std::size_t element_size_of(const ArrayDescriptor& array) {
  switch (array.format) {
    case 0x01:  // unsigned and signed integers, half and float
    case 0x08:
      return array.channels;
    case 0x02:
    case 0x09:
    case 0x10:
      return std::size_t{2} * array.channels;
    case 0x03:
    case 0x0a:
    case 0x20:
      return std::size_t{4} * array.channels;
    default:
      throw OpaqueArray();
  }
}

}  // namespace

runtime::Allocation allocation_of(const Range& range) {
  runtime::Allocation allocation{.size = range.high - range.low, .start = range.low};
  if (range.space == MemorySpace::pinned) allocation.kind = runtime::Kind::pinned;
  if (range.space == MemorySpace::managed) allocation.kind = runtime::Kind::managed;
  if (range.is_sparse) allocation.noun = "reserved range";
  return allocation;
}

runtime::AllocationRef DriverLookup::at(Address address) {
  auto next = by_end_.upper_bound(address);
  if (next == by_end_.end() || next->second.allocation.start > address) {
    const std::optional<Range> range = card_.range_at(address);
    if (!range) return nullptr;
    next = by_end_.emplace_hint(next, range->high, Known{allocation_of(*range), range->space});
    if (Known& known = next->second; range->is_sparse) {
      known.allocation.reservation = borrowed(known.reservation.emplace(card_.context, *range));
    }
  }
  return borrowed(next->second.allocation);
}

const runtime::Array* DriverLookup::array(runtime::Handle handle) {
  if (const auto found = arrays_.find(handle); found != arrays_.end()) return &found->second.array;
  ArrayDescriptor descriptor{};
  if (handle == 0 ||
      driver().cuArray3DGetDescriptor.attempt(&descriptor, handle) != runtime::Status::success) {
    return nullptr;
  }
  const std::size_t element_size = element_size_of(descriptor);
  auto& [allocation, array] = arrays_[handle];
  array = {.element_size = element_size,
           .width = descriptor.width,
           .height = descriptor.height,
           .depth = descriptor.depth,
           .allocation = borrowed(allocation)};
  allocation = {.kind = runtime::Kind::array,
                .size = array.row_bytes() * array.rows() * array.slices(),
                .start = next_array_};
  next_array_ += allocation.size;
  return &array;
}

MemorySpace DriverLookup::space_of(const runtime::AllocationRef& allocation) const {
  return allocation ? by_end_.at(allocation->end()).space : MemorySpace::pageable;
}

MemoryMap DriverLookup::memory_map() const {
  MemoryMap memory_map;
  for (const auto& [end, known] : by_end_)
    memory_map.add({known.allocation.start, end, known.space});
  return memory_map;
}

}  // namespace pitchwise::gpu
