// Stream-ordered allocation, and pools of device memory.
#pragma once

#include "abi/common/call.hpp"
#include "abi/common/types.hpp"
#include "runtime/graph.hpp"

namespace pitchwise::abi {

void allocate_in_order(Address* pointer, std::size_t size, Handle stream);
void allocate_from_pool(Address* pointer, std::size_t size, Handle pool, Handle stream);
void free_in_order(Address pointer, Handle stream);

/// The Work::parameters of an allocation node.
struct GraphAllocation {
  AllocationNode node;
  std::vector<AccessDescriptor> grants;
};
/// Sets the parameters' `dptr`.
runtime::Work allocation_work(AllocationNode* parameters);
runtime::Work free_work(Address pointer);
/// Graphs give memory back as they free it, so this only checks.
void trim_graph_memory(int device);
void get_graph_memory_attribute(int device, int attribute, void* value);
void set_graph_memory_attribute(int device, int attribute, const void* value);

void create_pool(Handle* pool, const PoolProperties* properties);
/// Its allocations stay valid.
void destroy_pool(Handle pool);
void get_default_pool(Handle* pool, int device);
void get_current_pool(Handle* pool, int device);
void set_current_pool(int device, Handle pool);
void trim_pool(Handle pool, std::size_t bytes_to_keep);
void get_pool_attribute(Handle pool, int attribute, void* value);
void set_pool_attribute(Handle pool, int attribute, const void* value);
void set_pool_access(Handle pool, const AccessDescriptor* list, std::size_t count);
void get_pool_access(unsigned* flags, Handle pool, const Location* location);

/// CUDA 13's forms, which name a place and a type of memory.
void get_default_pool_at(Handle* pool, const Location* location, unsigned type);
void get_current_pool_at(Handle* pool, const Location* location, unsigned type);
void set_current_pool_at(const Location* location, unsigned type, Handle pool);

}  // namespace pitchwise::abi
