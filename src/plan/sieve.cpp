#include "plan/sieve.hpp"

#include <bit>

namespace pitchwise::plan {
namespace {

constexpr std::size_t word_bits = 64;

template <class Visit>
void for_each_row(Address start, std::span<const Axis> axes, Side side, const Visit& visit) {
  const Axis& outer = axes.back();
  for (std::size_t step = 0; step < outer.extent; ++step) {
    const Address at = stepped(start, step, outer.stride(side));
    axes.size() == 1 ? visit(at) : for_each_row(at, axes.first(axes.size() - 1), side, visit);
  }
}

}  // namespace

// The range starts at a whole bit, so that regions in aligned slots never share one.
Sieve::Sieve(Bounds destinations, int shift)
    : range_{destinations.low >> shift << shift, destinations.high},
      shift_(shift),
      written_((((range_.high - range_.low) >> shift) / word_bits) + 1) {}

template <class Visit>
void Sieve::for_each_word(const RegionRef& region, Side side, const Visit& visit) const {
  const auto visit_row = [&, range = range_, shift = shift_, width = region.width](Address start) {
    const Address low = std::max(start, range.low);
    const Address high = std::min(start + width, range.high);
    if (low >= high) return;
    const std::size_t first = (low - range.low) >> shift;
    const std::size_t last = (high - 1 - range.low) >> shift;
    constexpr std::uint64_t all = ~std::uint64_t{0};
    std::uint64_t bits = all << (first % word_bits);
    for (std::size_t word = first / word_bits; word < last / word_bits; ++word, bits = all) {
      visit(word, bits);
    }
    visit(last / word_bits, bits & (all >> (word_bits - 1 - (last % word_bits))));
  };
  region.axes.empty() ? visit_row(region.start(side))
                      : for_each_row(region.start(side), region.axes, side, visit_row);
}

void Sieve::contest(std::size_t word, std::uint64_t bits) {
  if (contested_.empty()) contested_.resize(written_.size());
  contested_[word] |= bits;
}

std::optional<Sieve> Sieve::over(const RegionList& regions, Bounds destinations, std::size_t rows,
                                 std::size_t bytes) {
  constexpr std::size_t fewest_regions = 64;
  constexpr std::size_t most_rows_each = 64;
  constexpr std::size_t bits_each = 128;
  if (regions.size() < fewest_regions || rows > most_rows_each * regions.size()) return {};
  const std::size_t finest = (destinations.high - destinations.low) / (bits_each * regions.size());
  // Coarser than a row, most bits would be contested. More bytes than range means a collision.
  if (finest > bytes / rows || bytes > destinations.high - destinations.low) return {};

  Sieve sieve(destinations, static_cast<int>(std::bit_width(finest)));
  std::uint64_t* const written = sieve.written_.data();
  for (std::size_t index = 0; index < regions.size(); ++index) {
    sieve.for_each_word(regions[index], Side::destination,
                        [&](std::size_t word, std::uint64_t bits) {
                          if ((written[word] & bits) != 0)
                            sieve.contest(word, written[word] & bits);
                          written[word] |= bits;
                        });
  }
  return sieve;
}

void Sieve::add_sources(const RegionList& regions) {
  for (std::size_t index = 0; index < regions.size(); ++index) {
    for_each_word(regions[index], Side::source, [&](std::size_t word, std::uint64_t bits) {
      if ((written_[word] & bits) != 0) contest(word, written_[word] & bits);
    });
  }
}

bool Sieve::clears(RegionRef region, Side side) const {
  std::uint64_t found = 0;
  if (clears_all()) return true;
  for_each_word(region, side,
                [&](std::size_t word, std::uint64_t bits) { found |= contested_[word] & bits; });
  return found == 0;
}

}  // namespace pitchwise::plan
