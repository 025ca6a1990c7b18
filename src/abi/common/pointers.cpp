#include "abi/common/pointers.hpp"

#include <bit>
#include <cstring>
#include <pitchwise/vendor.hpp>

#include "abi/common/sharing.hpp"
#include "abi/common/state.hpp"
#include "abi/common/virtual_memory.hpp"
#include "runtime/memory.hpp"

namespace pitchwise::abi {
namespace {

using runtime::Allocation;
using runtime::Kind;

// The vendors share these numbers. HIP's end with the pool.
enum PointerAttribute : int {
  context = 1,
  memory_type = 2,
  device_pointer = 3,
  host_pointer = 4,
  p2p_tokens = 5,
  sync_memops = 6,
  buffer_id = 7,
  is_managed = 8,
  device_ordinal = 9,
  is_exportable = 10,
  range_start = 11,
  range_size = 12,
  mapped = 13,
  handle_types = 14,
  access_flags = 16,
  pool = 17,
  mapping_size = 18,
  mapping_start = 19,
  block_id = 20,

};

// In bytes. Throws Error for an attribute that cannot be had.
std::size_t size_of(int attribute) {
  if (attribute < context || attribute > dialect().memory.last_pointer_attribute) {
    refuse(Status::invalid_value, "pointer attribute {} is unknown", attribute);
  }
  if (attribute == p2p_tokens) refuse(Status::not_supported, "the device has no peer tokens");
  if (dialect().memory.has_narrow_pointer_attributes) {
    if (attribute == sync_memops || attribute == is_managed || attribute == mapped) return 1;
    if (attribute == buffer_id || attribute == range_size) return 4;
  }
  constexpr std::array wide{context,      buffer_id,     device_pointer, host_pointer,
                            range_start,  range_size,    handle_types,   pool,
                            mapping_size, mapping_start, block_id};
  return std::ranges::find(wide, attribute) != wide.end() ? 8 : 4;
}

bool host_can_use(const Allocation& allocation) {
  return allocation.on_host() || allocation.kind == Kind::managed;
}

std::uint64_t value_of(int attribute, const Allocation& allocation, Address pointer) {
  const auto mapping = runtime::mapping_at(backend(), pointer);
  const Allocation& range = mapping ? *backend().allocations.find(pointer) : allocation;
  switch (attribute) {
    case context:
      return allocation.context != nullptr ? allocation.context->vendor_handle : 0;
    case memory_type:
      return memory_type_of(allocation);
    case device_pointer:
      return pointer;
    case host_pointer:
      return host_can_use(allocation) ? pointer : 0;
    case sync_memops:
      return allocation.sync_memops ? 1 : 0;
    case buffer_id:
    case block_id:
      return allocation.id;
    case is_managed:
      return allocation.kind == Kind::managed ? 1 : 0;
    case device_ordinal:
      return static_cast<std::uint64_t>(allocation.device->ordinal());
    case is_exportable:
      return can_export(allocation) ? 1 : 0;
    case handle_types:
      return mapping && allocation.physical->file ? descriptor_handle_type : 0;
    case range_start:
      return range.start;
    case mapping_start:
      return allocation.start;
    case range_size:
      return range.size;
    case mapping_size:
      return allocation.size;
    case mapped:
      return 1;
    case access_flags:
      return mapping ? access_of(*mapping, current_context().device.ordinal()) : read_write_access;
    case pool:
      return allocation.pool ? tables().pools.add_weak(allocation.pool) : 0;
    default:
      return 0;  // it cannot be shared with other hardware
  }
}

void store(void* out, std::size_t size, std::uint64_t value) {
  static_assert(std::endian::native == std::endian::little);
  std::memcpy(out, &value, size);
}

const Allocation& host_allocation(Address pointer) {
  const Allocation& allocation = *known_allocation(pointer);
  if (!host_can_use(allocation)) {
    refuse(Status::invalid_value, "{} is not host memory", describe(allocation));
  }
  return allocation;
}

}  // namespace

unsigned memory_type_of(const Allocation& allocation) {
  const auto& [host, device, managed] = dialect().memory.types;
  if (allocation.kind == Kind::managed) return managed;
  return allocation.on_host() ? host : device;
}

std::shared_ptr<Allocation> vendor_allocation_at(Address pointer) {
  auto allocation = backend().allocations.find(pointer);
  if (allocation && allocation->api != runtime::Api::vendor) allocation = nullptr;
  if (!allocation || !allocation->mappings) return allocation;
  const auto mapping = runtime::mapping_at(backend(), pointer);
  allocation = mapping ? mapping->allocation : nullptr;
  return allocation;
}

std::shared_ptr<Allocation> known_allocation(Address pointer) {
  auto allocation = vendor_allocation_at(pointer);
  if (!allocation) {
    refuse(Status::invalid_value, "{:#x} is not in any allocation or registered range", pointer);
  }
  return allocation;
}

void get_address_range(Address* start, std::size_t* size, Address pointer) {
  const auto allocation = vendor_allocation_at(pointer);
  if (!allocation) refuse(Status::not_found, "{:#x} is not in any allocation", pointer);
  if (start != nullptr) *start = allocation->start;
  if (size != nullptr) *size = allocation->size;
}

void get_host_device_pointer(Address* device_pointer, Address host_pointer, unsigned flags) {
  required(device_pointer, "the output");
  check_flags(flags, 0);
  host_allocation(host_pointer);
  *device_pointer = host_pointer;
}

void get_host_flags(unsigned* flags, Address pointer) {
  unsigned& out = required(flags, "flags");
  out = host_allocation(pointer).flags | dialect().memory.implied_pinned_flags;
}

void get_pointer_attribute(void* value, int attribute, Address pointer) {
  required(static_cast<char*>(value), "the output");
  const std::size_t size = size_of(attribute);
  const Allocation& allocation =
      attribute == host_pointer ? host_allocation(pointer) : *known_allocation(pointer);
  store(value, size, value_of(attribute, allocation, pointer));
}

void get_pointer_attributes(unsigned count, const int* attributes, void** values, Address pointer) {
  if (count == 0) refuse(Status::invalid_value, "no attribute is asked for");
  required(attributes, "attributes");
  required(values, "data");
  for (unsigned index = 0; index < count; ++index) {
    size_of(attributes[index]);
    required(static_cast<char*>(values[index]), "an output");
  }
  const auto allocation = vendor_allocation_at(pointer);
  for (unsigned index = 0; index < count; ++index) {
    const int attribute = attributes[index];
    constexpr auto no_device = static_cast<std::uint64_t>(-2);
    const std::uint64_t if_unknown = attribute == device_ordinal ? no_device : 0;
    store(values[index], size_of(attribute),
          allocation ? value_of(attribute, *allocation, pointer) : if_unknown);
  }
}

void set_pointer_attribute(const void* value, int attribute, Address pointer) {
  // The first byte serves for a bool and for an int.
  const bool on = required(static_cast<const char*>(value), "value") != 0;
  if (attribute != sync_memops) {
    refuse(Status::invalid_value, "pointer attribute {} cannot be set", attribute);
  }
  known_allocation(pointer)->sync_memops = on;
}

}  // namespace pitchwise::abi
