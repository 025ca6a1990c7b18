// A block's set-up, and thread loops. block_threads.cpp has resumable threads.
#include "ptx/run/block.hpp"

#include <algorithm>
#include <tuple>

#include "base/checked.hpp"
#include "ptx/watch/recorder.hpp"

namespace pitchwise::ptx {
namespace {

std::size_t stacks_bytes(const CompiledKernel& kernel, std::size_t threads) {
  return round_up(kernel.stack_bytes * threads, 64);
}

std::size_t log_cells(const CompiledKernel& kernel) {
  if (!kernel.variant.watched || kernel.thread != nullptr) return 0;
  return column_of(kernel.accesses.size()) * column_cells(kernel.variant.block);
}

}  // namespace

// Its arrays are left uninitialised, which matters to a launch that takes a microsecond.
Block::Block(const CompiledKernel& kernel, const BlockInfo& launch, const std::byte* parameters)
    : kernel_(kernel),
      parameters_(parameters),
      threads_(static_cast<std::uint32_t>(base::volume(launch.block))),
      warp_count_(static_cast<std::uint32_t>(base::ceil_div(threads_, base::warp_size))),
      workspace_(Workspace::lease(
          stacks_bytes(kernel, threads_) + kernel.spill_bytes +
          (((2 * kernel.uniform_words) + kernel.fission_points + log_cells(kernel)) *
           sizeof(std::uint64_t)))),
      exchange_(workspace_->exchange),
      info_(launch),
      spills_(workspace_->threads() + stacks_bytes(kernel, threads_)),
      uniforms_(reinterpret_cast<std::uint64_t*>(spills_ + kernel.spill_bytes) +
                log_cells(kernel)) {
  info_.shared = workspace_->shared(kernel.dynamic_shared_offset + launch.dynamic_shared_bytes);
  info_.stacks = workspace_->threads();
  info_.exchange = &exchange_;
  info_.log = uniforms_ - log_cells(kernel);
  std::fill(info_.log, uniforms_, no_address);
  if (kernel.thread == nullptr) return;
  std::array<std::uint16_t, 3> at{};
  for (std::uint32_t thread = 0; thread < threads_; ++thread) {
    coordinates_[thread] = at;
    for (std::size_t axis = 0; axis < 3 && ++at[axis] == launch.block[axis]; ++axis) at[axis] = 0;
  }
}

Lanes Block::lanes_of(std::uint32_t warp) const {
  return first_lanes(std::min(threads_ - (warp * base::warp_size), base::warp_size));
}

std::size_t Block::fingerprint() const {
  // A kernel that may recurse has far more stack than it uses.
  const std::size_t used = std::min<std::size_t>(kernel_.stack_bytes, 4096);
  std::size_t hash = 0;
  for (std::uint32_t thread = 0; thread < threads_; ++thread) {
    const auto* stack =
        reinterpret_cast<const char*>(info_.stacks + (thread * kernel_.stack_bytes));
    hash = (hash * 31) + std::hash<std::string_view>{}({stack, used});
  }
  return hash;
}

void Block::start(const base::Extent3& index) {
  info_.index = index;
  if (kernel_.thread == nullptr) return;
  for (std::uint32_t warp = 0; warp < warp_count_; ++warp) {
    warps_[warp] = {lanes_of(warp), lanes_of(warp), 0, 0, 0, 0};
  }
  live_warps_ = first_lanes(warp_count_);
  barriers_ = {};
  for (std::uint32_t thread = 0; thread < threads_; ++thread) {
    *reinterpret_cast<std::uint32_t*>(info_.stacks + (thread * kernel_.stack_bytes)) = returned;
  }
}

void Block::locate(Fault& fault) const {
  if (fault.thread || kernel_.thread == nullptr) return;
  fault.thread = std::uint32_t{running_};
  const std::uint32_t site = exchange_.last_access;
  if (site > exited && site < kernel_.sites.size()) fault.site = site;
}

void Block::stop(Cause cause, std::uint32_t thread) const {
  FaultScope::current().stop(cause, states_[thread], thread);
}

void Block::drain_log() const {
  if (const ParallelRegion* region = region_; region != nullptr && region->logged) {
    info_.recorder->drain(info_, *region->logged);
  }
}

// The state to go on from, and whether all threads are in it.
std::pair<std::uint32_t, bool> Block::next_state(std::uint32_t state) const {
  if (state != diverged_state) return {state, true};
  // For a thread that has exited the unsigned subtraction wraps, so it sorts last.
  std::uint32_t earliest = ~std::uint32_t{0};
  std::uint32_t latest = 0;
  for (const std::uint32_t own : std::span(reinterpret_cast<std::uint32_t*>(spills_), threads_)) {
    earliest = std::min(earliest, own - first_fission_point);
    latest = std::max(latest, own - first_fission_point);
  }
  return {earliest + first_fission_point, earliest == latest};
}

bool Block::run_loops() {
  constexpr std::uint64_t not_begun = ~std::uint64_t{0};
  std::uint64_t* before = uniforms_;
  std::uint64_t* after = before + kernel_.uniform_words;
  std::uint64_t* iterations = after + kernel_.uniform_words;
  std::fill_n(iterations, kernel_.fission_points, not_begun);
  std::uint32_t state = returned;
  for (bool converged = true;; std::swap(before, after)) {
    const ParallelRegion& region = kernel_.regions[state];
    region_ = &region;
    (converged ? region.converged : region.diverged)(&info_, parameters_, spills_, before, after,
                                                     iterations);
    drain_log();
    std::tie(state, converged) = next_state(static_cast<std::uint32_t>(after[0]));
    if (state == exited) return true;
    const Request request = kernel_.sites[state].request;
    if (request == Request::fission) {
      // No thread is still in a loop with an earlier fission point, so those counts start again.
      std::fill_n(iterations, state - first_fission_point, not_begun);
      ++iterations[state - first_fission_point];
    } else if (request != Request::barrier) {
      answer_all(state);
    }
  }
}

// Completes the barrier or warp operation at which all threads have suspended.
void Block::answer_all(std::uint32_t state) {
  const Request request = kernel_.sites[state].request;
  std::fill_n(states_.begin(), threads_, state);
  for (std::uint32_t index = 0; index < warp_count_; ++index) {
    const Warp& warp = warps_[index] = {lanes_of(index), 0, 0, lanes_of(index), 0, 0};
    if (is_barrier(request)) continue;
    release_warp_operations(index);
    if (warp.at_warp_operation != 0) {
      stop(Cause::deadlock, (index * base::warp_size) + lowest(warp.at_warp_operation));
    }
  }
  if (is_barrier(request)) reduce_at_barrier(request, first_lanes(warp_count_));
}

}  // namespace pitchwise::ptx
