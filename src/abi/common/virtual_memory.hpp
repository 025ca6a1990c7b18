// Reserving addresses, creating memory, and mapping one to the other.
#pragma once

#include "abi/common/state.hpp"
#include "abi/common/types.hpp"

namespace pitchwise::abi {

/// The vendors' numbers.
inline constexpr unsigned descriptor_handle_type = 1;
inline constexpr unsigned read_write_access = 3;

/// A device's access to a mapping, as the vendors' flags.
unsigned access_of(const runtime::Mapping& mapping, int device);

void get_granularity(std::size_t* granularity, const MemoryProperties* properties, unsigned option);
/// `wanted` is a hint, and is not followed.
void reserve_addresses(Address* start, std::size_t size, std::size_t alignment, Address wanted,
                       unsigned long long flags);
void free_addresses(Address start, std::size_t size);

void create_memory(Handle* memory, std::size_t size, const MemoryProperties* properties,
                   unsigned long long flags);
void retain_memory(Handle* memory, Address pointer);
void release_memory(Handle memory);
void get_memory_properties(MemoryProperties* properties, Handle memory);
void export_memory(int* descriptor, Handle memory, unsigned type, unsigned long long flags);
void import_memory(Handle* memory, const int* descriptor, unsigned type);

void map_memory(Address start, std::size_t size, std::size_t offset, Handle memory,
                unsigned long long flags);
void unmap_memory(Address start, std::size_t size);
void set_access(Address start, std::size_t size, const AccessDescriptor* list, std::size_t count);
void get_access(unsigned long long* flags, const Location* location, Address pointer);

}  // namespace pitchwise::abi
