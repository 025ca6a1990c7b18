#include "pairs.hpp"

namespace binding {

Pair::Pair(nb::handle to, nb::handle from, std::optional<std::size_t> index, bool broadcasts,
           Dispatcher& dispatcher)
    : dst(to, {"dst", index}, dispatcher), src(from, {"src", index}, dispatcher) {
  dst.check_writable();
  dst.check_same_dtype(src);
  if (!broadcasts) {
    dst.check_same_shape(src);
    return;
  }
  repeating_strides.resize(dst.rank());
  for (std::size_t back = 1; back <= src.rank(); ++back) {
    const std::ptrdiff_t extent = src.layout().shape[src.rank() - back];
    if (extent == 1) continue;
    if (back > dst.rank() || extent != dst.layout().shape[dst.rank() - back]) {
      fail(PyExc_ValueError, "{} has shape {}, which cannot be broadcast to {}", src.name(),
           src.shape(), dst.shape());
    }
    repeating_strides[dst.rank() - back] = src.layout().strides[src.rank() - back];
  }
}

Layout Pair::source() const {
  Layout layout = src.layout();
  layout.shape = dst.layout().shape;
  if (!repeating_strides.empty() || dst.rank() == 0) layout.strides = repeating_strides;
  return layout;
}

void check_is_pair(nb::handle pair, const char* name, std::optional<std::size_t> index) {
  const auto text = [&] { return name + (index ? " " + std::to_string(*index) : ""); };
  // An array of two rows would unpack as well, and be a mistake.
  if (!nb::isinstance<nb::tuple>(pair) && !nb::isinstance<nb::list>(pair)) {
    fail(PyExc_TypeError, "{} is of type {}, not a tuple (dst, src)", text(), nb::inst_name(pair));
  }
  if (nb::len(pair) != 2) {
    fail(PyExc_ValueError, "{} has {} items, not dst and src", text(), nb::len(pair));
  }
}

Pairs::Pairs(nb::handle pairs, bool broadcasts, Dispatcher& dispatcher) {
  for (const nb::handle pair : pairs) {
    check_is_pair(pair, "pair", pairs_.size());
    const nb::object dst = pair[0];
    const nb::object src = pair[1];
    bytes_ +=
        pairs_.emplace_back(dst, src, pairs_.size(), broadcasts, dispatcher).dst.layout().bytes();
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
