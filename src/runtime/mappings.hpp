// Which parts of a reserved range of addresses have memory behind them. Commands keep the range and
// not its mappings, so a graph still works after its memory has been unmapped and mapped again.
#pragma once

#include <map>
#include <mutex>

#include "base/pages.hpp"
#include "runtime/command.hpp"

namespace pitchwise::runtime {

class PhysicalMemory;

/// The first byte of an operand for which `first_in` finds an obstacle. That is asked about ranges
/// of bytes: first the whole, and then the rows, since a hole may lie between them.
template <class FirstIn>
std::optional<plan::Address> first_barred_byte(const plan::RegionRef& region, plan::Side side,
                                               const FirstIn& first_in) {
  const std::optional<plan::Address> barred = first_in(region.bounds(side));
  if (!barred || region.axes.empty()) return barred;
  for (std::size_t step = 0; step < region.axes.back().extent; ++step) {
    if (const auto byte = first_barred_byte(region.at_step(step), side, first_in)) return byte;
  }
  return std::nullopt;
}

/// Words an obstacle. `protection` is nothing for a byte that is not mapped.
std::string obstacle_at(plan::Address byte, std::optional<base::Protection> protection);

constexpr base::Protection protection_for(plan::Side side) {
  return side == plan::Side::source ? base::Protection::read : base::Protection::read_write;
}

struct Mapping {
  std::shared_ptr<PhysicalMemory> memory;
  /// What queries and observers see. It is not listed.
  std::shared_ptr<Allocation> allocation;
  /// By device.
  std::map<int, base::Protection> grants = {};
};

class Mappings {
 public:
  explicit Mappings(plan::Bounds range) : range_(range) {}

  // Under the runtime's lock.
  /// The first mapping that shares a byte with these, or null.
  [[nodiscard]] std::shared_ptr<Mapping> find(plan::Bounds bytes) const;
  /// It allows no access yet.
  void add(const std::shared_ptr<Mapping>& mapping);
  void remove(const Mapping& mapping);
  void allow(const Mapping& mapping, base::Protection protection);

  // On any thread.
  /// Why one side of a copy cannot be made, as "0x7f00 is not mapped"; empty if it can. Bytes
  /// outside the range are left out.
  [[nodiscard]] std::string obstacle_to(const plan::RegionRef& region, plan::Side side) const;
  /// If not, what had no obstacle once still has none.
  [[nodiscard]] bool has_lost_access() const { return has_lost_access_; }

 private:
  struct Entry {
    std::shared_ptr<Mapping> mapping;
    plan::Address start;
    base::Protection protection;
  };

  [[nodiscard]] std::optional<plan::Address> first_barred(plan::Bounds bytes,
                                                          plan::Side side) const;

  plan::Bounds range_;
  mutable std::mutex mutex_;
  std::map<plan::Address, Entry> by_end_;
  std::atomic<bool> has_lost_access_ = false;
};

/// As Mappings::obstacle_to(), for any allocation.
std::string obstacle_to(const Allocation& allocation, const plan::RegionRef& region,
                        plan::Side side);
/// As Mappings::obstacle_to(), for a word in any memory.
std::string obstacle_to(const Word& word, plan::Side side);

}  // namespace pitchwise::runtime
