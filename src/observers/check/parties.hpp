// The parties of findings, for the files that word them.
#pragma once

#include "observers/check/allocation_shadow.hpp"

namespace pitchwise::check {

/// `queue` is null for a call that is on no stream.
Party party_of(const char* role, Caller caller, const QueueOrder* queue = nullptr);
Party party_of(const char* role, const LifetimeEvent& event);
/// Its kernel, or else its call.
std::string title(const Party& party);
/// Adds the memory's description, and its allocation as a party.
Finding about(const AllocationShadow& shadow, Finding finding);

}  // namespace pitchwise::check
