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
  if (kernel.variant.watching == Watching::nothing || kernel.thread != nullptr) return 0;
  return kernel.watch.columns * column_cells(kernel.variant.block);
}

// Where each part starts in Workspace::threads(). The stacks come first.
struct Areas {
  Areas(const CompiledKernel& kernel, std::size_t threads)
      : marks(stacks_bytes(kernel, threads)),
        spills(kernel.watch.has_local_variables ? 2 * marks : marks),
        log(spills + kernel.spill_bytes),
        values(log + (log_cells(kernel) * sizeof(std::uint64_t))),
        uniforms(values + (log_cells(kernel) * sizeof(std::uint32_t))),
        end(uniforms +
            (((2 * kernel.uniform_words) + kernel.fission_points) * sizeof(std::uint64_t))) {}

  std::size_t marks;
  std::size_t spills;
  std::size_t log;
  std::size_t values;
  std::size_t uniforms;
  std::size_t end;
};

}  // namespace

// Its arrays are left uninitialised, which matters to a launch that takes a microsecond.
Block::Block(const CompiledKernel& kernel, const BlockInfo& launch, const std::byte* parameters)
    : kernel_(kernel),
      parameters_(parameters),
      threads_(static_cast<std::uint32_t>(base::volume(launch.block))),
      warp_count_(static_cast<std::uint32_t>(base::ceil_div(threads_, base::warp_size))),
      workspace_(Workspace::lease(Areas(kernel, threads_).end)),
      exchange_(workspace_->exchange),
      info_(launch) {
  const Areas areas(kernel, threads_);
  std::byte* const memory = workspace_->threads();
  spills_ = memory + areas.spills;
  uniforms_ = reinterpret_cast<std::uint64_t*>(memory + areas.uniforms);
  // Watched code checks its own bounds. It keeps away from the guard range, which slows down vector
  // loads that reach it even with lanes that are masked off.
  const std::size_t shared_bytes = kernel.dynamic_shared_offset + launch.dynamic_shared_bytes;
  info_.shared = workspace_->shared(
      is_watched() ? std::max(shared_bytes, (shared_bytes + base::max_shared_bytes) / 2)
                   : shared_bytes);
  info_.stacks = memory;
  info_.exchange = &exchange_;
  if (is_watched()) {
    shared_marks_.resize(info_.shared_bytes);
    info_.owner = this;
    info_.shared_marks = shared_marks_.data();
    info_.local_marks = reinterpret_cast<std::uint8_t*>(memory + areas.marks);
    info_.log = reinterpret_cast<std::uint64_t*>(memory + areas.log);
    info_.logged_values = reinterpret_cast<std::uint32_t*>(memory + areas.values);
    std::fill_n(info_.log, log_cells(kernel), no_address);
    if (const auto& detector = info_.recorder->detector) info_.races = &detector->add_block(info_);
    exchange_.fuel = 1;
  }
  if (kernel.variant.mode == Mode::loops) return;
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
  if (is_watched()) start_watching();
  if (kernel_.variant.mode == Mode::loops) return;
  const bool in_warps = kernel_.variant.mode == Mode::warps;
  for (std::uint32_t warp = 0; warp < warp_count_; ++warp) {
    warps_[warp] = {
        lanes_of(warp), lanes_of(warp), 0, 0, 0, 0, in_warps ? returned : diverged_state};
  }
  live_warps_ = first_lanes(warp_count_);
  barriers_ = {};
  if (in_warps) return;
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
    if (is_watched()) {
      drain_log();
      if (--exchange_.fuel == 0) tell_whereabouts();
    }
    std::tie(state, converged) = next_state(static_cast<std::uint32_t>(after[0]));
    if (state == exited) return true;
    const Request request = kernel_.sites[state].request;
    if (info_.races != nullptr && is_barrier(request)) info_.races->order.pass_barrier();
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
  if (request == Request::warp_sync && kernel_.sites[state].names_all_lanes && !is_watched())
    return;
  std::fill_n(states_.begin(), threads_, state);
  for (std::uint32_t index = 0; index < warp_count_; ++index) {
    const Warp& warp = warps_[index] = {lanes_of(index), 0, 0, lanes_of(index), 0, 0, state};
    if (is_barrier(request)) continue;
    release_warp_operations(index);
    if (warp.at_warp_operation != 0) {
      const std::uint32_t thread = (index * base::warp_size) + lowest(warp.at_warp_operation);
      if (is_watched()) note_divergence(base::Defect::Kind::deadlock, thread, {});
      stop(Cause::deadlock, thread);
    }
  }
  if (is_barrier(request)) reduce_at_barrier(request, first_lanes(warp_count_));
}

}  // namespace pitchwise::ptx
