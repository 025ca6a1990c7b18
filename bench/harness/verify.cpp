#include "harness/verify.hpp"

#include <fmt/format.h>

#include <cstring>

namespace bench {

void byte_loop(const Workload& workload, const std::byte* src, std::byte* dst) {
  for (const Box& box : workload.boxes) {
    box.for_rows(0, box.rows(), [&](std::ptrdiff_t from, std::ptrdiff_t to) {
      const std::size_t period = workload.fill_size != 0 ? workload.fill_size : box.width;
      const std::byte* row = workload.fill_size != 0 ? src : src + from;
      for (std::size_t at = 0; at < box.width; at += period) {
        for (std::size_t i = 0; i < period; ++i) (dst + to)[at + i] = row[i];
      }
    });
  }
}

void check_bytes(const Workload& workload, const std::string& who, const std::byte* expected,
                 const std::byte* actual, std::size_t size) {
  if (std::memcmp(actual, expected, size) == 0) return;
  const auto* wrong = std::mismatch(expected, expected + size, actual).first;
  throw std::runtime_error(
      fmt::format("{} gets byte {} of \"{}\" wrong", who, wrong - expected, workload.name));
}

}  // namespace bench
