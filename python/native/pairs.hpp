// Destinations with their sources.
#pragma once

#include <deque>
#include <pitchwise/batch.hpp>

#include "array.hpp"

namespace binding {

/// Two arrays, of which one may be copied to the other.
struct Pair {
  Pair(nb::handle to, nb::handle from, std::optional<std::size_t> index, Dispatcher& dispatcher);

  void add_to(pitchwise::Batch& batch) const;

  Array dst;
  Array src;
};

/// The pairs of a Python iterable, whose memory it holds on to.
class Pairs {
 public:
  Pairs(nb::handle pairs, Dispatcher& dispatcher);
  Pairs(const Pairs&) = delete;
  Pairs& operator=(const Pairs&) = delete;

  [[nodiscard]] bool empty() const { return pairs_.empty(); }
  [[nodiscard]] pitchwise::Batch batch() const;
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  /// Raises unless later changes to the sources show in what has been borrowed.
  void check_sources_are_live() const;

 private:
  std::deque<Pair> pairs_;
  std::size_t bytes_ = 0;
};

}  // namespace binding
