#include "blocks.hpp"

#include <algorithm>
#include <numeric>

#include "indices.hpp"

namespace binding {
namespace {

// An array, seen as blocks that some of its axes number.
class PagedArray {
 public:
  PagedArray(const Array& array, std::size_t first_axis, std::size_t axes)
      : places_(array.layout().axes(first_axis, axes)), block_(array.layout()) {
    block_.remove_axes(first_axis, axes);
    if (is_even()) {
      pitch_ = places_.flat_stride().value_or(0);
      return;
    }
    for (const std::ptrdiff_t stride : places_.strides) pitch_ = std::gcd(pitch_, stride);
    block_.data += places_.span().data() - places_.data;
  }

  /// Whether the blocks lie evenly spaced in the order of their numbers.
  [[nodiscard]] bool is_even() const { return places_.bytes() == 0 || places_.flat_stride(); }
  /// Where a block lies in view().
  [[nodiscard]] std::int64_t step_of(std::int64_t index) const {
    return (places_.element(static_cast<std::size_t>(index)) - block_.data) / pitch_;
  }

  [[nodiscard]] std::size_t count() const { return places_.count(); }
  [[nodiscard]] Layout block(std::int64_t index = 0) const {
    Layout layout = block_.layout();
    layout.data = places_.element(static_cast<std::size_t>(index));
    return layout;
  }

  /// With the blocks along its first axis, if one view can hold that. Unless they are even, it has
  /// a step at every place where one might start.
  [[nodiscard]] std::optional<pitchwise::View> view() const {
    if (block_.shape.size() >= pitchwise::max_rank) return std::nullopt;
    const auto steps = static_cast<std::ptrdiff_t>(
        is_even()
            ? count()
            : ((places_.span().size() - places_.element_size) / static_cast<std::size_t>(pitch_)) +
                  1);
    OwnedLayout whole = block_;
    whole.shape.insert(whole.shape.begin(), steps);
    whole.strides.insert(whole.strides.begin(), pitch_);
    return whole.layout().view(0);
  }

 private:
  Layout places_;
  OwnedLayout block_;
  std::ptrdiff_t pitch_ = 0;
};

// With no table, its blocks come in turn.
struct End {
  const PagedArray& array;
  IndexTable* table;

