#include "cpu/residency.hpp"

#include <hwy/cache_control.h>

#include <algorithm>
#include <atomic>
#include <chrono>

namespace pitchwise::cpu {
namespace {

std::int64_t nanoseconds_to_load(plan::Address address) {
  const auto start = std::chrono::steady_clock::now();
  hwy::LoadFence();
  [[maybe_unused]] const std::byte byte = *reinterpret_cast<const volatile std::byte*>(address);
  hwy::LoadFence();
  return std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count();
}

// Halfway between the times of a hit and of a miss; negative if they are too close.
std::int64_t measure_threshold() {
  alignas(128) const std::array<std::byte, 128> line{};
  const auto fastest = [&](bool flushed) {
    std::int64_t least = std::numeric_limits<std::int64_t>::max();
    for (int i = 0; i < 8; ++i) {
      if (flushed) hwy::FlushCacheline(line.data());
#if HWY_ARCH_X86
      _mm_mfence();  // nothing weaker waits for a flush
#endif
      least = std::min(least, nanoseconds_to_load(plan::address_of(line.data())));
    }
    return least;
  };
  const std::int64_t hit = fastest(false);
  const std::int64_t miss = fastest(true);
  return miss > (2 * hit) + 20 ? (hit + miss) / 2 : -1;
}

std::int64_t threshold() {
  static constinit std::atomic<std::int64_t> known;
  if (known.load(std::memory_order_relaxed) == 0) known = measure_threshold();
  return known.load(std::memory_order_relaxed);
}

// The byte so many quarters of the way along every axis.
plan::Address byte_within(plan::RegionRef region, plan::Side side, std::size_t quarters) {
  while (!region.axes.empty()) region = region.at_step(region.axes.back().extent * quarters / 4);
  return region.start(side) + (region.width * quarters / 4);
}

}  // namespace

Residency residency_of(const Samples& samples, plan::Side side) {
  const std::int64_t slow = threshold();
  if (slow < 0) return Residency::unknown;
  std::array<plan::Address, std::tuple_size_v<Samples>> bytes{};
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    bytes[i] = byte_within(samples[i], side, i + 1);
    // Prefetching another line of the page fills the TLB, whose miss would look like a cache miss.
    hwy::Prefetch(reinterpret_cast<const std::byte*>(bytes[i] ^ 2048));
  }
  // In a virtual machine, a miss in the page tables too takes up to 14 times the threshold. A
  // destination that is slower still had a page fault. Linux clears the new page, which leaves it
  // cached.
  const auto misses = [&](plan::Address byte) {
    const std::int64_t time = nanoseconds_to_load(byte);
    return time > slow && (side == plan::Side::source || time < 16 * slow);
  };
  // What fills much of a shared cache has always lost some of its lines.
  return std::ranges::all_of(bytes, misses) ? Residency::uncached : Residency::cached;
}

}  // namespace pitchwise::cpu
