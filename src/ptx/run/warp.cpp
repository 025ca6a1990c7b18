#include "ptx/run/warp.hpp"

#include <algorithm>
#include <functional>

namespace pitchwise::ptx {
namespace {

class Group {
 public:
  Group(Exchange& exchange, std::uint32_t first, Lanes lanes)
      : value_(&exchange.value[first]),
        second_(&exchange.second[first]),
        third_(&exchange.third[first]),
        result_(&exchange.result[first]),
        flag_(&exchange.flag[first]),
        lanes_(lanes) {}

  // `source_of(lane, operand, segment mask)` may be out of range.
  template <bool Upward, class SourceOf>
  void shuffle(const SourceOf& source_of) const {
    // For all lanes, so that it vectorises.
    std::array<std::uint32_t, base::warp_size> sources;
    std::array<std::uint32_t, base::warp_size> flags;
    for (std::uint32_t lane = 0; lane < base::warp_size; ++lane) {
      const auto own = static_cast<int>(lane);
      const auto segment = static_cast<int>(third_[lane] >> 8U & 31U);
      const int bound = (own & segment) | (static_cast<int>(third_[lane] & 31U) & ~segment);
      const int source = source_of(own, static_cast<int>(second_[lane] & 31U), segment);
      const bool in_range = Upward ? source >= bound : source <= bound;
      sources[lane] = static_cast<std::uint32_t>(in_range ? source : own);
      flags[lane] = in_range ? 1 : 0;
    }
    if (lanes_ == all_lanes) {
      for (std::uint32_t lane = 0; lane < base::warp_size; ++lane)
        result_[lane] = static_cast<std::uint32_t>(value_[sources[lane]]);
      std::ranges::copy(flags, flag_);
      return;
    }
    for_lanes(lanes_, [&](std::uint32_t lane) {
      const bool is_present = (lanes_ >> sources[lane] & 1U) != 0;
      result_[lane] = static_cast<std::uint32_t>(value_[is_present ? sources[lane] : lane]);
      flag_[lane] = flags[lane];
    });
  }

  [[nodiscard]] Lanes holding(std::uint64_t wanted) const {
    Lanes found = 0;
    for_lanes(lanes_,
              [&](std::uint32_t lane) { found |= (value_[lane] == wanted ? 1U : 0U) << lane; });
    return found;
  }
  [[nodiscard]] bool agrees() const { return holding(value_[lowest(lanes_)]) == lanes_; }

  void give(std::uint32_t result) const {
    for_lanes(lanes_, [&](std::uint32_t lane) {
      result_[lane] = result;
      flag_[lane] = result != 0 ? 1 : 0;
    });
  }

  void match_any() const {
    for_lanes(lanes_, [&](std::uint32_t lane) { result_[lane] = holding(value_[lane]); });
  }

  template <class T, class Combine>
  void reduce(const Combine& combine) const {
    auto total = static_cast<T>(value_[lowest(lanes_)]);
    for_lanes(lanes_ & (lanes_ - 1),
              [&](std::uint32_t lane) { total = combine(total, static_cast<T>(value_[lane])); });
    give(static_cast<std::uint32_t>(total));
  }

 private:
  const std::uint64_t* value_;
  const std::uint32_t* second_;
  const std::uint32_t* third_;
  std::uint32_t* result_;
  std::uint32_t* flag_;
  Lanes lanes_;
};

}  // namespace

void answer_warp(Request request, Exchange& exchange, std::uint32_t first, Lanes lanes) {
  const Group group(exchange, first, lanes);
  switch (request) {
    case Request::shuffle_up:
      return group.shuffle<true>([](int lane, int by, int) { return lane - by; });
    case Request::shuffle_down:
      return group.shuffle<false>([](int lane, int by, int) { return lane + by; });
    case Request::shuffle_butterfly:
      return group.shuffle<false>([](int lane, int by, int) { return lane ^ by; });
    case Request::shuffle_index:
      return group.shuffle<false>(
          [](int lane, int index, int segment) { return (lane & segment) | (index & ~segment); });
    case Request::vote_all:
      return group.give(group.holding(0) == 0 ? 1 : 0);
    case Request::vote_any:
      return group.give(group.holding(1) != 0 ? 1 : 0);
    case Request::vote_uniform:
      return group.give(group.agrees() ? 1 : 0);
    case Request::ballot:
      return group.give(group.holding(1));
    case Request::match_any:
      return group.match_any();
    case Request::match_all:
      return group.give(group.agrees() ? lanes : 0);
    case Request::reduce_add:
      return group.reduce<std::uint32_t>(std::plus{});
    case Request::reduce_min:
      return group.reduce<std::uint32_t>(std::ranges::min);
    case Request::reduce_max:
      return group.reduce<std::uint32_t>(std::ranges::max);
    case Request::reduce_signed_min:
      return group.reduce<std::int32_t>(std::ranges::min);
    case Request::reduce_signed_max:
      return group.reduce<std::int32_t>(std::ranges::max);
    case Request::reduce_and:
      return group.reduce<std::uint32_t>(std::bit_and{});
    case Request::reduce_or:
      return group.reduce<std::uint32_t>(std::bit_or{});
    case Request::reduce_xor:
      return group.reduce<std::uint32_t>(std::bit_xor{});
    default:
      return;
  }
}

}  // namespace pitchwise::ptx
