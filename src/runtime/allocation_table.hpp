// Finding the allocation that holds an address.
#pragma once

#include <map>

#include "runtime/array.hpp"

namespace pitchwise::runtime {

class Backend;

/// Where the operands of one call are looked up.
class AllocationLookup {
 public:
  virtual ~AllocationLookup() = default;

  /// The allocation that holds this byte, or null.
  virtual AllocationRef at(plan::Address address) = 0;
  /// Whether some back end keeps any of these addresses for its allocations. If so they are not
  /// pageable memory, whether allocated or not.
  [[nodiscard]] virtual bool reserves(plan::Bounds range) const = 0;
  /// Null unless the handle is that of a live array.
  virtual const Array* array(Handle handle) = 0;
};

/// The live allocations of one back end. Look-ups take logarithmic time. Drop-ins look their
/// operands up here, so they see no other back end.
class AllocationTable final : public AllocationLookup {
 public:
  /// By the address past each one's end, so that upper_bound() finds the only candidate.
  using Map = std::map<plan::Address, std::shared_ptr<Allocation>>;

  explicit AllocationTable(const Backend& backend) : backend_(backend) {}

  void add(const std::shared_ptr<Allocation>& allocation) {
    by_end_.emplace(allocation->end(), allocation);
  }
  /// False if it is not listed.
  bool remove(const std::shared_ptr<Allocation>& allocation);

  /// The first allocation that shares a byte with the range, or null.
  [[nodiscard]] std::shared_ptr<Allocation> find(plan::Bounds range) const {
    const auto next = by_end_.upper_bound(range.low);
    return next != by_end_.end() && next->second->start < range.high ? next->second : nullptr;
  }
  [[nodiscard]] std::shared_ptr<Allocation> find(plan::Address address) const {
    return find({address, address + 1});
  }
  [[nodiscard]] const Map& all() const { return by_end_; }

  AllocationRef at(plan::Address address) override { return find(address); }
  [[nodiscard]] bool reserves(plan::Bounds range) const override;
  const Array* array(Handle handle) override { return arrays(Api::vendor).find(handle).get(); }

 private:
  const Backend& backend_;
  Map by_end_;
};

}  // namespace pitchwise::runtime
