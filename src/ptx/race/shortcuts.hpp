// The updates of a cell that need no more than comparisons of whole epochs. Nearly all are such.
#pragma once

#include "ptx/race/shadow.hpp"

namespace pitchwise::ptx {

/// Each function returns false, and leaves the cell as it is, if the detector must look closer.
template <bool IsShared>
struct Shortcuts {
  /// Whether nothing can race with it any more.
  [[nodiscard]] bool is_over(Epoch epoch) const { return IsShared ? epoch < settled : epoch == 0; }
  [[nodiscard]] bool is_own(Epoch earlier, Epoch epoch) const {
    return ((earlier ^ epoch) & thread_mask) == 0;
  }
  [[nodiscard]] bool is_before(Epoch earlier, Epoch epoch) const {
    return is_over(earlier) || is_own(earlier, epoch) ||
           (!IsShared && earlier - started < settled - started);
  }

  bool write(Cell& cell, Epoch epoch, std::uint32_t value) const {
    if (!is_before(cell.words[0], epoch) || (!cell.has_value() && !is_before(cell.words[1], epoch)))
      return false;
    cell.words[0] = epoch;
    cell.words[1] = Cell::value_tag | value;
    return true;
  }

  /// For any access but a plain write.
  bool other(Cell& cell, Epoch epoch) const {
    const Epoch first = cell.words[0];
    const Epoch second = cell.words[1];
    if (cell.has_value() || is_over(second)) {
      const bool is_alone =
          is_over(first) || (((first ^ epoch) & access_mask) == 0 && is_before(first, epoch));
      if (!is_alone && (!may_share || ((first ^ epoch) & access_mask) != 0)) return false;
      cell.words[0] = is_alone ? epoch : first;
      cell.words[1] = is_alone ? 0 : epoch;
      return true;
    }
    // Two threads out of each other's reach have been here by the same instruction, and stand for
    // this one.
    if (!may_share || (((first ^ epoch) | (second ^ epoch)) & access_mask) != 0 || is_over(first))
      return false;
    const Epoch apart = (first ^ second) & thread_mask;
    if (apart < least_apart) return false;
    if (apart >= base::max_block_threads) return true;
    const Epoch further = (first ^ epoch) & thread_mask;
    return first >= settled &&
           further < (apart >= base::warp_size ? base::max_block_threads : base::warp_size);
  }

  /// As BlockOrder's.
  Epoch started;
  Epoch settled;
  /// As EpochLayout's.
  Epoch thread_mask;
  Epoch access_mask;
  /// Two threads are out of reach if their epochs differ by this much under `thread_mask`.
  Epoch least_apart;
  /// Whether accesses by this instruction neither race with nor observe each other.
  bool may_share;
};

}  // namespace pitchwise::ptx
