// What each vendor's descriptors mean, and what its runtime accepts in them. Each lower() gives a
// folded region or throws Error. It takes runtime::Operands for a copy on a device, and else
// HostOnly.
#pragma once

#include <cstring>

#include "rules/batch.hpp"
#include "rules/parms.hpp"
#include "rules/typed.hpp"
#include "runtime/batch.hpp"

namespace pitchwise::rules {

/// Any descriptor, on host memory.
template <class T>
plan::Region lower(const T& copy) {
  HostOnly operands;
  return lower(copy, operands);
}

/// The caller's struct has our layout but its own type, so it is read as bytes.
template <class T>
T element_of(const void* array, std::size_t index) {
  T value;
  std::memcpy(&value, static_cast<const std::byte*>(array) + (index * sizeof(T)), sizeof(T));
  return value;
}

/// Collects what `entry(index, operands)` gives for each index. Throws Error, naming the entry.
template <class LowerEntry>
runtime::BatchBuilder build_batch(std::size_t count, runtime::AllocationLookup& lookup,
                                  const LowerEntry& entry) {
  runtime::BatchBuilder batch(count);
  runtime::Operands operands(lookup);
  for (std::size_t index = 0; index < count; ++index) {
    const auto [region, read] = base::for_entry(index, [&] { return entry(index, operands); });
    batch.add(region, operands, read);
  }
  return batch;
}

template <class T>
runtime::BatchBuilder lower_batch(const void* descriptors, std::size_t count,
                                  runtime::AllocationLookup& lookup) {
  check_array(descriptors, "the list of descriptors", count);
  bool overlap = false;
  runtime::BatchBuilder batch =
      build_batch(count, lookup, [&](std::size_t index, runtime::Operands& operands) {
        const T descriptor = element_of<T>(descriptors, index);
        overlap |= prefers_overlap(descriptor);
        return Entry<plan::Region>{lower(descriptor, operands), source_read_of(descriptor)};
      });
  if (overlap) batch.prefer_overlap();
  return batch;
}

}  // namespace pitchwise::rules
