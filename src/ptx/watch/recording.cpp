#include "ptx/watch/recording.hpp"

#include <cstring>
#include <tuple>

namespace pitchwise::ptx {
namespace {

// Without source lines, each copy of an unrolled loop's body gives findings of its own.
constexpr std::size_t most_defects = 64;

std::optional<std::vector<WatchedLaunch::Extent>> find_writable(const WatchPlan& plan,
                                                                const std::byte* parameters,
                                                                const base::Watch& watch) {
  if (!plan.finds_races) return std::nullopt;
  std::vector<WatchedLaunch::Extent> writable;
  std::map<PointerSource, bool> is_pointer;
  for (const std::vector<PointerSource>& sources : plan.written_through) {
    bool has_pointer = false;
    for (const PointerSource& source : sources) {
      const auto [known, is_new] = is_pointer.try_emplace(source, false);
      std::uintptr_t address = source.value;
      if (is_new && source.is_parameter)
        std::memcpy(&address, parameters + source.value, sizeof address);
      if (const auto allocation = is_new ? watch.allocation_at(address) : std::nullopt) {
        writable.push_back(*allocation);
        known->second = true;
      }
      has_pointer |= known->second;
    }
    if (!has_pointer) return std::nullopt;
  }
  return writable;
}

// Of two violations, that of the earlier block is kept, so that reports vary less between runs.
void absorb(AccessSummary& into, AccessSummary& other) {
  into.elements.absorb(other.elements);
  into.bytes.absorb(other.bytes);
  const auto rank = [](const base::Violation& each) {
    return std::tuple(each.block[2], each.block[1], each.block[0]);
  };
  for (const auto& [kind, violation] : other.violations) {
    base::Violation& kept = into.violations.try_emplace(kind, violation).first->second;
    if (rank(violation) < rank(kept)) kept = violation;
  }
}

void append(std::vector<base::Rows>& all, std::uintptr_t start, std::size_t width) {
  if (!all.empty() && all.back().width == width) {
    base::Rows& last = all.back();
    if (last.count == 1) last.pitch = start - last.start;
    if (start == last.start + (last.count * last.pitch)) {
      ++last.count;
      return;
    }
  }
  all.push_back({start, width, width, 1});
}

std::vector<base::Rows> rows_of(AccessSummary& summary, std::size_t element_bytes) {
  std::vector<base::Rows> rows;
  const bool only_elements = summary.bytes.empty();
  summary.elements.for_runs([&](std::uint64_t first, std::uint64_t count) {
    if (only_elements) return append(rows, first * element_bytes, count * element_bytes);
    summary.bytes.add(first * element_bytes, count * element_bytes);
  });
  summary.bytes.for_runs(
      [&](std::uint64_t first, std::uint64_t count) { append(rows, first, count); });
  return rows;
}

}  // namespace

Recording::Recording(const CompiledKernel& kernel, const std::byte* parameters, base::Watch& watch,
                     const BlockInfo& info, std::size_t runners)
    : launch_{kernel, parameters, watch, info, find_writable(kernel.watch, parameters, watch)},
      recorders_(runners) {}

Recorder& Recording::start_recorder(std::size_t runner) {
  return *(recorders_[runner] = std::make_unique<Recorder>(launch_));
}

void Recording::finish() {
  list_footprints();
  Sightings all;
  for (const std::unique_ptr<Recorder>& recorder : recorders_) {
    if (!recorder) continue;
    all.absorb(recorder->sightings);
    if (recorder->detector && recorder->detector->ran_out_of_time())
      launch_.watch.gap = "has too many blocks that synchronise too often";
  }
  std::vector<base::Defect>& defects = launch_.watch.defects;
  defects = all.defects(launch_.kernel, launch_.info);
  if (defects.size() > most_defects && !launch_.watch.finds_every_pair) {
    defects.erase(defects.begin() + most_defects, defects.end());
    launch_.watch.gap = fmt::format("has more than {} findings", most_defects);
  }
  if (launch_.has_strayed)
    launch_.watch.gap = "writes to one allocation through a pointer into another";
}

void Recording::list_footprints() {
  // An instruction has several accesses if its function was inlined in several places.
  std::map<std::pair<std::uint32_t, std::uint32_t>,
           std::pair<const MemoryAccess*, std::unique_ptr<AccessSummary>>>
      by_location;
  for (const std::unique_ptr<Recorder>& recorder : recorders_) {
    if (!recorder) continue;
    for (std::size_t number = 0;
         std::unique_ptr<AccessSummary> & summary : recorder->take_summaries()) {
      const MemoryAccess& access = launch_.kernel.watch.accesses[number++];
      if (!summary) continue;
      const Location& location = access.instruction->location;
      auto& sum = by_location[{location.line, location.column}];
      if (sum.second) {
        absorb(*sum.second, *summary);
      } else {
        sum = {&access, std::move(summary)};
      }
    }
  }
  for (const auto& [location, sum] : by_location) {
    const auto& [access, summary] = sum;
    base::AccessSite site = site_of(launch_.kernel, *access->instruction);
    for (const auto& [kind, violation] : summary->violations)
      launch_.watch.violations.emplace_back(violation).site = site;
    std::vector<base::Rows> rows = rows_of(*summary, access->bytes);
    if (!rows.empty()) launch_.watch.footprints.push_back({std::move(site), std::move(rows)});
  }
}

}  // namespace pitchwise::ptx
