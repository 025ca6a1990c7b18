// Which accesses to one byte race unless they are ordered.
#pragma once

#include "ptx/lower/watch_plan.hpp"

namespace pitchwise::ptx {

/// Accesses of one role conflict with the same others, and only writes that are not atomic with
/// each other.
enum class Role : std::uint8_t {
  read,
  volatile_read,  ///< of data: its value decides no branch
  volatile_test,  ///< of shared memory: its value does, but no loop waits on that word
  poll,
  block_poll,
  block_update,
  update,  ///< an atomic, or an ordered store
  volatile_write,
  write,
};

inline Role role_of(const MemoryAccess& access) {
  const auto [order, scope] = access.semantics;
  if (order == Order::weak) return access.writes() ? Role::write : Role::read;
  if (order != Order::uncached) {
    if (scope == Scope::block) return access.writes() ? Role::block_update : Role::block_poll;
    return access.writes() ? Role::update : Role::poll;
  }
  if (access.writes()) return Role::volatile_write;
  if (!access.is_tested) return Role::volatile_read;
  return access.spins || access.space == Space::global ? Role::poll : Role::volatile_test;
}

constexpr bool is_writing(Role role) { return role >= Role::block_update; }
constexpr bool is_plain(Role role) { return role == Role::read || role == Role::write; }
constexpr bool has_block_scope(Role role) {
  return role == Role::block_poll || role == Role::block_update;
}

/// The model lets volatile accesses meet, as it does atomic ones. But where they are of data and
/// not of flags, the program counts on an order that it does not have.
constexpr std::optional<base::Defect::Kind> conflict_of(Role a, Role b, Distance distance,
                                                        bool kernel_reads_flags) {
  using Kind = base::Defect::Kind;
  const auto [lower, higher] = std::minmax(a, b);
  if (!is_writing(higher)) return std::nullopt;
  if (is_plain(a) || is_plain(b)) return Kind::race;
  if (distance == Distance::other_block && (has_block_scope(a) || has_block_scope(b)))
    return Kind::narrow_scope;
  if (lower == Role::volatile_write && !kernel_reads_flags)
    return distance == Distance::same_warp ? Kind::lockstep : Kind::volatile_data;
  if (lower == Role::volatile_read && higher != Role::volatile_write) return Kind::volatile_data;
  if (higher != Role::volatile_write || lower > Role::volatile_test) return std::nullopt;
  if (distance == Distance::same_warp) return Kind::lockstep;
  if (lower == Role::volatile_read) return Kind::race;
  return distance == Distance::same_block ? std::optional(Kind::volatile_data) : std::nullopt;
}

}  // namespace pitchwise::ptx
