#include "pairs.hpp"

namespace binding {

Pair::Pair(nb::handle to, nb::handle from, std::optional<std::size_t> index, Dispatcher& dispatcher)
    : dst(to, {"dst", index}, dispatcher), src(from, {"src", index}, dispatcher) {
  dst.check_writable();
  dst.check_same_dtype(src);
  dst.check_same_shape(src);
}

// An empty pair is an entry too, so that the library's messages count as the caller does.
void Pair::add_to(pitchwise::Batch& batch) const {
  const std::size_t count = dst.layout().view_count();
  for (std::size_t index = 0; index < count; ++index) {
    batch.add({.from = src.layout().view(index), .to = dst.layout().view(index)});
  }
  if (count > 0) return;
  const pitchwise::View nothing{static_cast<std::byte*>(nullptr), {0}};
  batch.add({.from = nothing, .to = nothing});
}

Pairs::Pairs(nb::handle pairs, Dispatcher& dispatcher) {
  for (const nb::handle pair : pairs) {
    // An array of two rows would unpack as well, and be a mistake.
    if (!nb::isinstance<nb::tuple>(pair) && !nb::isinstance<nb::list>(pair)) {
      fail(PyExc_TypeError, "pair {} is of type {}, not a tuple (dst, src)", pairs_.size(),
           nb::inst_name(pair));
    }
    if (nb::len(pair) != 2) {
      fail(PyExc_ValueError, "pair {} has {} items, not dst and src", pairs_.size(), nb::len(pair));
    }
    const nb::object dst = pair[0];
    const nb::object src = pair[1];
    bytes_ += pairs_.emplace_back(dst, src, pairs_.size(), dispatcher).dst.layout().bytes();
  }
}

void Pairs::check_sources_are_live() const {
  for (const Pair& pair : pairs_) pair.src.check_not_a_copy();
}

pitchwise::Batch Pairs::batch() const {
  pitchwise::Batch batch;
  batch.reserve(pairs_.size());
  for (const Pair& pair : pairs_) pair.add_to(batch);
  return batch;
}

}  // namespace binding
