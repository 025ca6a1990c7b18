// Questions about a pointer.
#pragma once

#include "abi/common/call.hpp"
#include "runtime/allocation.hpp"

namespace pitchwise::abi {

/// The calling vendor's and version's number for where an allocation lies.
unsigned memory_type_of(const runtime::Allocation& allocation);

/// Null if the pointer lies in none that a drop-in has made.
std::shared_ptr<runtime::Allocation> vendor_allocation_at(Address pointer);
/// The same, but throws Error.
std::shared_ptr<runtime::Allocation> known_allocation(Address pointer);

void get_address_range(Address* start, std::size_t* size, Address pointer);
void get_host_device_pointer(Address* device_pointer, Address host_pointer, unsigned flags);
void get_host_flags(unsigned* flags, Address pointer);
void get_pointer_attribute(void* value, int attribute, Address pointer);
/// Gives zeros, and no error, for a pointer that is not known.
void get_pointer_attributes(unsigned count, const int* attributes, void** values, Address pointer);
void set_pointer_attribute(const void* value, int attribute, Address pointer);

}  // namespace pitchwise::abi
