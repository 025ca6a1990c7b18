// The history of an element that does not fit its cell.
#pragma once

#include <vector>

#include "ptx/lane_set.hpp"
#include "ptx/race/epoch.hpp"

namespace pitchwise::ptx {

/// Old accesses to one element by one instruction, packed by warps. Only an access that conflicts
/// with that instruction has to look at them.
class Archive {
 public:
  explicit Archive(std::uint32_t its_access) : access(its_access) {}

  /// Epochs below `first_live` may be forgotten.
  void add(Epoch epoch, Epoch first_live, const EpochLayout& layout);

  /// One of its epochs that passes the test, or 0.
  template <class Test>
  [[nodiscard]] Epoch find(const Test& test) const {
    for (const WarpAccess& warp : warps_) {
      for (Lanes left = warp.lanes; left != 0; left &= left - 1) {
        if (test(warp.of_lane_0 + lowest(left))) return warp.of_lane_0 + lowest(left);
      }
    }
    return 0;
  }
  [[nodiscard]] bool empty() const { return warps_.empty(); }

  std::uint32_t access;
  /// For a plain write: the value that all its unordered accesses have stored, if they agree.
  std::optional<std::uint32_t> value;
  /// BlockOrder::started() of a block whose threads all come after these accesses.
  std::optional<Epoch> precedes_block;

 private:
  struct WarpAccess {
    Epoch of_lane_0;
    Lanes lanes;
  };

  void keep_latest_of_each_thread(Epoch first_live, const EpochLayout& layout);

  std::vector<WarpAccess> warps_;
};

struct LongHistory {
  Archive& archive_of(std::uint32_t access);

  /// Oldest first.
  std::vector<Epoch> recent;
  std::vector<Archive> archives;
};

}  // namespace pitchwise::ptx
