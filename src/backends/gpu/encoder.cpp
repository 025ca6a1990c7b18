#include "backends/gpu/encoder.hpp"

#include <bit>
#include <cstring>

#include "backends/gpu/tuning.hpp"
#include "base/error.hpp"
#include "plan/parts.hpp"

namespace pitchwise::gpu {
namespace {

using plan::Axis;
using plan::RegionRef;

static_assert(tuning::warp_items <= piece_items && tuning::shifted_row_bytes >= 64);

// Within an entry the kernel counts in 32 bits, so larger regions become several entries.
constexpr std::size_t most_entry_bytes = std::size_t{1} << 28;

U32 narrow(std::size_t value) { return static_cast<U32>(value); }

U64 divisor_word(std::size_t value) {
  const auto shift = static_cast<unsigned>(std::bit_width(value - 1));
  return pair_of(narrow(value), narrow(((((U64{1} << shift) - value) << 32) / value) + 1));
}

// The largest power of two up to 16 that divides the start of every row, as an exponent.
U32 alignment_of(const RegionRef& region, plan::Side side) {
  std::size_t bits = region.start(side) | 16;
  for (const Axis& axis : region.axes) bits |= static_cast<std::size_t>(axis.stride(side));
  return static_cast<U32>(std::countr_zero(bits));
}

SizeClass crew_for(Move move, std::size_t items) {
  if (items > tuning::warp_items) return SizeClass::blocks;
  return items > tuning::thread_items || move == Move::shifted ? SizeClass::warp
                                                               : SizeClass::thread;
}

Method by_rows(const RegionRef& region, Move move, U32 unit) {
  const std::size_t items =
      region.rows() *
      Form{narrow(std::min(region.width, most_entry_bytes)), move, unit, 0}.row_items();
  return {move, unit, crew_for(move, items), items};
}

// 0 unless the destination is contiguous along the first axis, and the source along another.
std::size_t turned_axis_of(const RegionRef& region) {
  const auto runs_along = [&](const Axis& axis, plan::Side side) {
    return base::magnitude(axis.stride(side)) == region.width &&
           axis.extent >= tuning::tiled_extent;
  };
  if (region.axes.empty() || !runs_along(region.axes[0], plan::Side::destination) ||
      base::magnitude(region.axes[0].src) <= region.width) {
    return 0;
  }
  for (std::size_t index = 1; index < region.axes.size(); ++index) {
    if (runs_along(region.axes[index], plan::Side::source)) return index;
  }
  return 0;
}

Axis in_tiles(const Axis& axis, U32 side) {
  return {base::ceil_div(axis.extent, side), axis.src * side, axis.dst * side};
}

}  // namespace

Method method_for(const RegionRef& region) {
  const U32 unit = std::min({alignment_of(region, plan::Side::source),
                             alignment_of(region, plan::Side::destination),
                             static_cast<U32>(std::countr_zero(region.width))});
  if (unit == 4) return by_rows(region, Move::units, unit);
  if (region.width >= (unit == 3 ? tuning::shifted_word_row_bytes : tuning::shifted_row_bytes)) {
    return by_rows(region, Move::shifted, unit);
  }
  const std::size_t turned = region.width == 1U << unit ? turned_axis_of(region) : 0;
  if (turned == 0) return by_rows(region, Move::units, unit);
  const Axis& x = region.axes[0];
  const Axis& y = region.axes[turned];
  const std::size_t tiles =
      region.rows() / x.extent / y.extent * in_tiles(x, tile_x).extent * in_tiles(y, tile_y).extent;
  return {Move::tiles, unit, SizeClass::blocks, tiles, turned};
}

void Encoder::add_copy(const RegionRef& region) {
  if (region.bytes() <= most_entry_bytes) return add(region, method_for(region));
  plan::for_parts(region, most_entry_bytes, 1,
                  [&](const RegionRef& part) { add(part, method_for(part)); });
}

void Encoder::add_fill(const RegionRef& region, std::string_view element) {
  if (element.size() > most_entry_bytes) {
    base::fail(ErrorCode::not_supported, "a GPU fills with at most {} bytes, and the value has {}",
               most_entry_bytes, element.size());
  }
  const std::size_t pattern = records_.size();
  const std::size_t bytes = element.size() + pattern_overhang;
  records_.push_back(divisor_word(element.size()));
  records_.resize(records_.size() + base::ceil_div(bytes, sizeof(U64)));
  auto* repeated = reinterpret_cast<char*>(&records_[pattern + 1]);
  for (std::size_t at = 0; at < bytes; ++at) repeated[at] = element[at % element.size()];
  last_shape_ = records_.size();

  plan::for_parts(region, most_entry_bytes, element.size(), [&](const RegionRef& part) {
    add({pattern, part.dst, part.width, part.axes},
        by_rows(part, Move::fill, alignment_of(part, plan::Side::destination)));
  });
}

void Encoder::add(const RegionRef& region, const Method& method) {
  Form form{narrow(region.width), method.move, method.unit, 0};
  if (!region.axes.empty()) form.shape = 1 + add_shape(region, method, form);
  Words& entries = entries_[static_cast<std::size_t>(method.size_class)];
  for (const U64 word : {U64{region.src}, U64{region.dst}, form.packed()}) entries.push_back(word);
  if (method.size_class != SizeClass::blocks) return;
  first_pieces_.push_back(pieces_);
  pieces_ += method.move == Move::tiles ? method.items : base::ceil_div(method.items, piece_items);
}

U32 Encoder::add_shape(const RegionRef& region, const Method& method, const Form& form) {
  const std::size_t start = records_.size();
  const auto add_axis = [&](const Axis& axis) {
    records_.push_back(divisor_word(axis.extent));
    records_.push_back(static_cast<U64>(axis.src));
    records_.push_back(static_cast<U64>(axis.dst));
  };
  records_.push_back(pair_of(narrow(method.items), narrow(region.axes.size())));
  if (method.move == Move::tiles) {
    const Axis& x = region.axes[0];
    const Axis& y = region.axes[method.turned_axis];
    records_.push_back(pair_of(narrow(x.extent), narrow(y.extent)));
    add_axis(in_tiles(x, tile_x));
    add_axis(in_tiles(y, tile_y));
  } else {
    records_.push_back(divisor_word(form.row_items()));
    add_axis(region.axes[0]);
  }
  for (std::size_t index = 1; index < region.axes.size(); ++index) {
    if (index != method.turned_axis) add_axis(region.axes[index]);
  }

  const std::span all(records_);
  if (std::ranges::equal(all.first(start).subspan(last_shape_), all.subspan(start))) {
    records_.resize(start);
  } else {
    last_shape_ = start;
  }
  return narrow(last_shape_);
}

std::size_t Encoder::words() const {
  return entries_[0].size() + entries_[1].size() + entries_[2].size() + first_pieces_.size() +
         records_.size();
}

Header Encoder::header() const {
  if (words() >= most_table_words || pieces_ >= most_pieces) {
    base::fail(ErrorCode::not_supported,
               "one launch cannot take a table of {} words and {} pieces; split the batch", words(),
               pieces_);
  }
  const auto count = [&](SizeClass size_class) {
    return narrow(entries_[static_cast<std::size_t>(size_class)].size() / entry_words);
  };
  return {0,
          0,
          0,
          count(SizeClass::blocks),
          count(SizeClass::warp),
          count(SizeClass::thread),
          narrow(pieces_)};
}

void Encoder::write_to(U64* table) const {
  for (const Words& entries : entries_) table = std::ranges::copy(entries, table).out;
  std::ranges::copy(records_, std::ranges::copy(first_pieces_, table).out);
}

}  // namespace pitchwise::gpu
