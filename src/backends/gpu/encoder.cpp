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

static_assert(tuning::thread_items <= tuning::group_items &&
              tuning::group_items <= tuning::warp_items && tuning::warp_items <= piece_items &&
              tuning::shifted_row_bytes >= 64);

U32 narrow(std::size_t value) { return static_cast<U32>(value); }

U64 divisor_word(std::size_t value) {
  const Divisor divisor = divisor_of(value);
  return pair_of(divisor.value, divisor.magic);
}

// Its lowest bit divides the start of every row.
std::size_t bits_of(const RegionRef& region, plan::Side side) {
  std::size_t bits = region.start(side);
  for (const Axis& axis : region.axes) bits |= static_cast<std::size_t>(axis.stride(side));
  return bits;
}

// The largest power of two up to 16 that divides a number, as an exponent.
U32 alignment_of(std::size_t bits) { return static_cast<U32>(std::countr_zero(bits | 16)); }

// Without branches, since the sizes in a batch may vary at random.
SizeClass size_class_for(Move move, std::size_t items) {
  const U32 alone =
      static_cast<U32>(items <= tuning::thread_items) & static_cast<U32>(move != Move::shifted);
  return static_cast<SizeClass>(static_cast<U32>(items <= tuning::warp_items) +
                                static_cast<U32>(items <= tuning::group_items) + alone);
}

Method by_rows(const RegionRef& region, Move move, U32 unit) {
  const std::size_t items =
      region.rows() *
      Form{narrow(std::min(region.width, most_entry_bytes)), move, unit, 0}.row_items();
  return {move, unit, size_class_for(move, items), items};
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

Divisor divisor_of(std::size_t value) {
  const auto shift = static_cast<unsigned>(std::bit_width(value - 1));
  return {narrow(value), narrow(((((U64{1} << shift) - value) << 32) / value) + 1), shift};
}

Method method_for(const RegionRef& region, std::size_t shift_bits) {
  const U32 unit =
      alignment_of(bits_of(region, plan::Side::source) | bits_of(region, plan::Side::destination) |
                   region.width | shift_bits);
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
  return {Move::tiles, unit, for_blocks, tiles, turned};
}

void Encoder::add_copy(const RegionRef& region) {
  if (region.bytes() <= most_entry_bytes) return add(region, method_for(region));
  plan::for_parts(region, most_entry_bytes, 1,
                  [&](const RegionRef& part) { add(part, method_for(part)); });
}

void Encoder::refer_to(std::span<const plan::RegionList::Head> spans, plan::Shift shift,
                       const Method& widest) {
  spans_ = spans;
  span_shift_ = shift;
  span_class_ = widest.size_class;
  // With one piece each, the kernel reads no list of first pieces.
  if (span_class_ == for_blocks) pieces_ = spans.size();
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
        by_rows(part, Move::fill, alignment_of(bits_of(part, plan::Side::destination))));
  });
}

void Encoder::add(const RegionRef& region, const Method& method) {
  Form form{narrow(region.width), method.move, method.unit, 0};
  if (!region.axes.empty()) form.shape = 1 + add_shape(region, method, form);
  auto& entries = entries_[method.size_class];
  if (entries.empty()) entries.reserve(expected_);
  // Word by word: loading a whole entry just after storing its parts would stall.
  auto& entry = entries.emplace_back();
  entry[0] = region.src;
  entry[1] = region.dst;
  entry[2] = form.packed();
  if (method.size_class != for_blocks) return;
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
  std::size_t words = (entry_words * spans_.size()) + first_pieces_.size() + records_.size();
  for (const auto& entries : entries_) words += entry_words * entries.size();
  return words;
}

Header header_for(const std::array<std::size_t, size_classes>& entries, std::size_t pieces) {
  if (pieces >= most_pieces) {
    base::fail(ErrorCode::not_supported, "one launch cannot take {} pieces; split the batch",
               pieces);
  }
  constexpr std::array<U32, size_classes> lane_bits{block_bits, warp_bits, group_bits, 0};
  Header header{};
  header.entry_end[for_blocks] = narrow(entries[for_blocks]);
  header.task_end[for_blocks] = narrow(pieces);
  for (std::size_t next = for_warps; next < size_classes; ++next) {
    header.entry_end[next] = header.entry_end[next - 1] + narrow(entries[next]);
    header.task_end[next] = header.task_end[next - 1] +
                            narrow(base::ceil_div(entries[next], block_threads >> lane_bits[next]));
  }
  return header;
}

Header Encoder::header() const {
  if (words() >= most_table_words) {
    base::fail(ErrorCode::not_supported,
               "one launch cannot take a table of {} words; split the batch", words());
  }
  std::array<std::size_t, size_classes> counts{};
  std::ranges::transform(entries_, counts.begin(), std::ranges::size);
  counts[span_class_] += spans_.size();
  Header header = header_for(counts, pieces_);
  header.first_pieces = entry_words * header.entry_end[for_threads];
  header.records = header.first_pieces + narrow(first_pieces_.size());
  return header;
}

[[gnu::flatten]] void Encoder::write_to(U64* table) const {
  const plan::Shift shift = span_shift_;
  for (const plan::RegionList::Head& span : spans_) {
    const RegionRef region = shift({span.src, span.dst, span.width, {}});
    const Method method = method_for(region);
    *table++ = region.src;
    *table++ = region.dst;
    *table++ = Form{narrow(region.width), method.move, method.unit, 0}.packed();
  }
  for (const auto& entries : entries_) {
    if (!entries.empty()) std::memcpy(table, entries.data(), std::span(entries).size_bytes());
    table += entry_words * entries.size();
  }
  std::ranges::copy(records_, std::ranges::copy(first_pieces_, table).out);
}

}  // namespace pitchwise::gpu