  [[nodiscard]] std::size_t count() const {
    return table != nullptr ? table->values().size() : array.count();
  }
  /// Whether the library can take its indices as they are.
  [[nodiscard]] bool is_plain() const {
    return array.is_even() && (table == nullptr || !table->has_missing());
  }
  [[nodiscard]] std::int64_t operator[](std::size_t position) const {
    return table != nullptr ? table->values()[position] : static_cast<std::int64_t>(position);
  }
};

// Those at which neither end is missing.
std::vector<std::size_t> present_positions(const End& to, const End& from) {
  std::vector<std::size_t> positions;
  positions.reserve(to.count());
  for (std::size_t position = 0; position < to.count(); ++position) {
    if (to[position] != missing && from[position] != missing) positions.push_back(position);
  }
  return positions;
}

// False, with nothing written, if the library's kernels do not take these arguments.
bool copy_by_index(const End& to, const End& from, const auto& executor) try {
  const auto to_view = to.array.view();
  const auto from_view = from.array.view();
  if (!to_view || !from_view) return false;
  if (to.is_plain() && from.is_plain()) {
    const auto indices = [](const End& end) {
      return end.table != nullptr ? std::optional(end.table->values()) : std::nullopt;
    };
    executor.copy_blocks({*from_view, indices(from)}, {*to_view, indices(to)});
    return true;
  }
  const std::vector<std::size_t> positions = present_positions(to, from);
  const auto indices = [&](const End& end) {
    std::vector<std::int64_t> present(positions.size());
    std::ranges::transform(positions, present.begin(),
                           [&](std::size_t position) { return end[position]; });
    if (!end.array.is_even()) {
      for (std::int64_t& index : present) index = end.array.step_of(index);
    }
    return present;
  };
  executor.copy_blocks({*from_view, indices(from)}, {*to_view, indices(to)});
  return true;
} catch (const pitchwise::Error&) {
  return false;
}

// The positions by their destinations, which spares the library its search for entries that
// overlap. Raises if one repeats.
std::vector<std::size_t> by_destination(const End& to, const End& from) {
  std::vector<std::size_t> positions = present_positions(to, from);
  if (to.table == nullptr) return positions;
  const auto refuse = [&](std::size_t first, std::size_t second) {
    fail(PyExc_ValueError, "{} and {} are both {}; a destination may not repeat",
         to.table->name_at(first), to.table->name_at(second), to[first]);
  };
  // A slot for each block is many times as fast as sorting, unless nearly all stay empty.
  constexpr std::size_t sparsest = 32;
  if (to.array.count() / sparsest <= positions.size()) {
    const std::size_t empty = to.count();
    std::vector<std::size_t> slots(to.array.count(), empty);
    for (const std::size_t position : positions) {
      const std::size_t earlier =
          std::exchange(slots[static_cast<std::size_t>(to[position])], position);
      if (earlier != empty) refuse(earlier, position);
    }
    std::erase(slots, empty);
    return slots;
  }
  std::ranges::sort(positions, {}, [&](std::size_t at) { return std::pair(to[at], at); });
  const auto repeat =
      std::ranges::adjacent_find(positions, {}, [&](std::size_t at) { return to[at]; });
  if (repeat != positions.end()) refuse(repeat[0], repeat[1]);
  return positions;
}

// A batch takes what the kernels do not: arrays of many or overlapping axes. It
// also says what is wrong, in the caller's terms.
void move_blocks(const End& to, const End& from, const Dispatcher& dispatcher, nb::handle stream) {
  const std::size_t bytes = to.count() * to.array.block().bytes();
  const auto try_kernels = [&] {
    // The view of uneven blocks may overlap itself, and a checker reports what a stream refuses.
    if (dispatcher.has_gpu_array() && !(to.array.is_even() && from.array.is_even())) return false;
    bool is_done = false;
    dispatcher.run(stream, bytes,
                   [&](const auto& executor) { is_done = copy_by_index(to, from, executor); });
    return is_done;
  };
  // That also copies them. A borrowed array may lie in managed memory, which a GPU's stream would
  // read later, and unchecked.
  for (IndexTable* table : {to.table, from.table}) {
    if (table != nullptr && dispatcher.has_gpu_array()) table->apply_rules();
  }
  const bool is_plain = to.is_plain() && from.is_plain();
  if (is_plain && try_kernels()) return;
  bool has_changed = false;
  for (IndexTable* table : {to.table, from.table})
    has_changed |= table != nullptr && table->apply_rules();
  if ((has_changed || !is_plain) && try_kernels()) return;
  const std::vector<std::size_t> positions = by_destination(to, from);
  dispatcher.run(stream, bytes, [&](const auto& executor) {
    pitchwise::Batch batch;
    batch.reserve(positions.size() * to.array.block().view_count());
    for (const std::size_t position : positions)
      add_copy(batch, to.array.block(to[position]), from.array.block(from[position]));
    executor.copy(batch);
  });
}

// At least one table is on a GPU, so the library alone can look at it.
void move_on_gpu(const End& to, const End& from, bool skip_missing, const Dispatcher& dispatcher,
                 nb::handle stream) {
  const auto blocks_of = [](const End& end) -> pitchwise::Blocks {
    if (!end.table->is_on_gpu()) end.table->apply_rules();
    if (const auto view = end.array.view()) return {*view, end.table->values()};
    fail(PyExc_ValueError, "with indices on a GPU, arrays have at most {} axes",
         pitchwise::max_rank);
  };
  const std::array blocks{blocks_of(from), blocks_of(to)};
  dispatcher.run(stream, 0, [&]<class Executor>(const Executor& executor) {
    if constexpr (std::same_as<Executor, pitchwise::Stream>) {
      executor.copy_blocks(blocks[0], blocks[1], {.skip_missing = skip_missing});
    }
  });
}

enum class Direction : std::uint8_t { take, put };

// Between the picked blocks of `array` and all those of `listed`.
void move_listed(Direction direction, nb::handle array, nb::handle indices, nb::handle axis,
                 nb::handle listed, bool skip_missing, nb::handle stream) {
  const bool takes = direction == Direction::take;
  Dispatcher dispatcher(stream);
  const Array whole(array, {"a"}, dispatcher);
  const Array list(listed, {takes ? "out" : "values"}, dispatcher);
  (takes ? list : whole).check_writable();
  whole.check_same_dtype(list);
  const std::size_t first =
      axis.is_none() ? 0 : whole.axis_among(nb::cast<std::ptrdiff_t>(axis), whole.rank());
  const PagedArray picked(whole, first, axis.is_none() ? whole.rank() : 1);
  using enum IndexRules::Negative;
  IndexTable table(indices, {"indices"}, picked.count(),
                   {skip_missing ? may_be_missing : from_the_end, true});

  std::vector<std::ptrdiff_t> shape = OwnedLayout(picked.block()).shape;
  shape.insert(shape.begin() + static_cast<std::ptrdiff_t>(first), table.shape().begin(),
               table.shape().end());
  if (!std::ranges::equal(list.layout().shape, shape)) {
    fail(PyExc_ValueError, "{} has shape {}, but these indices with axis={} need {}", list.name(),
         list.shape(), axis, tuple_of(shape));
  }
  const PagedArray in_turn(list, first, table.shape().size());
  const End by_index{picked, &table};
  const End all{in_turn, nullptr};
  move_blocks(takes ? all : by_index, takes ? by_index : all, dispatcher, stream);
}

}  // namespace

void copy_blocks(nb::handle dst, nb::handle src, nb::handle dst_index, nb::handle src_index,
                 std::ptrdiff_t axis, bool tables, bool skip_missing, nb::handle stream) {
  Dispatcher dispatcher(stream);
  const Array dst_array(dst, {"dst"}, dispatcher);
  const Array src_array(src, {"src"}, dispatcher);
  const PagedArray to(dst_array, dst_array.axis_among(axis, dst_array.rank()), 1);
  const PagedArray from(src_array, src_array.axis_among(axis, src_array.rank()), 1);
  dst_array.check_writable();
  dst_array.check_same_dtype(src_array);
  if (!std::ranges::equal(to.block().shape, from.block().shape)) {
    fail(PyExc_ValueError, "dst has shape {} and src has shape {}, but only axis {} may differ",
         dst_array.shape(), src_array.shape(), axis);
  }
  using enum IndexRules::Negative;
  const IndexRules rules{skip_missing ? may_be_missing : refused, tables || skip_missing};
  IndexTable to_table(dst_index, {"dst_index"}, to.count(), rules, &dispatcher);
  IndexTable from_table(src_index, {"src_index"}, from.count(), rules, &dispatcher);
  if (!std::ranges::equal(to_table.shape(), from_table.shape())) {
    if (!rules.is_table) {
      fail(PyExc_ValueError, "dst_index has length {}, but src_index has length {}",
           to_table.shape()[0], from_table.shape()[0]);
    }
    fail(PyExc_ValueError, "dst_index has shape {}, but src_index has shape {}",
         tuple_of(to_table.shape()), tuple_of(from_table.shape()));
  }
  if (to_table.is_on_gpu() || from_table.is_on_gpu()) {
    return move_on_gpu({to, &to_table}, {from, &from_table}, skip_missing, dispatcher, stream);
  }
  move_blocks({to, &to_table}, {from, &from_table}, dispatcher, stream);
}

void take(nb::handle array, nb::handle indices, nb::handle axis, nb::handle out, bool skip_missing,
          nb::handle stream) {
  move_listed(Direction::take, array, indices, axis, out, skip_missing, stream);
}

void put(nb::handle array, nb::handle indices, nb::handle axis, nb::handle values,
         bool skip_missing, nb::handle stream) {
  move_listed(Direction::put, array, indices, axis, values, skip_missing, stream);
}

}  // namespace binding
