#include "ptx/race/block_order.hpp"

namespace pitchwise::ptx {
namespace {

using base::warp_size;

constexpr std::size_t block_scope = static_cast<std::size_t>(Scope::block);
constexpr std::size_t device_scope = static_cast<std::size_t>(Scope::device);

// The model wants a fence after a volatile load or a plain atomic. But NVIDIA's own guide leaves it
// out where the thread goes on only if it has seen the right value, and programs follow the guide.
bool acquires_at_once(const MemoryAccess& access) {
  const Order order = access.semantics.order;
  return order == Order::acquire || order == Order::acquire_release ||
         (order < Order::relaxed && access.is_tested);
}

}  // namespace

void BlockOrder::start(std::uint64_t block) {
  block_ = block;
  now_ = barrier_time_ = 1;
  warp_times_ = {};
  acquired_ = {};
  arrived_ = {};
  has_new_fences_ = false;
  in_block_.clear();
  complete_phases_.clear();
  threads_.clear();
  shuffle_times_.clear();
}

BlockTime BlockOrder::tick() { return is_out_of_time() ? now_ : ++now_; }

BlockOrder::Thread& BlockOrder::state_of(std::uint32_t thread) {
  if (threads_.empty()) threads_.resize(thread_count_);
  return threads_[thread];
}

Lanes BlockOrder::lanes_in(std::uint32_t warp) const {
  return first_lanes(std::min(thread_count_ - (warp * warp_size), warp_size));
}

bool BlockOrder::plainly_precedes(Epoch epoch, std::uint32_t thread) const {
  const Distance distance = layout_.distance(epoch, started() | thread);
  if (distance == Distance::other_block) return false;
  return distance == Distance::same_thread || epoch < settled() ||
         (distance == Distance::same_warp &&
          layout_.time_of(epoch) < warp_times_[thread / warp_size]);
}

bool BlockOrder::knows(const ThreadClock& clock, Epoch epoch) const {
  return clock.knows(layout_.block_of(epoch), EpochLayout::thread_of(epoch),
                     layout_.time_of(epoch));
}

bool BlockOrder::precedes(Epoch epoch, std::uint32_t thread) const {
  return plainly_precedes(epoch, thread) || knows(acquired_, epoch) ||
         (!threads_.empty() && knows(threads_[thread].acquired, epoch));
}

bool BlockOrder::precedes_all(Epoch epoch) const {
  return (started() <= epoch && epoch < settled()) || knows(acquired_, epoch);
}

bool BlockOrder::have_shuffled_since(Epoch epoch, std::uint32_t thread) const {
  return !shuffle_times_.empty() &&
         layout_.time_of(epoch) <
             std::min(shuffle_times_[thread], shuffle_times_[EpochLayout::thread_of(epoch)]);
}

void BlockOrder::pass_barrier() {
  barrier_time_ = tick();
  for (Thread& thread : threads_) acquired_.join(std::exchange(thread.acquired, {}));
  if (!has_new_fences_) return;
  Arrival all;
  for (std::uint32_t warp = 0; warp * warp_size < thread_count_; ++warp)
    gather(all, warp, lanes_in(warp));
  for (std::uint32_t warp = 0; warp * warp_size < thread_count_; ++warp)
    hand_out(all, warp, lanes_in(warp));
  has_new_fences_ = false;
}

// The model wants a fence and the write that releases to be one thread's. But a block often has
// all its threads fence and meet, and one of them signal. So a barrier hands fences on too.
void BlockOrder::gather(Arrival& all, std::uint32_t warp, Lanes lanes) const {
  if (threads_.empty()) return;
  for_lanes(lanes, [&](std::uint32_t lane) {
    all.known.join(threads_[(warp * warp_size) + lane].acquired);
  });
  for (std::size_t scope = 0; scope < all.fenced.size() && has_new_fences_; ++scope) {
    ThreadClock& fenced = all.fenced[scope];
    std::array<BlockTime, warp_size> times{};
    BlockTime barrier_time = 0;
    BlockTime warp_time = 0;
    for_lanes(lanes, [&](std::uint32_t lane) {
      const View& view = threads_[(warp * warp_size) + lane].fenced[scope];
      fenced.join(view.own);
      fenced.join(view.of_block);
      times[lane] = view.time;
      barrier_time = std::max(barrier_time, view.barrier_time);
      warp_time = std::max(warp_time, view.warp_time);
    });
    if (barrier_time == 0) continue;
    for (BlockTime& time : times) time = std::max(time, warp_time);
    fenced.join(ThreadClock::of_warp(block_, warp, times));
    fenced.join(ThreadClock::of_block(block_, barrier_time));
  }
}

// `all` holds what these lanes have brought.
void BlockOrder::hand_out(const Arrival& all, std::uint32_t warp, Lanes lanes) {
  if (all.known.empty() && all.fenced[block_scope].empty()) return;
  for_lanes(lanes, [&](std::uint32_t lane) {
    Thread& state = state_of((warp * warp_size) + lane);
    state.acquired = all.known;
    for (std::size_t scope = 0; scope < all.fenced.size(); ++scope) {
      if (!all.fenced[scope].empty())
        state.fenced[scope] = {.own = all.fenced[scope], .of_block = {}};
    }
  });
}

void BlockOrder::arrive(std::uint32_t barrier, std::uint32_t warp) {
  gather(arrived_[barrier], warp, lanes_in(warp));
  arrived_[barrier].known.join(ThreadClock::of_lanes(block_, warp, lanes_in(warp), tick()));
}

void BlockOrder::pass(std::uint32_t barrier, std::uint32_t warps) {
  const Arrival all = std::exchange(arrived_[barrier], {});
  for_lanes(warps, [&](std::uint32_t warp) { hand_out(all, warp, lanes_in(warp)); });
}

void BlockOrder::sync_warp(std::uint32_t warp, Lanes lanes) {
  lanes &= lanes_in(warp);
  Arrival all;
  gather(all, warp, lanes);
  if (lanes == lanes_in(warp)) {
    warp_times_[warp] = tick();
  } else {
    all.known.join(ThreadClock::of_lanes(block_, warp, lanes, tick()));
  }
  hand_out(all, warp, lanes);
}

void BlockOrder::shuffle(std::uint32_t warp, Lanes lanes) {
  shuffle_times_.resize(thread_count_);
  for_lanes(lanes, [&, time = tick()](std::uint32_t lane) {
    shuffle_times_[(warp * warp_size) + lane] = time;
  });
}

BlockOrder::View BlockOrder::view_of(std::uint32_t thread) {
  return {state_of(thread).acquired, acquired_, barrier_time_, warp_times_[thread / warp_size],
          tick()};
}

const ThreadClock& BlockOrder::clock_of(View& view, std::uint32_t thread) const {
  if (view.time == 0) return view.own;
  const std::uint32_t warp = thread / warp_size;
  ThreadClock all =
      ThreadClock::of_lanes(block_, warp, Lanes{1} << (thread % warp_size), view.time);
  if (view.warp_time > view.barrier_time)
    all.join(ThreadClock::of_lanes(block_, warp, lanes_in(warp), view.warp_time));
  if (view.barrier_time > 1) all.join(ThreadClock::of_block(block_, view.barrier_time));
  view.own.join(view.of_block);
  view.own.join(all);
  view = {.own = std::move(view.own), .of_block = {}};
  return view.own;
}

void BlockOrder::fence(std::uint32_t thread, Scope scope) {
  Thread& state = state_of(thread);
  state.acquired.join(std::exchange(state.observed[block_scope], {}));
  if (scope == Scope::device) state.acquired.join(std::exchange(state.observed[device_scope], {}));
  has_new_fences_ = true;
  state.fenced[block_scope] = view_of(thread);
  if (scope == Scope::device) state.fenced[device_scope] = state.fenced[block_scope];
}

void BlockOrder::acquire(std::uintptr_t address, std::uint32_t thread, const MemoryAccess& access) {
  if (access.use == base::Use::signal || access.use == base::Use::write ||
      access.instruction->opcode == "red")
    return;
  const auto whole = on_device_.find(address);
  if (whole == on_device_.end()) return;
  Thread& state = state_of(thread);
  const auto take = [&](const ThreadClock& clock, std::size_t scope) {
    (acquires_at_once(access) ? state.acquired : state.observed[scope]).join(clock);
  };
  if (access.tests_phase) return take(complete_phases_[address], block_scope);
  if (access.semantics.scope == Scope::device) take(whole->second.clock, device_scope);
  // What one fence has published needs no second one to be passed on, as by the block that gathers
  // the others' flags in a grid barrier.
  if (access.semantics.scope == Scope::device && access.semantics.order < Order::relaxed &&
      access.is_tested) {
    for (View& view : state.fenced) view.own.join(whole->second.clock);
    has_new_fences_ = true;
  }
  const auto own = in_block_.find(address);
  if (own != in_block_.end() && own->second.head == whole->second.head)
    take(own->second.clock, block_scope);
}

void BlockOrder::complete_phase(std::uintptr_t address) {
  complete_phases_[address] = in_block_[address].clock;
}

void BlockOrder::release(std::uintptr_t address, std::uint32_t thread, const MemoryAccess& access) {
  if (!access.writes()) return;
  const auto [order, scope] = access.semantics;
  const bool is_store = access.use == base::Use::signal || access.use == base::Use::write;
  Thread& state = state_of(thread);
  View& in_own_block = state.fenced[block_scope];
  if (order < Order::release && in_own_block.time == 0 && in_own_block.own.empty() &&
      !on_device_.contains(address))
    return;

  View at_once = order >= Order::release ? view_of(thread) : View{};
  ReleaseSequence& whole = on_device_[address];
  const Epoch epoch = now() | thread;
  if (is_store && (whole.head == 0 || layout_.distance(whole.head, epoch) != Distance::same_thread))
    whole = {epoch, {}};
  ReleaseSequence& own = in_block_[address];
  if (own.head != whole.head) own = {whole.head, {}};
  own.clock.join(clock_of(order >= Order::release ? at_once : in_own_block, thread));
  if (scope == Scope::device && access.space != Space::shared)
    whole.clock.join(
        clock_of(order >= Order::release ? at_once : state.fenced[device_scope], thread));
}

}  // namespace pitchwise::ptx
