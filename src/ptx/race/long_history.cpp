#include "ptx/race/long_history.hpp"

namespace pitchwise::ptx {

void Archive::add(Epoch epoch, Epoch first_live, const EpochLayout& layout) {
  const std::uint32_t lane = EpochLayout::thread_of(epoch) % base::warp_size;
  precedes_block.reset();
  if (warps_.empty() || warps_.back().of_lane_0 != epoch - lane) {
    if (warps_.size() == warps_.capacity()) {
      keep_latest_of_each_thread(first_live, layout);
      warps_.reserve(2 * warps_.size());
    }
    warps_.push_back({epoch - lane, 0});
  }
  warps_.back().lanes |= Lanes{1} << lane;
}

// Without this, threads that poll the element would fill the memory.
void Archive::keep_latest_of_each_thread(Epoch first_live, const EpochLayout& layout) {
  const auto warp_of = [&](const WarpAccess& each) {
    return each.of_lane_0 & layout.thread_mask();
  };
  std::ranges::sort(warps_, std::greater(), [&](const WarpAccess& each) {
    return std::pair(warp_of(each), each.of_lane_0);
  });
  Epoch warp = 0;
  Lanes later = 0;
  for (WarpAccess& each : warps_) {
    if (std::exchange(warp, warp_of(each)) != warp_of(each)) later = 0;
    each.lanes &= ~later;
    later |= each.lanes;
  }
  std::erase_if(warps_, [&](const WarpAccess& each) {
    return each.lanes == 0 || each.of_lane_0 < first_live;
  });
}

Archive& LongHistory::archive_of(std::uint32_t access) {
  const auto found = std::ranges::find(archives, access, &Archive::access);
  return found != archives.end() ? *found : archives.emplace_back(access);
}

}  // namespace pitchwise::ptx
