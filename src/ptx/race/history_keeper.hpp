// Compares an access with the history of its element, and decides what that history keeps: only
// what no later access stands for. So two words mostly hold it.
#pragma once

#include "ptx/race/block_order.hpp"
#include "ptx/race/roles.hpp"
#include "ptx/race/shadow.hpp"
#include "ptx/watch/sightings.hpp"

namespace pitchwise::ptx {

/// The access that is being checked.
struct CurrentAccess {
  const BlockOrder& order;
  Epoch epoch;
  bool is_shared;
  std::uint64_t address;
  std::uint32_t value;

  [[nodiscard]] std::uint32_t thread() const { return EpochLayout::thread_of(epoch); }
  /// Nothing can race with an earlier epoch any more.
  [[nodiscard]] Epoch first_live() const { return is_shared ? order.settled() : 1; }
};

/// An access stands for earlier ones of its role, and a plain write for all. That finds a race on
/// every element that has one. With `every_pair`, an access stands only for those of its own
/// instruction, which finds every pair of instructions that race.
class HistoryKeeper {
 public:
  HistoryKeeper(const WatchPlan& plan, const EpochLayout& layout, bool every_pair, CellStore& store,
                Sightings& sightings);

  void update(Cell& cell, const CurrentAccess& current);
  void add_sighting(Epoch earlier, const CurrentAccess& current, base::Defect::Kind kind);
  [[nodiscard]] Role role_of_access(std::uint32_t access) const { return roles_[access]; }

 private:
  [[nodiscard]] Role role_at(Epoch epoch) const { return roles_[layout_.access_of(epoch)]; }
  [[nodiscard]] const MemoryAccess& access_at(Epoch epoch) const {
    return plan_.accesses[layout_.access_of(epoch)];
  }
  /// Whether one may stand for the other.
  [[nodiscard]] bool are_alike(Epoch a, Epoch b) const {
    return every_pair_ ? layout_.access_of(a ^ b) == 0 : role_at(a) == role_at(b);
  }

  void check_archives(Cell& cell, const CurrentAccess& current);
  bool add_to_full_readers(const Cell& cell, const CurrentAccess& current) const;
  void check_recent(const Cell& cell, const CurrentAccess& current);
  [[nodiscard]] bool stands_for(Epoch earlier, const CurrentAccess& current) const;
  [[nodiscard]] bool was_observed(Role written, std::span<const Epoch> later,
                                  const CurrentAccess& current) const;
  [[nodiscard]] bool stores_same_value(const Cell& cell, Epoch earlier,
                                       const CurrentAccess& current) const;
  void report(const Cell& cell, Epoch earlier, const CurrentAccess& current,
              base::Defect::Kind kind);
  void drop_redundant(Cell& cell, const CurrentAccess& current);
  void archive(LongHistory& list, Epoch epoch, const CurrentAccess& current) const;

  const WatchPlan& plan_;
  const EpochLayout& layout_;
  bool every_pair_;
  CellStore& store_;
  Sightings& sightings_;
  std::vector<Role> roles_;
  bool has_block_scopes_ = false;
  /// The history that update() is making.
  std::vector<Epoch> kept_;
  /// Whether the current write has raced with one of its own instruction that stored another value.
  bool values_differ_ = false;
};

}  // namespace pitchwise::ptx
