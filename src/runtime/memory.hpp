// The life of an allocation.
#pragma once

#include <optional>

#include "runtime/backend.hpp"

namespace pitchwise::runtime {

/// Takes memory for `request`, whose members up to `rows` are set. Throws Error if there is none.
std::shared_ptr<Allocation> allocate(Allocation request);

/// For a back end whose addresses are the host's: whole pages, outside any device's budget, that
/// the caller may map and protect as it likes. Throws Error.
Backing take_pages(Backend& backend, std::size_t size, std::size_t alignment = 1);
/// The same for the first pages of a block that the caller has.
Backing make_remappable(Backing block, std::size_t size);

/// Makes the caller's own range known. Throws Error if any of it is known already, with one
/// exception. Both APIs may register the same memory with a back end, and then only the drop-in's
/// range is listed: a native one is dropped from the list, or gives null.
std::shared_ptr<Allocation> register_range(plan::Address start, Allocation request);

/// Gives queued work time to finish with memory that the caller is about to reuse, without the
/// runtime's lock. It leaves out work that is blocked.
void await_native_work(Backend& backend);

/// Lists an allocation whose backing is set, and which may be used from a point on.
std::shared_ptr<Allocation> add_allocation(Allocation allocation, const SyncPoint& from = {});

/// Tells observers of an allocation, listed or not.
void announce(const Allocation& allocation, const SyncPoint& from = {});

/// Ends an allocation; false if that has been done. Queued work keeps its memory, and a pool reuses
/// it only if told from when. Queued work that uses a registered range is given time to finish,
/// without the runtime's lock, and fails if it is blocked.
bool release(const std::shared_ptr<Allocation>& allocation,
             const std::optional<SyncPoint>& unused_from = {});
void release_all_of(const Context& context);
/// Throws Error for what a caller may not free.
void check_freeable(const Allocation& allocation);

/// The allocation of any back end that holds this byte, or null. For the native API.
std::shared_ptr<Allocation> allocation_at(plan::Address address);

/// As `"frame"`, or `the pinned allocation at 0x7f00`.
std::string describe(const Allocation& allocation);

}  // namespace pitchwise::runtime
