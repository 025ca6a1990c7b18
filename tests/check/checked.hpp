// A drop-in that checks itself, as under `pitchwise check`, and whose journal the test reads.
#pragma once

#include <chrono>

#include "check/kernels.hpp"
#include "driver/kernels.hpp"

namespace pitchwise::testing {

inline constexpr std::chrono::milliseconds hang_timeout{1000};
/// The size of most of the tests' allocations.
inline constexpr std::size_t block = 256;

struct Report {
  std::string kind;
  std::string text;
  /// For each party, its stack as JSON.
  std::vector<std::string> stacks;

  friend void PrintTo(const Report& report, std::ostream* out) { *out << '\n' << report.text; }
};

/// A report of this kind, whose text has all of the parts.
::testing::Matcher<Report> is(const std::string& kind, const std::vector<std::string>& parts = {});

struct Rect {
  Pointer start;
  unsigned pitch;
};

struct Span {
  Pointer to;
  Pointer from;
  std::size_t size;
};

enum class Order : std::uint8_t { stream = 1, during_call, any };

/// A test fails if it leaves a report that it has not taken.
class Checked : public WithKernels {
 public:
  /// The reports since the last call. It does not wait for any work.
  static std::vector<Report> take_reports();
  /// The same, after waiting for the device.
  [[nodiscard]] std::vector<Report> reports() const;

  [[nodiscard]] static std::string named(const char* cuda, const char* hip) {
    return is_cuda() ? std::string("cu") + cuda : std::string("hip") + hip;
  }

  /// Device memory whose filling the host has waited for.
  [[nodiscard]] Pointer zeros(std::size_t size) const;
  [[nodiscard]] Pointer host_zeros(std::size_t size) const;
  /// Returns when the stream's work is over, but by no means that a program may count on.
  void let_run(Handle stream) const;
  /// The later work of one stream follows the earlier work of the other.
  void order(Handle first, Handle then) const;
  void wait(Handle stream) const { EXPECT_OK(api("StreamSynchronize", stream)); }

  int copy_2d(Handle stream, Rect to, Rect from, unsigned width, unsigned rows) const;
  int fill_2d(Handle stream, Rect to, unsigned width, unsigned rows) const;
  int batch(Handle stream, const std::vector<Span>& entries, Order source = Order::stream) const;
  int write_32(Handle stream, void* word, std::uint32_t value) const {
    return api("StreamWriteValue32", stream, word, value, 0);
  }
  int paint(Handle stream, Rect to, unsigned width, unsigned rows = 1) const;
  int move(Handle stream, Rect to, Rect from, unsigned width, unsigned rows = 1) const;

  Handle a = nullptr;
  Handle b = nullptr;
  Handle c = nullptr;

 protected:
  void SetUp() override;
  void TearDown() override;
};

#define EXPECT_REPORTS(...) EXPECT_THAT(reports(), ::testing::UnorderedElementsAre(__VA_ARGS__))
#define EXPECT_SILENCE() EXPECT_THAT(reports(), ::testing::IsEmpty())

}  // namespace pitchwise::testing
