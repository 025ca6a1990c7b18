#include "ptx/watch/sightings.hpp"

#include <algorithm>
#include <set>

namespace pitchwise::ptx {
namespace {

using DefectKind = base::Defect::Kind;

const OwnVariable* variable_at(const WatchPlan& watch, const MemoryAccess& access,
                               const Sighting& sighting) {
  if (access.variable) return &watch.variables[*access.variable];
  if (sighting.space != Space::shared || sighting.kind == DefectKind::overrun) return nullptr;
  const auto found = std::ranges::find_if(watch.variables, [&](const OwnVariable& each) {
    return each.space == Space::shared && static_cast<std::size_t>(sighting.offset) - each.offset <
                                              each.size.value_or(base::max_shared_bytes);
  });
  return found != watch.variables.end() ? &*found : nullptr;
}

base::Place place_of(const CompiledKernel& kernel, const BlockInfo& launch,
                     const Sighting& sighting) {
  const Instruction& instruction =
      *(sighting.second.instruction != nullptr ? sighting.second : sighting.first).instruction;
  const MemoryAccess& access = kernel.watch.accesses[kernel.watch.number_of(instruction)];
  base::Place place{
      .offset = sighting.offset, .bytes = access.bytes, .element_bytes = access.element_bytes};
  if (sighting.space == Space::global) return place;
  const bool is_shared = sighting.space == Space::shared;
  place.space = is_shared ? base::Place::Space::shared : base::Place::Space::local;
  place.variable_bytes = is_shared ? launch.shared_bytes : kernel.stack_bytes;
  if (const OwnVariable* variable = variable_at(kernel.watch, access, sighting)) {
    place.variable = variable->name;
    place.is_dynamic = !variable->size;
    place.variable_bytes = variable->size.value_or(launch.dynamic_shared_bytes);
    if (is_shared) place.offset -= static_cast<std::int64_t>(variable->offset);
  }
  return place;
}

// The accesses of a race go in the order of the text. But if a barrier stands between them there,
// they have met in different rounds of a loop.
bool are_reversed(const CompiledKernel& kernel, const Instruction* first,
                  const Instruction* second) {
  const auto [earlier, later] = std::minmax(first, second, std::less());
  const bool has_barrier = std::ranges::any_of(kernel.sites, [&](const Site& site) {
    return is_barrier(site.request) && std::less()(earlier, site.instruction) &&
           std::less()(site.instruction, later);
  });
  return first != (has_barrier ? later : earlier);
}

}  // namespace

base::AccessSite site_of(const CompiledKernel& kernel, const Instruction& instruction) {
  base::AccessSite site;
  site.opcode = full_name(instruction);
  site.ptx_line = instruction.location.line;
  if (const auto file = kernel.module.file_of(instruction)) {
    site.file = *file;
    site.line = instruction.source.line;
  }
  if (const auto number = kernel.watch.numbers.find(&instruction);
      number != kernel.watch.numbers.end()) {
    const MemoryAccess& access = kernel.watch.accesses[number->second];
    site.use = access.use;
    site.may_acquire = access.may_acquire;
    site.may_release = access.may_release;
    site.is_async = access.is_async;
    site.is_volatile = std::ranges::count(instruction.modifiers, "volatile") > 0;
  }
  return site;
}

void Sightings::add(const Sighting& sighting) {
  const auto [one, other] =
      std::minmax(sighting.first.instruction, sighting.second.instruction, std::less());
  Sighting& kept = all_.try_emplace({sighting.kind, one, other}, sighting).first->second;
  const auto rank = [](const Sighting& each) {
    return std::pair(each.second.instruction == nullptr || each.first.block == each.second.block,
                     std::max(each.first.block, each.second.block));
  };
  if (rank(sighting) < rank(kept)) kept = sighting;
}

void Sightings::absorb(const Sightings& other) {
  for (const auto& [key, sighting] : other.all_) add(sighting);
}

std::vector<base::Defect> Sightings::defects(const CompiledKernel& kernel,
                                             const BlockInfo& launch) const {
  const auto at = [&](const Sighting::Party& party) {
    return base::ThreadAt{site_of(kernel, *party.instruction),
                          coordinates_of(party.block, launch.grid),
                          coordinates_of(party.thread, launch.block)};
  };

  std::vector<base::Defect> found;
  // Races come first in the map, and the errors among them before the warnings.
  std::set<const Instruction*> racing;
  for (const auto& [key, sighting] : all_) {
    const auto& [kind, one, other] = key;
    const bool is_race = base::Defect::is_race(kind);
    if (base::Defect::is_warning(kind) && all_.contains({DefectKind::race, one, other})) continue;
    if (is_race && kind != DefectKind::unawaited_copy &&
        all_.contains({DefectKind::unawaited_copy, one, other}))
      continue;
    // Whether a racing read comes before the first write is a matter of this run's order.
    if ((kind == DefectKind::unwritten || kind == DefectKind::perhaps_unwritten) &&
        racing.contains(sighting.first.instruction))
      continue;
    if (is_race) racing.insert({one, other});
    base::Defect& defect =
        found.emplace_back(base::Defect{.kind = kind,
                                        .first = at(sighting.first),
                                        .mask = sighting.mask,
                                        .kernel_reads_flags = kernel.watch.reads_flags});
    if (!base::Defect::is_divergence(kind)) defect.place = place_of(kernel, launch, sighting);
    if (sighting.second.instruction == nullptr) continue;
    defect.second = at(sighting.second);
    // What is missing comes after an asynchronous copy, wherever barriers stand.
    const bool has_one_copy = defect.first.site.is_async != defect.second->site.is_async;
    if (is_race && kind != DefectKind::unawaited_copy &&
        (has_one_copy
             ? defect.second->site.is_async
             : are_reversed(kernel, sighting.first.instruction, sighting.second.instruction)))
      std::swap(defect.first, *defect.second);
  }
  std::ranges::sort(found, {}, [](const base::Defect& defect) {
    return std::tuple(base::Defect::is_warning(defect.kind), base::Defect::is_race(defect.kind),
                      defect.first.site.ptx_line, defect.second ? defect.second->site.ptx_line : 0,
                      defect.kind);
  });
  // The copies of an unrolled loop's body would all give the same finding.
  std::set<std::tuple<DefectKind, std::string, std::uint32_t, std::string, std::uint32_t>> seen;
  std::erase_if(found, [&](const base::Defect& defect) {
    const base::AccessSite& first = defect.first.site;
    const base::AccessSite& second = defect.second ? defect.second->site : first;
    return first.line != 0 && second.line != 0 &&
           !seen.emplace(defect.kind, first.opcode + first.file, first.line,
                         second.opcode + second.file, second.line)
                .second;
  });
  return found;
}

}  // namespace pitchwise::ptx
