// The parties of findings, for the files that word them.
#pragma once

#include "base/error.hpp"
#include "observers/check/allocation_shadow.hpp"

namespace pitchwise::check {

/// `queue` is null for a call that is on no stream.
Party party_of(const char* role, Caller caller, const QueueOrder* queue = nullptr);
Party party_of(const char* role, const LifetimeEvent& event);
/// As "block (1, 0, 0), thread (3, 0, 0)".
std::string name_of_thread(const base::Extent3& block, const base::Extent3& thread);
/// Its kernel, or else its call.
std::string title(const Party& party);
/// Adds the memory's description, and its allocation as a party.
Finding about(const AllocationShadow& shadow, Finding finding);
/// For a refused call: adds where its capture began and what invalidated it, if there is one.
void add_capture(Finding& finding, const Error& error);
/// The fix for a graph's node that uses memory which was freed before the graph was launched.
inline constexpr const char* capture_again =
    "a graph keeps the addresses that it was made with: keep the memory while the graph is in use, "
    "or capture the graph again, or update the node, after allocating anew";

}  // namespace pitchwise::check
