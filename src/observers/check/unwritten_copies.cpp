#include "observers/check/unwritten_copies.hpp"

#include "observers/check/accesses.hpp"

namespace pitchwise::check {
namespace {

// Rows and runs together.
constexpr std::size_t most_parts_followed = std::size_t{1} << 20;

class UnwrittenRunFinder {
 public:
  explicit UnwrittenRunFinder(const Operation& copy) {
    for (const auto& shadow : copy.shadows) {
      if (shadow->knows_its_writes()) by_end_.emplace(shadow->bounds.high, shadow.get());
    }
  }

  void follow(const plan::RegionRef& region) {
    if (region.axes.empty()) return follow_row(region.src, region.dst, region.width);
    for (std::size_t step = 0; step < region.axes.back().extent && parts_ < most_parts_followed;
         ++step) {
      follow(region.at_step(step));
    }
  }

  std::vector<UnwrittenRun> runs;

 private:
  // No row spans two allocations of device memory, since they lie apart.
  [[nodiscard]] AllocationShadow* shadow_at(Address address) const {
    const auto next = by_end_.upper_bound(address);
    return next != by_end_.end() && next->second->bounds.low <= address ? next->second : nullptr;
  }

  void follow_row(Address src, Address dst, std::size_t width) {
    ++parts_;
    AllocationShadow* from = shadow_at(src);
    AllocationShadow* to = shadow_at(dst);
    // A running kernel's writes are not recorded yet, and it may have announced them by a flag.
    if (from == nullptr || to == nullptr || from->running_kernels > 0) return;
    for (Bounds rest{src, src + width}; rest.low < rest.high && parts_ < most_parts_followed;
         ++parts_) {
      const std::optional<Bounds> run = from->first_unwritten(rest);
      if (!run) return;
      rest.low = run->high;
      const Bounds bytes{dst + (run->low - src), dst + (run->high - src)};
      if (!runs.empty() && runs.back().bytes.high == bytes.low) {
        runs.back().bytes.high = bytes.high;
      } else {
        runs.push_back({to, bytes});
      }
    }
  }

  std::map<Address, AllocationShadow*> by_end_;
  std::size_t parts_ = 0;
};

}  // namespace

std::vector<UnwrittenRun> unwritten_destinations(const runtime::Command& command,
                                                 const Operation& operation,
                                                 const AccessorTable& accessors) {
  // There, one entry may write what the next one reads.
  const auto* batch = std::get_if<runtime::BatchCopy>(&command);
  if (batch != nullptr && batch->in_order) return {};
  const auto writes_device = [&](const Access& access) {
    return access.shadow->knows_its_writes() && writes(accessors[access.accessor].type);
  };
  const auto may_read_unwritten = [&](const Access& access) {
    return !writes(accessors[access.accessor].type) &&
           !access.shadow->is_surely_written(access.box);
  };
  if (std::ranges::none_of(operation.accesses, writes_device) ||
      std::ranges::none_of(operation.accesses, may_read_unwritten)) {
    return {};
  }
  UnwrittenRunFinder finder(operation);
  for_each_region(command, [&](const plan::RegionRef& region) { finder.follow(region); });
  return std::move(finder.runs);
}

}  // namespace pitchwise::check
