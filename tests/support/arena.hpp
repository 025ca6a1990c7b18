#pragma once

#include <gtest/gtest.h>

#include <span>
#include <vector>

#include "support/random.hpp"

namespace pitchwise::testing {

/// Memory between two inaccessible pages, with a copy on which the expected result is worked out.
class Arena {
 public:
  explicit Arena(std::size_t capacity = std::size_t{4} << 20);
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  /// All between the guard pages.
  [[nodiscard]] std::span<std::byte> memory() const { return usable_; }
  /// From now on uses other memory, which has no guard pages.
  void move_to(std::byte* start) { usable_ = {start, usable_.size()}; }

  /// `size` bytes of noise, with more noise around them. They touch the lower guard page, the
  /// upper one or neither, at random. Earlier places are given up.
  std::byte* place(std::size_t size, Random& random);

  /// The byte of the copy that stands for `address`.
  std::byte& expected(const std::byte* address);
  /// Whether the placed bytes, and those around them, equal the copy.
  [[nodiscard]] ::testing::AssertionResult as_expected() const;

 private:
  std::span<std::byte> mapping_;
  std::span<std::byte> usable_;
  std::span<std::byte> window_;
  std::byte* placed_ = nullptr;
  std::vector<std::byte> expected_;
};

}  // namespace pitchwise::testing
