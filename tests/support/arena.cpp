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

std::vector<const Arena*> arenas_on_device;

View view_of(std::span<std::byte> bytes) { return {bytes.data(), {bytes.size()}}; }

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

Arena::~Arena() {
  munmap(mapping_.data(), mapping_.size());
  if (stream_) std::erase(arenas_on_device, this);
}

void Arena::move_to_device(std::byte* start, const Stream& stream) {
  move_to(start);
  stream_ = stream;
  arenas_on_device.push_back(this);
}

const std::byte* Arena::readable(const void* address) {
  for (const Arena* arena : arenas_on_device) {
    const auto offset = reinterpret_cast<std::uintptr_t>(address) -
                        reinterpret_cast<std::uintptr_t>(arena->window_.data());
    if (offset < arena->mirror_.size()) return &arena->mirror_[offset];
  }
  return static_cast<const std::byte*>(address);
}

std::byte* Arena::place(std::size_t size, Random& random) {
  if (size + (3 * margin) > usable_.size()) throw std::length_error("the arena is too small");
  const std::size_t start =
      random.pick({0, usable_.size() - size, margin + random.between(0, margin - 1)});
  const std::size_t low = start - std::min(start, margin);
  window_ = usable_.subspan(low, std::min(start + size + margin, usable_.size()) - low);
  std::size_t from = random.between(0, noise().size() - 1);
  expected_.resize(window_.size());
  for (std::size_t done = 0; done < window_.size(); from = 0) {
    const std::size_t count = std::min(window_.size() - done, noise().size() - from);
    std::memcpy(&expected_[done], &noise()[from], count);
    done += count;
  }
  reset();
  return placed_ = usable_.data() + start;
}

void Arena::fill(std::span<std::byte> bytes, std::byte value) {
  std::fill_n(&expected(bytes.data()), bytes.size(), value);
  reset();
}

void Arena::reset() {
  if (!stream_) return void(std::ranges::copy(expected_, window_.begin()));
  mirror_ = expected_;
  stream_->copy({view_of(mirror_), view_of(window_)});
  stream_->wait();
}

std::byte& Arena::expected(const std::byte* address) {
  return expected_.at(static_cast<std::size_t>(address - window_.data()));
}

::testing::AssertionResult Arena::as_expected() const {
  if (stream_) {
    stream_->copy({view_of(window_), view_of(mirror_)});
    stream_->wait();
  }
  const std::span found = stream_ ? std::span(mirror_) : window_;
  if (found.empty() || std::memcmp(found.data(), expected_.data(), found.size()) == 0) {
    return ::testing::AssertionSuccess();
  }
  const auto [actual, expected] = std::ranges::mismatch(found, expected_);
  return ::testing::AssertionFailure()
         << "byte " << ((actual - found.begin()) - (placed_ - window_.data())) << " from "
         << placed_ << " is " << std::to_integer<int>(*actual) << ", not "
         << std::to_integer<int>(*expected);
}

}  // namespace pitchwise::testing
