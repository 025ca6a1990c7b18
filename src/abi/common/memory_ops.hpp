// Stream memory operations: waits, writes, flushes, barriers and reductions.
#pragma once

#include "abi/common/call.hpp"
#include "abi/common/types.hpp"
#include "runtime/graph.hpp"

namespace pitchwise::abi {

/// A node keeps these as its parameters.
struct Operations {
  Handle context;
  std::vector<MemoryOperation> list;
};

runtime::Work memory_ops_work(const MemoryOperationNode* parameters);

/// A batch runs in the order of its array. If one entry is refused, none runs.
void batch_memory_operations(Handle stream, unsigned count, const MemoryOperation* operations,
                             unsigned flags);
/// The same, but no write may have flags. CUDA's second versions always have a barrier before one.
void batch_fenced_operations(Handle stream, unsigned count, const MemoryOperation* operations,
                             unsigned flags);
void submit_operation(Handle stream, const MemoryOperation::Value& operation, std::uint64_t mask);

template <class T>
void wait_for_masked_value(Handle stream, Address address, T value, unsigned flags, T mask) {
  const unsigned type = sizeof(T) == 4 ? MemoryOperation::wait_32 : MemoryOperation::wait_64;
  submit_operation(stream, {type, address, value, flags, 0}, mask);
}

template <class T>
void wait_for_value(Handle stream, Address address, T value, unsigned flags) {
  wait_for_masked_value<T>(stream, address, value, flags, ~T{0});
}

template <class T>
void write_value(Handle stream, Address address, T value, unsigned flags) {
  const unsigned type = sizeof(T) == 4 ? MemoryOperation::write_32 : MemoryOperation::write_64;
  submit_operation(stream, {type, address, value, flags, 0}, 0);
}

template <class T>
void write_fenced_value(Handle stream, Address address, T value, unsigned flags) {
  check_flags(flags, 0);
  write_value(stream, address, value, flags);
}

}  // namespace pitchwise::abi
