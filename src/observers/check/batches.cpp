#include "observers/check/batches.hpp"

namespace pitchwise::check {

void check_ends(const Lane& lane, const Operation& copy, const Actors& actors, Reports& reports) {
  for (const Access& read : copy.accesses) {
    if (writes(actors[read.actor].act)) continue;
    for (const Access& write : copy.accesses) {
      if (write.tract != read.tract || !writes(actors[write.actor].act)) continue;
      if (!overlaps(read.box, write.box)) continue;
      return reports.own_overlap(*read.tract, {lane, copy.time, read.actor, read.box}, write.box);
    }
  }
}

void check_entries(const plan::RegionList& entries, CallSite site, Time time, const Atlas& atlas,
                   Actors& actors, Reports& reports) {
  const Lane nowhere("", 0, 0);
  const std::array ids{actors.id_of({{site}, Act::read}), actors.id_of({{site}, Act::write})};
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
          const std::shared_ptr<Tract> tract = atlas.at(box.start, time);
          reports.dependent_entries(tract && !tract->released ? *tract : *atlas.pageable(),
                                    {nowhere, entry.time, entry.tag, entry.box},
                                    {nowhere, index, ids[mine], box}, time);
        };
        logs[1].search(box, 0, report);
        if (mine == 1) logs[0].search(box, 0, report);
        logs[mine].add({box, 1, ids[mine], index});
      });
    }
  }
}

}  // namespace pitchwise::check
