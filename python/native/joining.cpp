#include "joining.hpp"

#include <algorithm>
#include <functional>

#include "array.hpp"

namespace binding {
namespace {

class Joining {
 public:
  Joining(nb::handle arrays, nb::handle to, nb::handle stream)
      : stream_(stream), dispatcher_(stream), out(to, {"out"}, dispatcher_) {
    out.check_writable();
    const nb::tuple items(arrays);
    held_ = std::vector<std::optional<Array>>(items.size());
    for (const nb::handle array : items) {
      parts.emplace_back(
          held_[parts.size()].emplace(array, Name{"arrays", {}, parts.size()}, dispatcher_));
      out.check_same_dtype(parts.back());
    }
    if (parts.empty()) fail(PyExc_ValueError, "arrays is empty");
  }

  void check_length(std::ptrdiff_t length, std::size_t axis) const {
    if (length != out.layout().shape[axis]) {
      fail(PyExc_ValueError, "out has shape {}, but the arrays make {} along axis {}", out.shape(),
           length, axis);
    }
  }

  /// `place` is called for each part in turn, and gives its destination.
  template <class Place>
  void run(Place place) const {
    // Whole spans need no views, which cost more than a small array's copy does.
    const bool takes_spans = !dispatcher_.has_gpu_array();
    dispatcher_.run(stream_, out.layout().bytes(), [&](const auto& executor) {
      if (takes_spans && copy_as_spans(place)) return;
      pitchwise::Batch batch;
      batch.reserve(parts.size());
      for (const Array& part : parts) add_copy(batch, place(part), part.layout());
      executor.copy(batch);
    });
  }

 private:
  template <class Place>
  [[nodiscard]] bool copy_as_spans(Place place) const {
    std::vector<void*> dsts(parts.size());
    std::vector<const void*> srcs(parts.size());
    std::vector<std::size_t> sizes(parts.size());
    for (std::size_t index = 0; const Array& part : parts) {
      const Layout to = place(part);
      if (to.bytes() == 0 || !to.is_packed() || !part.layout().is_packed()) return false;
      dsts[index] = to.data;
      srcs[index] = part.layout().data;
      sizes[index++] = to.bytes();
    }
    pitchwise::copy_batch(dsts.data(), srcs.data(), sizes.data(), parts.size());
    return true;
  }

  nb::handle stream_;
  Dispatcher dispatcher_;
  // In one piece, which the allocator keeps for the next call.
  std::vector<std::optional<Array>> held_;

 public:
  Array out;
  std::vector<std::reference_wrapper<const Array>> parts;
};

[[noreturn]] void refuse_part(const Array& part, const Array& out, std::size_t axis) {
  fail(PyExc_ValueError, "{} has shape {}, which does not fit along axis {} of out, of shape {}",
       part.name(), part.shape(), axis, out.shape());
}

void concatenate_flat(const Joining& joining) {
  const Layout& out = joining.out.layout();
  if (out.shape.size() != 1)
    fail(PyExc_ValueError, "out has shape {}, not one axis", joining.out.shape());
  std::ptrdiff_t length = 0;
  for (const Array& part : joining.parts)
    length += static_cast<std::ptrdiff_t>(part.layout().count());
  joining.check_length(length, 0);
  joining.run(
      [&, next = out.data, strides = std::vector<std::ptrdiff_t>()](const Array& part) mutable {
        strides.resize(part.rank());
        std::ptrdiff_t stride = out.strides[0];
        for (std::size_t axis = part.rank(); axis-- > 0;)
          strides[axis] = std::exchange(stride, stride * part.layout().shape[axis]);
        return Layout{std::exchange(next, next + stride), out.element_size, part.layout().shape,
                      strides};
      });
}

}  // namespace

void stack(nb::handle arrays, std::ptrdiff_t axis, nb::handle out, nb::handle stream) {
  const Joining joining(arrays, out, stream);
  const std::size_t along = joining.out.axis_among(axis, joining.out.rank());
  OwnedLayout slice(joining.out.layout());
  const std::ptrdiff_t stride = slice.strides[along];
  slice.remove_axes(along, 1);
  for (const Array& part : joining.parts) {
    if (!std::ranges::equal(part.layout().shape, slice.shape))
      refuse_part(part, joining.out, along);
  }
  joining.check_length(std::ssize(joining.parts), along);
  joining.run([stride, next = slice.layout()](const Array& /*part*/) mutable {
    const Layout place = next;
    next.data += stride;
    return place;
  });
}

void concatenate(nb::handle arrays, nb::handle axis, nb::handle out, nb::handle stream) {
  const Joining joining(arrays, out, stream);
  if (axis.is_none()) return concatenate_flat(joining);
  const Layout& whole = joining.out.layout();
  const std::size_t along =
      joining.out.axis_among(nb::cast<std::ptrdiff_t>(axis), joining.out.rank());
  std::vector<std::ptrdiff_t> shape(whole.shape.begin(), whole.shape.end());
  std::ptrdiff_t length = 0;
  for (const Array& part : joining.parts) {
    if (part.rank() == shape.size()) shape[along] = part.layout().shape[along];
    if (!std::ranges::equal(part.layout().shape, shape)) refuse_part(part, joining.out, along);
    length += shape[along];
  }
  joining.check_length(length, along);
  joining.run([&, next = whole.data](const Array& part) mutable {
    const std::span extents = part.layout().shape;
    return Layout{std::exchange(next, next + (extents[along] * whole.strides[along])),
                  whole.element_size, extents, whole.strides};
  });
}

}  // namespace binding
