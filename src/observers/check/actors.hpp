// Who makes an access: a call, or an instruction of a kernel that a call has launched.
#pragma once

#include <map>

#include "observers/check/finding.hpp"
#include "runtime/call_scope.hpp"

namespace pitchwise::check {

enum class Act : std::uint8_t {
  read,
  early_read,  ///< of a source, during the call
  loose_read,  ///< of a source, at any time from the call on
  poll,
  write,
  signal,  ///< a kernel's volatile or atomic write
  assign,  ///< a value write
  reduce,  ///< a value write that adds or combines bits
};

constexpr bool writes(Act act) { return act >= Act::write; }
/// Whether two such accesses to one byte need an order.
constexpr bool conflict(Act a, Act b) {
  const auto synchronises = [](Act act) { return act == Act::poll || act > Act::write; };
  if (synchronises(a) && synchronises(b)) return a == Act::assign && b == Act::assign;
  return writes(a) || writes(b);
}

/// The call that has submitted a command, and the one that made its graph node, if any.
struct Caller {
  runtime::CallSite site = 0;
  runtime::CallSite node = 0;

  friend auto operator<=>(const Caller&, const Caller&) = default;
};

struct Actor {
  Caller caller;
  Act act = Act::read;
  std::string kernel = {};
  std::string instruction = {};

  friend auto operator<=>(const Actor&, const Actor&) = default;
};

using ActorId = std::uint32_t;

/// Numbers actors, so that records of accesses stay small.
class Actors {
 public:
  ActorId id_of(Actor actor) {
    const auto [entry, fresh] = ids_.try_emplace(std::move(actor), actors_.size());
    if (fresh) actors_.push_back(&entry->first);
    return entry->second;
  }
  const Actor& operator[](ActorId id) const { return *actors_[id]; }

 private:
  std::map<Actor, ActorId> ids_;
  std::vector<const Actor*> actors_;
};

}  // namespace pitchwise::check
