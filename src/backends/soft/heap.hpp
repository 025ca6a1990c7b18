// The software device's memory. It comes from address ranges that are never given to anything
// else, so a pointer into freed memory is recognised, and not taken for the host's.
#pragma once

#include <map>
#include <mutex>
#include <set>

#include "plan/region.hpp"

namespace pitchwise::soft {

/// take() and reserves() are called under the runtime's lock; the others from any thread.
class Heap {
 public:
  /// Sizes and addresses are multiples of this.
  static constexpr std::size_t granule = 512;

  /// `alignment` is a power of two, and at least a granule. Returns 0 if the system refuses.
  plan::Address take(std::size_t size, std::size_t alignment);
  void give_back(plan::Address start, std::size_t size);
  /// Gives back the pages, but keeps the addresses from reuse while there is address space to
  /// spare.
  void quarantine(plan::Address start, std::size_t size);
  void end_quarantine();
  [[nodiscard]] bool reserves(plan::Bounds range) const;

  /// For pthread_atfork().
  std::mutex& mutex() { return mutex_; }

 private:
  bool grow(std::size_t size);
  void reuse_quarantined();
  void add_gap(plan::Address start, std::size_t size);
  void remove_gap(plan::Address start, std::size_t size);

  std::map<plan::Address, plan::Address> start_by_end_;  // of the reserved ranges
  std::mutex mutex_;                                     // guards all below
  std::map<plan::Address, std::size_t> gaps_;
  std::set<std::pair<std::size_t, plan::Address>> gaps_by_size_;
  std::map<plan::Address, plan::Address> quarantined_;  // ends by start; they do not touch
  std::size_t quarantined_bytes_ = 0;
};

}  // namespace pitchwise::soft
