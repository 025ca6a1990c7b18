#include "trial.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstring>

#include "harness/pages.hpp"

namespace bench {
namespace {

constexpr std::size_t pool_bytes = std::size_t{512} << 20;
constexpr std::size_t page_bytes = 4096;

bool holds_copy(const pitchwise::Copy& ends, std::size_t axis, const std::byte* from,
                const std::byte* to) {
  if (axis == ends.to.rank()) return std::memcmp(from, to, ends.to.element_size()) == 0;
  for (std::size_t i = 0; i < ends.to.shape()[axis]; ++i) {
    if (!holds_copy(ends, axis + 1, from, to)) return false;
    from += ends.from.strides()[axis];
    to += ends.to.strides()[axis];
  }
  return true;
}

}  // namespace

Rounds run_trial(const Trial& trial, const std::vector<Move>& peers,
                 const std::vector<Move>& yardsticks) {
  static Pages sources(pool_bytes);
  static const Pages destinations(pool_bytes);
  [[maybe_unused]] static const bool is_filled = (sources.fill_with_noise(), true);
  auto* const from = reinterpret_cast<std::uint8_t*>(sources.data());
  auto* const to = reinterpret_cast<std::uint8_t*>(destinations.data());

  std::vector<Move> moves{
      [&](const std::uint8_t* src, std::uint8_t* dst) { pitchwise::copy(trial.ends(src, dst)); }};
  moves.insert(moves.end(), peers.begin(), peers.end());
  std::vector<std::uint8_t> wanted;
  for (const Move& move : moves) {
    std::memset(to, 0, trial.dst_bytes);
    move(from, to);
    const pitchwise::Copy ends = trial.ends(from, to);
    const bool is_right = wanted.empty()
                              ? holds_copy(ends, 0, static_cast<const std::byte*>(ends.from.data()),
                                           static_cast<const std::byte*>(ends.to.data()))
                              : std::equal(wanted.begin(), wanted.end(), to);
    if (!is_right)
      throw std::runtime_error(fmt::format("implementation {} is wrong", &move - moves.data()));
    if (wanted.empty()) wanted.assign(to, to + trial.dst_bytes);
  }
  moves.insert(moves.end(), yardsticks.begin(), yardsticks.end());

  const std::size_t size = std::max(trial.src_bytes, trial.dst_bytes);
  const std::size_t slot = ((size / page_bytes) + 1) * page_bytes;
  const std::size_t runs = std::max<std::size_t>(1, (std::size_t{8} << 20) / size);
  std::size_t turn = 0;
  Rounds rounds(moves.size());
  rounds.run(round_count.value_or(size > pool_bytes / 4 ? 3 : 11), [&](std::size_t index) {
    const auto run = [&] {
      const std::size_t at = trial.is_cached ? 0 : turn++ % (pool_bytes / slot) * slot;
      moves[index](from + at, to + at);
    };
    if (trial.is_cached) run();
    return seconds_for([&] {
             for (std::size_t i = 0; i < runs; ++i) run();
           }) /
           static_cast<double>(runs);
  });
  return rounds;
}

std::string summary_of(const std::vector<double>& ratios, double bar) {
  double logarithms = 0;
  for (const double ratio : ratios) logarithms += std::log(ratio);
  return fmt::format(
      "geometric mean {:.2f}, least {:.2f}, {} of {} under {}",
      std::exp(logarithms / static_cast<double>(ratios.size())), std::ranges::min(ratios),
      std::ranges::count_if(ratios, [&](double ratio) { return ratio < bar; }), ratios.size(), bar);
}

}  // namespace bench
