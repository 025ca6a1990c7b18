#include "ptx/watch/recording.hpp"

#include <tuple>

namespace pitchwise::ptx {
namespace {

base::AccessSite site_of(const Module& module, const MemoryAccess& access) {
  const Instruction& instruction = *access.instruction;
  base::AccessSite site{access.use, full_name(instruction), instruction.location.line, {},
                        0,          access.may_acquire,     access.may_release};
  if (const auto file = module.file_of(instruction)) {
    site.file = *file;
    site.line = instruction.source.line;
  }
  return site;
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
                     std::size_t runners)
    : kernel_(kernel), parameters_(parameters), watch_(watch), recorders_(runners) {}

Recorder& Recording::start_recorder(std::size_t runner) {
  return *(recorders_[runner] = std::make_unique<Recorder>(kernel_, parameters_, watch_, written_));
}

void Recording::finish() {
  // An instruction has several accesses if its function was inlined in several places.
  std::map<std::pair<std::uint32_t, std::uint32_t>,
           std::pair<const MemoryAccess*, std::unique_ptr<AccessSummary>>>
      by_location;
  for (const std::unique_ptr<Recorder>& recorder : recorders_) {
    if (!recorder) continue;
    for (std::size_t number = 0;
         std::unique_ptr<AccessSummary> & summary : recorder->take_summaries()) {
      const MemoryAccess& access = kernel_.accesses[number++];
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
    base::AccessSite site = site_of(kernel_.module, *access);
    for (const auto& [kind, violation] : summary->violations)
      watch_.violations.emplace_back(violation).site = site;
    std::vector<base::Rows> rows = rows_of(*summary, access->bytes);
    if (!rows.empty()) watch_.footprints.push_back({std::move(site), std::move(rows)});
  }
}

}  // namespace pitchwise::ptx
