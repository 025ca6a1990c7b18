#include "plan/key_sort.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <numeric>

#include "base/scratch.hpp"

namespace pitchwise::plan {

void sort_by_upper_half(std::span<std::uint64_t> keys) {
  if (std::ranges::is_sorted(keys, {}, [](std::uint64_t key) { return key >> 32; })) return;
  constexpr std::size_t fewest_for_radix = 128;
  if (keys.size() < fewest_for_radix) {
    std::ranges::sort(keys);
    return;
  }

  // Only the bits in which keys differ need sorting, in as few passes as the counters allow.
  std::uint64_t differing = 0;
  for (const std::uint64_t key : keys) differing |= key ^ keys.front();
  differing = differing >> 32 << 32;
  const int lowest = std::countr_zero(differing);
  const int bits = 64 - std::countl_zero(differing) - lowest;
  constexpr int widest_digit = 11;
  const int digit_limit = keys.size() < 2048 ? 8 : widest_digit;
  const int passes = (bits + digit_limit - 1) / digit_limit;
  const int digit_bits = (bits + passes - 1) / passes;
  const std::uint64_t mask = (std::uint64_t{1} << digit_bits) - 1;

  const auto give_back = [&](std::uint64_t* memory) {
    base::give_back_scratch(memory, keys.size_bytes());
  };
  const std::unique_ptr<std::uint64_t, decltype(give_back)> scratch(
      static_cast<std::uint64_t*>(base::take_scratch(keys.size_bytes())), give_back);
  std::span<std::uint64_t> from = keys;
  std::span<std::uint64_t> to{scratch.get(), keys.size()};
  std::array<std::uint32_t, std::size_t{1} << widest_digit> counters;
  const auto next = std::span(counters).first(mask + 1);
  for (int shift = lowest; shift < lowest + bits; shift += digit_bits) {
    std::ranges::fill(next, 0);
    for (const std::uint64_t key : from) ++next[(key >> shift) & mask];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), std::uint32_t{0});
    for (const std::uint64_t key : from) to[next[(key >> shift) & mask]++] = key;
    std::swap(from, to);
  }
  if (from.data() != keys.data()) std::ranges::copy(from, keys.begin());
}

}  // namespace pitchwise::plan
