#include "runtime/allocation_table.hpp"

#include "runtime/backend.hpp"

namespace pitchwise::runtime {

bool AllocationTable::remove(const std::shared_ptr<Allocation>& allocation) {
  const auto listed = by_end_.find(allocation->end());
  if (listed == by_end_.end() || listed->second != allocation) return false;
  by_end_.erase(listed);
  return true;
}

bool AllocationTable::reserves(plan::Bounds range) const { return backend_.reserves(range); }

}  // namespace pitchwise::runtime
