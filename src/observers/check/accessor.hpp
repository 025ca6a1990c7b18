// Who makes an access: a call, or an instruction of a kernel that a call has launched.
#pragma once

#include <array>
#include <map>

#include "observers/check/finding.hpp"
#include "runtime/call_scope.hpp"

namespace pitchwise::check {

enum class AccessType : std::uint8_t {
  read,
  early_read,     ///< of a source, during the call
  any_time_read,  ///< of a source, at any time from the call on
  poll,
  volatile_read,  ///< by a kernel, of too many bytes to be flags
  write,
  volatile_write,  ///< likewise
  signal,          ///< a kernel's volatile or atomic write
  assign,          ///< a value write
  reduce,          ///< a value write that adds or combines bits
};

constexpr bool writes(AccessType type) { return type >= AccessType::write; }
constexpr bool synchronises(AccessType type) {
  return type == AccessType::poll || type == AccessType::volatile_read || type > AccessType::write;
}
/// Whether two such accesses to one byte race unless they are ordered.
constexpr bool conflict(AccessType a, AccessType b) {
  const auto is_volatile = [](AccessType type) {
    return type == AccessType::volatile_read || type == AccessType::volatile_write;
  };
  if (is_volatile(a) && is_volatile(b)) return writes(a) || writes(b);
  if (synchronises(a) && synchronises(b)) return a == AccessType::assign && b == AccessType::assign;
  return writes(a) || writes(b);
}

/// The call that submitted a command and, in a graph, the call that made its node (else 0).
struct Caller {
  runtime::CallSite site = 0;
  runtime::CallSite node = 0;

  friend auto operator<=>(const Caller&, const Caller&) = default;
};

struct Accessor {
  Caller caller;
  AccessType type = AccessType::read;
  std::string kernel = {};
  std::string instruction = {};

  friend auto operator<=>(const Accessor&, const Accessor&) = default;
};

using AccessorId = std::uint32_t;

/// Interns accessors, so that an access record holds only a small number.
class AccessorTable {
 public:
  AccessorId id_of(Accessor accessor) {
    const auto [entry, fresh] = ids_.try_emplace(std::move(accessor), accessors_.size());
    if (fresh) accessors_.push_back(&entry->first);
    return entry->second;
  }
  /// The same for a call's own access. A recent one is found without a search.
  AccessorId id_of(Caller caller, AccessType type) {
    const std::size_t hash =
        (8 * (std::size_t{caller.site} + caller.node)) + static_cast<std::size_t>(type);
    Recent& recent = recent_[hash % recent_.size()];
    if (!recent.is_set || recent.caller != caller || recent.type != type)
      recent = {caller, type, id_of({caller, type}), true};
    return recent.id;
  }
  const Accessor& operator[](AccessorId id) const { return *accessors_[id]; }

 private:
  struct Recent {
    Caller caller;
    AccessType type = AccessType::read;
    AccessorId id = 0;
    bool is_set = false;
  };

  std::array<Recent, 256> recent_;
  std::map<Accessor, AccessorId> ids_;
  std::vector<const Accessor*> accessors_;
};

}  // namespace pitchwise::check
