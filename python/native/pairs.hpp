// Destinations with their sources.
#pragma once

#include <deque>
#include <pitchwise/batch.hpp>

#include "array.hpp"

namespace binding {

/// Raises unless `pair`, which `name` describes, is a tuple or list of two.
void check_is_pair(nb::handle pair, const char* name, std::optional<std::size_t> index = {});

/// Two arrays, of which one may be copied to the other.
struct Pair {
  Pair(nb::handle to, nb::handle from, std::optional<std::size_t> index, bool broadcasts,
       Dispatcher& dispatcher);

  /// The source, in the shape of the destination.
  [[nodiscard]] Layout source() const;
  void add_to(pitchwise::Batch& batch) const { add_copy(batch, dst.layout(), source()); }

  Array dst;
  Array src;
  /// Empty unless the source may be broadcast.
  std::vector<std::ptrdiff_t> repeating_strides;
};

/// The pairs of a Python iterable, whose memory it holds on to.
class Pairs {
 public:
  Pairs(nb::handle pairs, bool broadcasts, Dispatcher& dispatcher);
  Pairs(const Pairs&) = delete;
  Pairs& operator=(const Pairs&) = delete;

  [[nodiscard]] bool empty() const { return pairs_.empty(); }
  [[nodiscard]] const std::deque<Pair>& all() const { return pairs_; }
  [[nodiscard]] pitchwise::Batch batch() const;
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  /// Raises unless later changes to the sources show in what has been borrowed.
  void check_sources_are_live() const;

 private:
  std::deque<Pair> pairs_;
  std::size_t bytes_ = 0;
};

}  // namespace binding
