#include "plan/write_bitmap.hpp"

#include <bit>
#include <new>
#include <vector>

namespace pitchwise::plan {
namespace {

constexpr std::size_t word_bits = 64;

// Calls visit(word, bits) for the bits from `first` to `last`.
template <class Visit>
[[gnu::always_inline]] inline void for_bits(std::size_t first, std::size_t last,
                                            const Visit& visit) {
  constexpr std::uint64_t all = ~std::uint64_t{0};
  std::uint64_t bits = all << (first % word_bits);
  for (std::size_t word = first / word_bits; word < last / word_bits; ++word, bits = all) {
    visit(word, bits);
  }
  visit(last / word_bits, bits & (all >> (word_bits - 1 - (last % word_bits))));
}

// The same for the bits that stand for an operand's bytes within `range`.
template <class Visit>
void for_strided(const RegionRef& region, Side side, Bounds range, int shift, Visit visit) {
  if (region.axes.size() > 1) {
    for (std::size_t step = 0; step < region.axes.back().extent; ++step) {
      for_strided(region.at_step(step), side, range, shift, visit);
    }
    return;
  }
  const Axis rows = region.axes.empty() ? Axis{1, 0, 0} : region.axes.front();
  const std::size_t width = region.width;
  Address start = region.start(side);
  const Bounds whole = region.bounds(side);
  const std::size_t pitch = base::magnitude(rows.stride(side));
  if (whole.low >= range.low && whole.high <= range.high && (pitch >> shift << shift) == pitch) {
    // The pitch is a whole number of bits, so every row has the same mask, only shifted.
    std::size_t first = (whole.low - range.low) >> shift;
    const std::size_t more = ((whole.low + width - 1 - range.low) >> shift) - first;
    const std::uint64_t bits = ~std::uint64_t{0} >> (word_bits - 1 - (more % word_bits));
    for (std::size_t row = 0; row < rows.extent; ++row, first += pitch >> shift) {
      if ((first % word_bits) + more < word_bits) {
        visit(first / word_bits, bits << (first % word_bits));
      } else {
        for_bits(first, first + more, visit);
      }
    }
    return;
  }
  for (std::size_t row = 0; row < rows.extent;
       ++row, start = stepped(start, 1, rows.stride(side))) {
    const Address low = std::max(start, range.low);
    const Address high = std::min(start + width, range.high);
    if (low < high) for_bits((low - range.low) >> shift, (high - 1 - range.low) >> shift, visit);
  }
}

// Whether the rows that `next` writes continue those of `band`.
bool widens(const RegionRef& band, const RegionRef& next) {
  return next.dst == band.dst + band.width && next.shares_axes_with(band);
}

constexpr std::size_t most_bits_each = 256;

// A bit stands for 2^shift bytes: the alignment of all destinations, which makes the bitmap exact,
// or else enough to keep the bitmap in the cache. That stops short of a row, since most bits would
// then show false conflicts; the bitmap wraps round instead. Nothing if it would then be full.
std::optional<int> shift_for(std::size_t regions, const BatchStats& stats) {
  constexpr std::size_t coarse_bits_each = 64;
  const std::size_t range = stats.destinations.high - stats.destinations.low;
  const int exact = std::countr_zero(stats.alignment_bits);
  if ((range >> exact) <= most_bits_each * regions) return exact;
  const std::size_t finest = range / (coarse_bits_each * regions);
  const std::size_t row = stats.bytes / stats.rows;
  constexpr std::size_t most_rows_each = 4;
  if (finest > row && stats.rows > most_rows_each * regions) return std::nullopt;
  return std::max(exact, static_cast<int>(std::bit_width(finest <= row ? finest : row / 4)));
}

}  // namespace

// The range starts at a whole bit, so that regions in aligned slots never share one.
WriteBitmap::WriteBitmap(Bounds destinations, int shift, std::size_t most_words)
    : range_{destinations.low >> shift << shift, destinations.high},
      shift_(shift),
      word_mask_(std::bit_ceil(most_words) - 1),
      written_(std::min(((range_.high - range_.low) >> shift) / word_bits, word_mask_) + 1) {}

[[gnu::noinline]] void WriteBitmap::mark_conflict(std::size_t word, std::uint64_t bits) {
  if (conflicts_.empty()) conflicts_.resize(written_.size());
  conflicts_[word] |= bits;
}

std::optional<WriteBitmap> WriteBitmap::over(const RegionList& regions, const BatchStats& stats,
                                             const Helpers& helpers) {
  constexpr std::size_t fewest_regions = 64;
  constexpr std::size_t most_rows_each = 64;
  // More bytes than their range holds means a collision, which the search will name.
  if (regions.size() < fewest_regions || stats.rows > most_rows_each * regions.size() ||
      stats.bytes > stats.destinations.high - stats.destinations.low) {
    return std::nullopt;
  }
  const auto shift = shift_for(regions.size(), stats);
  if (!shift) return std::nullopt;
  const std::size_t most_words = (most_bits_each * regions.size() / word_bits) + 2;

  // Each thread marks its regions in a bitmap of its own.
  std::vector<std::optional<WriteBitmap>> parts(helpers.shares_for(regions.size()) - 1);
  std::optional<WriteBitmap> bitmap;
  const auto mark = [&](std::size_t share, std::size_t begin, std::size_t end) {
    std::optional<WriteBitmap>& own = share == 0 ? bitmap : parts[share - 1];
    own.emplace(WriteBitmap(stats.destinations, *shift, most_words))
        .add_destinations(regions, begin, end, stats.any_strided);
  };
  if (parts.empty()) {
    mark(0, 0, regions.size());
  } else if (!helpers.share(regions.size(), mark)) {
    throw std::bad_alloc();
  }
  for (const std::optional<WriteBitmap>& part : parts) {
    if (bitmap && part) bitmap->merge(*part);
  }
  return bitmap;
}

void WriteBitmap::add_destinations(const RegionList& regions, std::size_t begin, std::size_t end,
                                   bool any_strided) {
  const auto mark = [this, written = written_.data(), mask = word_mask_](std::size_t word,
                                                                         std::uint64_t bits) {
    word &= mask;
    if ((written[word] & bits) != 0) mark_conflict(word, written[word] & bits);
    written[word] |= bits;
  };
  const int shift = shift_;
  if (any_strided) {
    for (std::size_t index = begin; index < end;) {
      // Tiles that lie side by side are marked as one band, whole words at a time.
      RegionRef band = regions[index++];
      for (; index < end && widens(band, regions[index]); ++index)
        band.width += regions[index].width;
      for_strided(band, Side::destination, range_, shift, mark);
    }
    return;
  }
  const Address low = range_.low;
  const std::span heads = regions.heads().first(end);
  for (std::size_t index = begin; index < end; ++index) {
    // The processor would not look so far past a loop whose end it cannot predict.
    constexpr std::size_t lead = 16;
    __builtin_prefetch(
        &written_[(((heads[std::min(index + lead, end - 1)].dst - low) >> shift) / word_bits) &
                  word_mask_]);
    const RegionList::Head& head = heads[index];
    for_bits((head.dst - low) >> shift, (head.dst + head.width - 1 - low) >> shift, mark);
  }
}

void WriteBitmap::merge(const WriteBitmap& other) {
  const std::span own(written_);
  const std::span added(other.written_);
  std::uint64_t shared = 0;
  for (std::size_t word = 0; word < own.size(); ++word) shared |= own[word] & added[word];
  for (std::size_t word = 0; shared != 0 && word < own.size(); ++word)
    mark_conflict(word, own[word] & added[word]);
  for (std::size_t word = 0; word < other.conflicts_.size(); ++word)
    mark_conflict(word, other.conflicts_[word]);
  for (std::size_t word = 0; word < own.size(); ++word) own[word] |= added[word];
}

void WriteBitmap::add_sources(const RegionList& regions) {
  for (std::size_t index = 0; index < regions.size(); ++index) {
    for_strided(regions[index], Side::source, range_, shift_,
                [&](std::size_t word, std::uint64_t bits) {
                  word &= word_mask_;
                  if ((written_[word] & bits) != 0) mark_conflict(word, written_[word] & bits);
                });
  }
}

bool WriteBitmap::cannot_conflict(RegionRef region, Side side) const {
  std::uint64_t found = 0;
  if (is_conflict_free()) return true;
  for_strided(region, side, range_, shift_, [&](std::size_t word, std::uint64_t bits) {
    found |= conflicts_[word & word_mask_] & bits;
  });
  return found == 0;
}

}  // namespace pitchwise::plan
