#pragma once

#include <gtest/gtest.h>

#include <optional>
#include <pitchwise/pitchwise.hpp>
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

  /// The same for memory that only a stream can reach.
  void move_to_device(std::byte* start, const Stream& stream);

  /// Where the host can read a byte that any arena has placed. Other addresses stay as they are.
  static const std::byte* readable(const void* address);

  /// `size` bytes of noise, with more noise around them. They touch the lower guard page, the
  /// upper one or neither, at random. Earlier places are given up.
  std::byte* place(std::size_t size, Random& random);

  /// Sets placed bytes, and those of the copy.
  void fill(std::span<std::byte> bytes, std::byte value);

  /// The byte of the copy that stands for `address`.
  std::byte& expected(const std::byte* address);
  /// Whether the placed bytes, and those around them, equal the copy.
  [[nodiscard]] ::testing::AssertionResult as_expected() const;

 private:
  /// Makes the window equal to the copy.
  void reset();

  std::span<std::byte> mapping_;
  std::span<std::byte> usable_;
  std::span<std::byte> window_;
  std::byte* placed_ = nullptr;
  std::vector<std::byte> expected_;
  std::optional<Stream> stream_;
  /// For device memory: what the window held when the host last looked.
  mutable std::vector<std::byte> mirror_;
};

}  // namespace pitchwise::testing
