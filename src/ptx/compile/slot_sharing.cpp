#include "ptx/compile/slot_sharing.hpp"

#include <algorithm>

namespace pitchwise::ptx {

// Linear-scan allocation. A register's interval runs from the first to the last write that involves
// it: a write to the register itself, or to another while it is live.
std::map<Index, std::size_t> share_slots(const FlowGraph& flow, const std::set<Index>& registers) {
  std::vector<bool> follows_write(flow.size());
  for (Index node = 1; node < flow.size(); ++node) {
    follows_write[node] = std::ranges::any_of(flow.traits[node - 1].writes,
                                              [&](Index reg) { return registers.contains(reg); });
  }
  std::vector<std::vector<Index>> involved = flow.live_before(follows_write);
  std::map<Index, Index> last;
  for (Index node = 1; node < flow.size(); ++node) {
    const std::vector<Index>& writes = flow.traits[node - 1].writes;
    involved[node].insert(involved[node].end(), writes.begin(), writes.end());
    std::erase_if(involved[node], [&](Index reg) { return !registers.contains(reg); });
    for (const Index reg : involved[node]) last[reg] = node;
  }
  std::map<Index, std::size_t> slots;
  std::vector<Index> taken_until;
  for (Index node = 1; node < flow.size(); ++node) {
    for (const Index reg : involved[node]) {
      if (slots.contains(reg)) continue;
      const auto free = std::ranges::find_if(taken_until, [&](Index end) { return end < node; });
      const std::size_t slot = slots[reg] = static_cast<std::size_t>(free - taken_until.begin());
      taken_until.resize(std::max(taken_until.size(), slot + 1));
      taken_until[slot] = last.at(reg);
    }
  }
  // What is never written may hold anything.
  for (const Index reg : registers) slots.try_emplace(reg, 0);
  return slots;
}

}  // namespace pitchwise::ptx
