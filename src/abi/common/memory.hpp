// Allocating, registering and freeing. Device pointers are host addresses.
#pragma once

#include "abi/common/state.hpp"
#include "abi/common/types.hpp"

namespace pitchwise::abi {

/// In the current context. A size of 0 gives a null pointer.
Address allocate(runtime::Kind kind, std::size_t size, unsigned flags = 0);
/// Sets `pitch`, unless it throws.
Address allocate_rows(std::size_t& pitch, std::size_t width, base::Checked rows);

/// Frees after waiting as the dialect says.
void wait_and_free(const std::shared_ptr<runtime::Allocation>& allocation);

/// The allocation that starts at this address, and is of one of these kinds. Throws Error if none.
std::shared_ptr<runtime::Allocation> allocation_from(Address start,
                                                     std::initializer_list<runtime::Kind> kinds,
                                                     Status otherwise = Status::invalid_value);

void allocate_device(Address* pointer, std::size_t size);
void allocate_pitched(Address* pointer, std::size_t* pitch, std::size_t width, std::size_t height,
                      unsigned element_size);
void allocate_managed(Address* pointer, std::size_t size, unsigned flags);
void allocate_pinned(Address* pointer, std::size_t size, unsigned flags);
void allocate_pinned_plainly(Address* pointer, std::size_t size);
void free_device(Address pointer);
void free_pinned(Address pointer);
void register_host(Address pointer, std::size_t size, unsigned flags);
void unregister_host(Address pointer);
void get_memory_info(std::size_t* free, std::size_t* total);

/// Hints about where managed memory should lie. They are checked, and there is nothing to move.
void prefetch(Address pointer, std::size_t size, Location location, unsigned flags, Handle stream);
void prefetch_to_device(Address pointer, std::size_t size, int device, Handle stream);
void advise(Address pointer, std::size_t size, int advice, Location location);
void advise_for_device(Address pointer, std::size_t size, int advice, int device);
void attach_to_stream(Handle stream, Address pointer, std::size_t size, unsigned flags);

}  // namespace pitchwise::abi
