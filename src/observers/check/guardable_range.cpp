#include "observers/check/guardable_range.hpp"

#include <cstdlib>
#include <fstream>

#include "base/checked.hpp"
#include "base/pages.hpp"

namespace pitchwise::check {
namespace {

// Opening a page makes it just that.
bool is_for_reading_and_writing(plan::Bounds range) {
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    char* rest = line.data();
    const plan::Address low = std::strtoull(rest, &rest, 16);
    const plan::Address high = std::strtoull(rest + 1, &rest, 16);
    if (high <= range.low) continue;
    if (low > range.low || !std::string_view(rest).starts_with(" rw-")) return false;
    if (high >= range.high) return true;
    range.low = high;
  }
  return false;
}

// glibc's malloc() gives a large block a mapping of its own. That starts with two words: zero, and
// its size with the second bit set.
__attribute__((no_sanitize("address", "thread"))) bool has_own_mapping(plan::Bounds block) {
  constexpr std::size_t header = 2 * sizeof(std::size_t);
  if (block.low % base::page_size() != header) return false;
  const auto* words = reinterpret_cast<const std::size_t*>(block.low - header);
  return words[0] == 0 && words[1] % base::page_size() == 2 &&
         words[1] - 2 >= header + (block.high - block.low);
}

}  // namespace

plan::Bounds guardable_range(const runtime::Allocation& allocation) {
  const std::size_t page = base::page_size();
  const plan::Bounds bytes{allocation.start, allocation.end()};
  const plan::Bounds outer{bytes.low / page * page, base::round_up(bytes.high, page)};
  // The software device starts such memory on a page, and leaves the rest of its last one unused.
  if (allocation.kind != runtime::Kind::registered) return outer;
  if (!is_for_reading_and_writing(outer)) return {0, 0};
  if (has_own_mapping(bytes)) return outer;
  const plan::Address low = base::round_up(bytes.low, page);
  return {low, std::max(low, bytes.high / page * page)};
}

}  // namespace pitchwise::check
