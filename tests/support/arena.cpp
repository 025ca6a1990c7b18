#include "support/arena.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

namespace pitchwise::testing {
namespace {

constexpr std::size_t margin = 256;

// Its length is prime, so that no stride meets the same bytes again.
const std::vector<std::byte>& noise() {
  static const std::vector<std::byte> bytes = [] {
    Random random(0);
    std::vector<std::byte> result(1'000'003);
    for (std::byte& byte : result) byte = static_cast<std::byte>(random.between(0, 255));
    return result;
  }();
  return bytes;
}

}  // namespace

Arena::Arena(std::size_t capacity) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const std::size_t usable = (capacity + (3 * margin) + page) / page * page;
  void* memory = mmap(nullptr, usable + (2 * page), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  mapping_ = {static_cast<std::byte*>(memory), usable + (2 * page)};
  usable_ = mapping_.subspan(page, usable);
  if (mprotect(usable_.data(), usable, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
}

Arena::~Arena() { munmap(mapping_.data(), mapping_.size()); }

std::byte* Arena::place(std::size_t size, Random& random) {
  if (size + (3 * margin) > usable_.size()) throw std::length_error("the arena is too small");
  const std::size_t start =
      random.pick({0, usable_.size() - size, margin + random.between(0, margin - 1)});
  const std::size_t low = start - std::min(start, margin);
  window_ = usable_.subspan(low, std::min(start + size + margin, usable_.size()) - low);
  std::size_t from = random.between(0, noise().size() - 1);
  for (std::size_t done = 0; done < window_.size(); from = 0) {
    const std::size_t count = std::min(window_.size() - done, noise().size() - from);
    std::memcpy(&window_[done], &noise()[from], count);
    done += count;
  }
  expected_.assign(window_.begin(), window_.end());
  return placed_ = usable_.data() + start;
}

std::byte& Arena::expected(const std::byte* address) {
  return expected_.at(static_cast<std::size_t>(address - window_.data()));
}

::testing::AssertionResult Arena::as_expected() const {
  if (window_.empty() || std::memcmp(window_.data(), expected_.data(), window_.size()) == 0) {
    return ::testing::AssertionSuccess();
  }
  const auto [actual, expected] = std::ranges::mismatch(window_, expected_);
  return ::testing::AssertionFailure()
         << "byte " << (&*actual - placed_) << " from " << placed_ << " is "
         << std::to_integer<int>(*actual) << ", not " << std::to_integer<int>(*expected);
}

}  // namespace pitchwise::testing
