#include "observers/check/copy_overlap.hpp"

namespace pitchwise::check {

void check_copy_overlap(const QueueOrder& queue, const Operation& copy,
                        const AccessorTable& accessors, Reports& reports) {
  for (const Access& read : copy.accesses) {
    if (writes(accessors[read.accessor].type)) continue;
    for (const Access& write : copy.accesses) {
      if (write.shadow != read.shadow || !writes(accessors[write.accessor].type)) continue;
      if (!overlaps(read.box, write.box)) continue;
      return reports.copy_overlap(*read.shadow, {queue, copy.time, read.accessor, read.box},
                                  write.box);
    }
  }
}

void check_batch_overlap(const plan::RegionList& entries, CallSite site, Time time,
                         const ShadowMemory& shadow_memory, AccessorTable& accessors,
                         Reports& reports) {
  const QueueOrder nowhere("", 0, 0);
  const std::array ids{accessors.id_of({{site}, AccessType::read}),
                       accessors.id_of({{site}, AccessType::write})};
  std::array<BoxLog, 2> logs;
  bool found = false;
  for (std::size_t index = 0; index < entries.size() && !found; ++index) {
    if (entries[index].width == 0) continue;
    for (const plan::Side side : {plan::Side::source, plan::Side::destination}) {
      const std::size_t mine = side == plan::Side::source ? 0 : 1;
      for_each_box(entries[index], side, [&](const Box& box) {
        const auto report = [&](const BoxLog::Entry& entry, bool& done) {
          done = true;
          if (std::exchange(found, true)) return;
          const std::shared_ptr<AllocationShadow> shadow = shadow_memory.at(box.start, time);
          reports.dependent_entries(
              shadow && !shadow->released ? *shadow : *shadow_memory.pageable(),
              {nowhere, entry.time, entry.tag, entry.box}, {nowhere, index, ids[mine], box}, time);
        };
        logs[1].search(box, 0, report);
        if (mine == 1) logs[0].search(box, 0, report);
        logs[mine].add({box, 1, ids[mine], index});
      });
    }
  }
}

}  // namespace pitchwise::check
