// Resumable threads. A warp runs until none of its lanes can; then the next does.
#include <numeric>

#include "ptx/run/block.hpp"
#include "ptx/run/matrices.hpp"

namespace pitchwise::ptx {

using base::warp_size;

bool Block::advance_threads() {
  // Threads that wait for their own block need a round or two. Ones that wait for another block
  // would spin for ever if that has not started.
  constexpr int most_yielding_rounds = 64;
  for (int yielding_rounds = 0; yielding_rounds < most_yielding_rounds;) {
    bool any_ran = false;
    bool any_yielded = false;
    for (std::uint32_t index = 0; index < warp_count_; ++index) {
      Warp& warp = warps_[index];
      warp.ready |= std::exchange(warp.yielded, 0);
      if (warp.ready == 0) continue;
      run_warp(index);
      any_ran = true;
      any_yielded |= warp.yielded != 0;
    }
    if (is_watched() && --exchange_.fuel == 0) tell_whereabouts();
    if (live_warps_ == 0) return true;
    if (!any_ran) report_deadlock();
    yielding_rounds += any_yielded ? 1 : 0;
  }
  return false;
}

void Block::run_warp(std::uint32_t index) {
  const Warp& warp = warps_[index];
  while (warp.ready != 0) {
    kernel_.lane != nullptr ? run_ready_warp(index) : run_ready_lanes(index);
    if (warp.at_warp_operation != 0) release_warp_operations(index);
  }
  if (warp.live == 0) {
    live_warps_ &= ~(1U << index);
    for (std::uint32_t number = 0; number < barrier_count; ++number) {
      if (barriers_[number].arrivals != 0) release_if_full(number);
    }
  } else if (warp.at_barrier == warp.live) {
    arrive(index);
  }
}

inline void Block::note_suspension(Warp& warp, Lanes lanes, std::uint32_t state) const {
  const Request request = kernel_.sites[state].request;
  if (state == exited) {
    warp.live &= ~lanes;
  } else if (is_barrier(request)) {
    warp.at_barrier |= lanes;
  } else {
    (is_warp_wide(request) ? warp.at_warp_operation : warp.yielded) |= lanes;
  }
}

// Lanes that have parted go on one by one, until they all stand at one place again.
void Block::run_ready_warp(std::uint32_t index) {
  Warp& warp = warps_[index];
  const std::uint32_t first = index * warp_size;
  const auto run = [&](WarpCode code, std::uint32_t lane) {
    const auto& at = coordinates_[first];
    return code(&info_, parameters_, spills_, states_.data(), at[0] + lane, at[1], at[2],
                first + lane);
  };
  const auto goes_on = [&](std::uint32_t state) {
    return kernel_.sites[state].request == Request::fission;
  };
  const Lanes ready = std::exchange(warp.ready, 0);
  const bool is_together = ready == all_lanes && warp.state != diverged_state;
  while (is_together) {
    warp.state = run(kernel_.regions[warp.state].warp, 0);
    if (warp.state == diverged_state) break;
    if (!goes_on(warp.state)) return note_suspension(warp, all_lanes, warp.state);
  }
  for_lanes(ready, [&](std::uint32_t lane) {
    const std::uint32_t state = states_[first + lane];
    note_suspension(warp, 1U << lane,
                    !is_together || goes_on(state) ? run(kernel_.lane, lane) : state);
  });
  const auto states = std::span(states_).subspan(first, warp_size);
  warp.state = std::ranges::count(states, states[0]) == warp_size ? states[0] : diverged_state;
}

void Block::run_ready_lanes(std::uint32_t index) {
  Warp warp = warps_[index];
  const ThreadCode code = kernel_.thread;

  for_lanes(std::exchange(warp.ready, 0), [&](std::uint32_t lane) {
    const std::uint32_t thread = (index * warp_size) + lane;
    const auto& at = coordinates_[thread];
    running_ = thread;
    exchange_.last_access = 0;
    const std::uint32_t state = states_[thread] =
        code(&info_, parameters_, at[0], at[1], at[2], thread);
    note_suspension(warp, 1U << lane, state);
    if (state == exited && is_watched()) watch_exit(thread);
  });
  warps_[index] = warp;
}

// Lanes form a group if they ask for the same operation with the same mask, even at different
// instructions unless it is on matrices. An operation with no mask is released last, and of several
// such the earliest in the program, so that lanes which are behind can catch up.
void Block::release_warp_operations(std::uint32_t index) {
  Warp& warp = warps_[index];
  const std::uint32_t first = index * warp_size;
  const auto release = [&](const Site& site, Lanes lanes) {
    if (is_watched()) watch_warp_operation(index, lanes);
    is_of_matrices(site.request) ? answer_matrices(site, exchange_, first)
                                 : answer_warp(site.request, exchange_, first, lanes);
    warp.at_warp_operation &= ~lanes;
    warp.ready |= lanes;
  };
  if (warp.at_warp_operation == all_lanes && warp.state != diverged_state) {
    const Site& site = kernel_.sites[warp.state];
    const auto masks = std::span(exchange_.mask).subspan(first, warp_size);
    if (site.takes_present_lanes || site.names_all_lanes ||
        std::reduce(masks.begin(), masks.end(), all_lanes, std::bit_and{}) == all_lanes)
      return release(site, all_lanes);
  }
  const Site* earliest = nullptr;
  Lanes at_earliest = 0;
  for (Lanes unseen = warp.at_warp_operation; unseen != 0;) {
    const std::uint32_t leader = first + lowest(unseen);
    const Site& site = site_of(leader);
    const Lanes mask = exchange_.mask[leader];
    Lanes group = 0;
    for_lanes(unseen, [&](std::uint32_t lane) {
      const Site& other = site_of(first + lane);
      const bool joins =
          site.takes_present_lanes || other.takes_present_lanes || is_of_matrices(site.request)
              ? &other == &site
              : other.request == site.request && exchange_.mask[first + lane] == mask;
      group |= (joins ? 1U : 0U) << lane;
    });
    unseen &= ~group;
    if (!site.takes_present_lanes) {
      if ((mask & warp.live & ~group) == 0) release(site, group);
    } else if (earliest == nullptr || &site < earliest) {
      earliest = &site;
      at_earliest = group;
    }
  }
  if (warp.ready != 0 || earliest == nullptr) return;
  // Lanes that yield may be on their way here, or may be spinning until these have gone on.
  constexpr std::uint32_t most_rounds_held = 256;
  if (warp.yielded != 0 && ++warp.rounds_held < most_rounds_held) return;
  warp.rounds_held = 0;
  release(*earliest, at_earliest);
}

std::uint32_t Block::barrier_of(std::uint32_t thread) const {
  const auto plain = site_of(thread).plain_barrier;
  return plain ? *plain : exchange_.second[thread];
}

// Barriers count whole warps. One whose lanes are at different barriers never arrives.
void Block::arrive(std::uint32_t index) {
  Warp& warp = warps_[index];
  const std::uint32_t leader = (index * warp_size) + lowest(warp.live);
  const Site& site = site_of(leader);
  const std::uint32_t number = barrier_of(leader);
  const std::uint32_t threads = site.plain_barrier ? 0 : exchange_.third[leader];
  if (number >= barrier_count || threads % warp_size != 0) stop(Cause::illegal_instruction, leader);
  bool together = true;
  const bool is_known_together = site.plain_barrier && warp.state != diverged_state;
  for_lanes(is_known_together ? 0 : warp.live, [&](std::uint32_t lane) {
    const std::uint32_t thread = (index * warp_size) + lane;
    together &=
        (site.plain_barrier && states_[thread] == states_[leader]) || barrier_of(thread) == number;
  });
  if (!together) return;
  Barrier& barrier = barriers_[number];
  barrier.threads = threads;
  if (is_watched()) watch_arrival(number, index);
  ++barrier.arrivals;
  warp.at_barrier = 0;
  if (site.request == Request::arrive) {
    warp.ready = warp.live;
  } else {
    barrier.waiting |= 1U << index;
  }
  release_if_full(number);
}

// Warps that have exited are not waited for, unless the barrier has a count.
void Block::release_if_full(std::uint32_t number) {
  Barrier& barrier = barriers_[number];
  const auto needed = barrier.threads != 0 ? barrier.threads / warp_size
                                           : static_cast<std::uint32_t>(std::popcount(live_warps_));
  if (barrier.arrivals < needed) return;
  if (is_watched()) watch_release(number, barrier.waiting);
  const std::uint32_t waiting = std::exchange(barrier, {}).waiting;
  if (waiting == 0) return;
  for_lanes(waiting, [&](std::uint32_t index) { warps_[index].ready = warps_[index].live; });
  const std::uint32_t first = lowest(waiting);
  const Request request = site_of((first * warp_size) + lowest(warps_[first].live)).request;
  if (request != Request::barrier) reduce_at_barrier(request, waiting);
}

void Block::reduce_at_barrier(Request request, std::uint32_t warps) {
  const auto for_threads = [&](const auto& visit) {
    for_lanes(warps, [&](std::uint32_t index) {
      for_lanes(warps_[index].live, [&](std::uint32_t lane) { visit((index * warp_size) + lane); });
    });
  };
  std::uint32_t all = 0;
  std::uint32_t set = 0;
  for_threads([&](std::uint32_t thread) {
    ++all;
    set += static_cast<std::uint32_t>(exchange_.value[thread]);
  });
  const bool holds = request == Request::barrier_all ? set == all : set != 0;
  const std::uint32_t result =
      request == Request::barrier_count ? set : static_cast<std::uint32_t>(holds);
  for_threads([&](std::uint32_t thread) { exchange_.result[thread] = result; });
}

// Names the first thread that waits, and the first that waits somewhere else.
void Block::report_deadlock() const {
  const std::uint32_t first_warp = lowest(live_warps_);
  const std::uint32_t first = (first_warp * warp_size) + lowest(warps_[first_warp].live);
  std::optional<std::uint32_t> other;
  for (std::uint32_t thread = first; thread < threads_ && !other; ++thread) {
    if (states_[thread] != exited && states_[thread] != states_[first]) other = thread;
  }
  if (other) FaultScope::current().fault.other = {states_[*other], *other};
  if (is_watched()) note_divergence(base::Defect::Kind::deadlock, first, other);
  stop(Cause::deadlock, first);
}

}  // namespace pitchwise::ptx
