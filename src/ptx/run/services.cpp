// What compiled code calls, apart from printf.
#include <atomic>
#include <bit>
#include <cfenv>
#include <chrono>
#include <cmath>
#include <cstring>

#include "base/texture.hpp"
#include "ptx/run/faults.hpp"
#include "ptx/run/workspace.hpp"

namespace pitchwise::ptx {

void services::stop(std::uint32_t cause, std::uint32_t site, std::uint32_t thread) {
  FaultScope::current().stop(static_cast<Cause>(cause), site, thread);
}

std::uint64_t services::nanoseconds() {
  const std::chrono::nanoseconds time = std::chrono::steady_clock::now().time_since_epoch();
  return static_cast<std::uint64_t>(time.count());
}

std::uintptr_t services::allocate(const BlockInfo* info, std::uint64_t size) noexcept {
  return info->heap->allocate(size);
}

void services::deallocate(const BlockInfo* info, std::uintptr_t start, std::uint32_t site,
                          std::uint32_t thread) {
  if (start == 0 || info->heap->free(start)) return;
  FaultScope::current().fault.address = start;
  FaultScope::current().stop(Cause::invalid_free, site, thread);
}

std::uint64_t services::texture_member(std::uint64_t handle, std::uint32_t is_surface,
                                       std::uint32_t offset, std::uint32_t bytes) {
  const auto* member =
      reinterpret_cast<const std::byte*>(&base::BoundTexture::find(handle, is_surface != 0)) +
      offset;
  std::array<std::uint32_t, 2> words{};
  std::memcpy(words.data(), member, 4);
  if (bytes == 8) std::memcpy(&words[1], member + 4, 4);
  return std::bit_cast<std::uint64_t>(words);
}

double services::rounded(std::uint32_t arithmetic, std::uint32_t rounding, double a, double b,
                         double c) {
  constexpr std::array modes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  // Volatile, so that the compiler keeps the arithmetic between the two changes of mode.
  const volatile double first = a;
  volatile double result = 0;
  std::fesetround(modes.at(rounding));
  switch (static_cast<Arithmetic>(arithmetic)) {
    case Arithmetic::add:
      result = first + b;
      break;
    case Arithmetic::multiply:
      result = first * b;
      break;
    case Arithmetic::fused:
      result = std::fma(first, b, c);
      break;
    case Arithmetic::divide:
      result = first / b;
      break;
    case Arithmetic::root:
      result = std::sqrt(first);
      break;
  }
  std::fesetround(FE_TONEAREST);
  return result;
}

// The address may be wild, and must then fault here; the sanitizers must not check it first.
__attribute__((no_sanitize("address", "thread", "undefined"))) std::byte* services::redirect(
    std::byte* address, std::uint32_t size) {
  FaultScope& scope = FaultScope::current();
  if (scope.probed->holds(address)) return address;
  for (std::uint32_t at = 0; at < size; ++at) {
    // Atomic, so that it undoes no other thread's write.
    volatile auto* byte = reinterpret_cast<volatile unsigned char*>(address) + at;
    scope.scratch[at] = std::byte{__atomic_fetch_or(byte, 0, __ATOMIC_RELAXED)};
  }
  return scope.scratch.data();
}

}  // namespace pitchwise::ptx
