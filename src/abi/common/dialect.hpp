// All that differs between the ABIs in the code that they share. dialects.cpp has the table.
#pragma once

#include <span>

#include "rules/batch.hpp"
#include "runtime/batch.hpp"

namespace pitchwise::abi {

using runtime::Status;

struct ErrorName {
  int code;
  const char* name;
  const char* text;
};

/// From `first` to `last`, both included. The default holds no number.
struct Numbers {
  int first = 0;
  int last = -1;

  [[nodiscard]] constexpr bool has(int number) const { return number >= first && number <= last; }
};

struct Dialect {
  /// As cuDriverGetVersion or hipRuntimeGetVersion gives it.
  int version;

  struct Errors {
    std::span<const ErrorName> names;
    /// Statuses that the ABI lacks, each with the one that it gives in their place.
    std::span<const std::pair<Status, Status>> substitutes;
    /// Whether each thread has a last error.
    bool are_remembered;
    Status null_array;
    Status unknown_bus_id;
    Status unknown_function;
    Status unknown_batch_stream;
    Status unknown_waiting_stream;
    Status unknown_event_to_destroy;
  } errors;

  struct Devices {
    /// The column of attributes.cpp that has its numbers.
    enum class Numbering : std::uint8_t { cuda, hip } numbering;
    std::array<Numbers, 3> attributes;
    Numbers peer_attributes;
  } devices;

  struct Contexts {
    /// As in a runtime API: no cuInit is needed, a thread starts on device 0, and primary contexts
    /// open when they are used and are not counted.
    bool are_implicit;
    /// As in a runtime on top of a driver: its calls do cuInit, make the primary context current
    /// for the driver's calls too, and retain it.
    bool are_shared_with_driver;
    unsigned flags;
    Numbers limits;
  } contexts;

  struct Memory {
    std::size_t pitch_alignment;
    bool allocates_no_bytes;
    unsigned pinned_flags;
    /// Set in the flags of all pinned memory, whatever it was allocated with.
    unsigned implied_pinned_flags;
    unsigned register_flags;
    bool free_takes_pinned;
    bool free_in_order_takes_null;
    /// If not, a free leaves out work that is blocked, and that of a pool's memory waits for none.
    bool free_waits_for_all_work;
    /// Advice beside that from 1 to 6.
    Numbers extra_advice;
    int last_pointer_attribute;
    /// Pointer attributes that say yes or no are a bool, and ids and sizes have 32 bits.
    bool has_narrow_pointer_attributes;
    int last_pool_attribute;
    bool has_host_and_managed_pools;
    struct Types {
      unsigned host, device, managed;
    } types;
    /// Whether it has a memory type for a pointer that it does not know.
    bool has_unregistered_type;
    /// Of virtual memory; at least a page all the same. 0 if there is none.
    std::size_t granularity;
    /// Whether a file descriptor to import is passed by its address.
    bool imports_through_pointer;
    /// Whether another process gets the very pointer that was exported, or the allocation's start.
    bool exports_keep_offsets;
  } memory;

  struct Arrays {
    /// CUDA's normalised, packed, planar and compressed formats.
    bool have_special_formats;
    /// All that it defines, supported here or not.
    unsigned flags;
    /// Whether a handle points to a struct that clients may read.
    bool are_public;
    /// Whether a texture that was made with no view gives one of zeros.
    bool always_have_views;
  } arrays;

  struct Copies {
    /// What an operand that is said to be on the device must be.
    runtime::DeclaredMemory device_operand;
    /// ROCm 5's hip_Memcpy2D and HIP_MEMCPY3D.
    bool have_32_bit_descriptors;
    /// Whether a call without a stream fails during any capture, and not only its own stream's.
    bool plain_calls_fail_in_captures;
    /// If not, a pageable source is staged where the stream is held up, and a plain copy from one
    /// promises only that it has been read.
    bool wait_for_pageable_sources;
    bool memsets_must_be_aligned;
    /// Whether a plain memset that starts inside an allocation makes the host wait.
    bool interior_memsets_wait;
  } copies;

  struct Batches {
    rules::BatchRules rules;
    runtime::BatchBuilder (*lower_3d)(const void* entries, std::size_t count,
                                      runtime::AllocationLookup& lookup);
    bool need_fail_index;
    /// If so, the legacy stream and captures take them, and the host waits for pageable operands
    /// and for copies within the host.
    bool act_as_loops_of_copies;
  } batches;

  struct Streams {
    /// The greatest priority is the first.
    Numbers priorities;
    unsigned event_flags;
    /// Whether asking for the flags of stream 0 is an error.
    bool null_has_no_flags;
    /// Whether a capture's mode bars waits for other streams, and queries of them.
    bool captures_bar_waits;
    /// Whether asking a stream that is being captured for its id or its device is an error.
    bool captures_bar_identity;
  } streams;

  /// Stream memory operations.
  struct MemoryOps {
    unsigned most_in_batch;
    runtime::WaitValue::Until greater_or_equal;
    unsigned wait_flags;
    unsigned write_flags;
    bool take_managed_memory;
    bool have_barriers_and_reductions;
  } memory_ops;

  struct Kernels {
    /// The key that ends a launch's `extra`.
    plan::Address end_of_extra;
    int last_jit_option;
    Numbers cluster_attributes;
    /// Whether the buffer in `extra` may hold more than the parameters.
    bool extra_may_be_longer;
  } kernels;

  struct Graphs {
    int memory_ops_node;
    /// Whether the call that adds a node of any type has these in its parameters.
    bool any_node_has_memory_ops;
    bool any_node_has_child_ownership;
    /// Whether an update must keep a node's device, and a copy's direction.
    bool updates_keep_places;
  } graphs;
};

extern const Dialect cuda_dialect;
extern const Dialect cudart_dialect;
extern const Dialect hip5_dialect;
extern const Dialect hip6_dialect;
extern const Dialect hip7_dialect;

}  // namespace pitchwise::abi
