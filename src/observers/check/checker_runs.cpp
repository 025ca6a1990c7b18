// The checker's hooks for commands that run, and for queues that stall.
#include "observers/check/checker.hpp"
#include "observers/check/kernel_watch.hpp"
#include "observers/check/row_padding.hpp"
#include "observers/check/unwritten_copies.hpp"
#include "observers/sites/sites.hpp"
#include "runtime/mappings.hpp"

namespace pitchwise::check {
namespace {

bool is_usable(const runtime::Word& word, plan::Side side) {
  return !is_revoked(word.allocation) && runtime::obstacle_to(word, side).empty();
}

// Runs the body without the mutex, and then `after` with it, whatever the body throws.
template <class Body, class After>
void unlocked(std::unique_lock<std::mutex>& lock, const Body& body, const After& after) {
  lock.unlock();
  try {
    body();
  } catch (...) {
    lock.lock();
    after();
    throw;
  }
  lock.lock();
  after();
}

}  // namespace

void Checker::run(runtime::Queue& queue, SequenceNumber seqno, const runtime::Command& command,
                  Execute execute) {
  Lock lock = lock_soon();
  QueueState* state = find_state(queue);
  if (state == nullptr || state->unstarted.empty() || state->unstarted.front()->seqno != seqno) {
    lock.unlock();
    return execute(nullptr);
  }
  std::shared_ptr<Operation> operation = std::move(state->unstarted.front());
  state->unstarted.pop_front();
  state->started = seqno;
  if (const auto* write = std::get_if<runtime::WriteValue>(&command)) {
    run_write(*state, *operation, *write, execute);
    operation_pool_.give_back(std::move(operation));
  } else if (operation->kind == OpKind::launch) {
    state->running = operation;
    run_launch(*state, *operation, execute, lock);
  } else if (std::holds_alternative<runtime::HostCall>(command)) {
    state->running = operation;
    run_host_function(*state, *operation, execute, lock);
  } else if (operation->kind == OpKind::value_wait) {
    detector_.has_run(*operation);
    update_guards();
    operation_pool_.give_back(std::move(operation));
    lock.unlock();
    execute(nullptr);
  } else {
    run_copy(*state, std::move(operation), command, execute, lock);
  }
}

void Checker::check_sources_written(const QueueState& queue, const Operation& copy) {
  for (const Access& download : copy.downloads) {
    // A running kernel's writes are not recorded yet, and it may have announced them by a flag.
    AllocationShadow& shadow = *download.shadow;
    if (shadow.running_kernels > 0) continue;
    const ReportedAccess read{queue, copy.time, download.accessor, download.box};
    if (!shadow.any_written(download.box)) return reports_.unwritten_source(shadow, read);
    if (ignores_pitch(shadow, download.box)) reports_.flat_download(shadow, read);
  }
}

void Checker::run_copy(QueueState& queue, std::shared_ptr<Operation> copy,
                       const runtime::Command& command, Execute execute, Lock& lock) {
  const Operation& operation = *copy;
  if (knows_all_writes_) check_sources_written(queue, operation);
  const std::vector<UnwrittenRun> unwritten =
      unwritten_destinations(command, operation, accessors_);
  bool concerns_host = !operation.checksummed.empty();
  for (const Access& access : operation.accesses) {
    const bool is_write = writes(accessors_[access.accessor].type);
    if (is_write) access.shadow->note_written(access.box);
    concerns_host |= access.shadow->is_watched || (is_write && access.shadow->is_host_visible());
  }
  for (const auto& [shadow, bytes] : unwritten) shadow->note_unwritten(bytes, operation.caller);
  if (!concerns_host) {
    operation_pool_.give_back(std::move(copy));
    lock.unlock();
    return execute(nullptr);
  }
  const std::vector<PageClaim> open = host_accesses_.open(operation);
  checksums_.starting(operation);
  unlocked(
      lock, [&] { execute(nullptr); },
      [&] {
        checksums_.finished(queue, operation);
        host_accesses_.guard(queue, operation);
        update_guards();
      });
  operation_pool_.give_back(std::move(copy));
}

// Holds the mutex across the write, so that a word's history has the writes in their true order,
// and has each one before a wait that it ends looks it up.
void Checker::run_write(QueueState& queue, Operation& operation, const runtime::WriteValue& write,
                        Execute execute) {
  if (!is_usable(write.word, plan::Side::destination)) return execute(nullptr);
  const Access& access = operation.accesses.front();
  if (access.shadow->may_hold_outside_flags())
    detector_.add_host_edge(queue.epoch(operation.seqno));
  update_guards();
  const std::vector<PageClaim> open = host_accesses_.open(operation);
  access.shadow->note_written(access.box);
  checksums_.starting(operation);
  checksums_.finished(queue, operation);
  const std::uint64_t before = write.word.load();
  execute(nullptr);
  memory_ops_.changed(queue, operation, before, write.applied_to(before));
}

void Checker::run_launch(QueueState& queue, Operation& operation, Execute execute, Lock& lock) {
  KernelWatch watch({mutex_, shadow_memory_, accessors_, detector_, reports_, log_, scope_}, queue,
                    operation);
  checksums_.kernel_starting(operation);
  host_accesses_.kernel_starting();
  unlocked(
      lock, [&] { execute(&watch); },
      [&] {
        watch.conclude(knows_all_writes_);
        knows_all_writes_ &= watch.fault.empty();
        checksums_.kernel_finished(operation);
        launches_.erase(operation.time);
        queue.running = nullptr;
        detector_.has_run(operation);
        host_accesses_.guard(queue, operation);
        host_accesses_.kernel_finished();
        update_guards();
      });
}

// A host function may tell other threads that its stream has got this far, so it is a host edge.
void Checker::run_host_function(QueueState& queue, const Operation& operation, Execute execute,
                                Lock& lock) {
  detector_.add_host_edge(queue.epoch(operation.seqno));
  update_guards();
  checksums_.host_function_starting();
  unlocked(
      lock, [&] { execute(nullptr); },
      [&] {
        checksums_.host_function_finished();
        queue.running = nullptr;
      });
}

std::vector<Blocker> Checker::blockers_of(QueueState& queue) const {
  std::vector<Blocker> blockers;
  for (QueueState* link = &queue; link->running || !link->unstarted.empty();) {
    const Operation& next = link->running ? *link->running : *link->unstarted.front();
    Blocker& blocker = blockers.emplace_back(Blocker{*link, next});
    if (next.kind == OpKind::dependency) {
      link = &state_of(next.epoch);
      continue;
    }
    if (next.kind != OpKind::value_wait) break;
    blocker.content = next.wait.word.load();
    for (const auto& other : detector_.busy()) {
      const auto write = std::ranges::find_if(other->unstarted, [&](const auto& queued) {
        return queued->kind == OpKind::value_write &&
               queued->wait.word.address == next.wait.word.address;
      });
      if (write == other->unstarted.end()) continue;
      blocker.writers.push_back({*other, (*write)->caller, (*write)->wait});
    }
    break;
  }
  return blockers;
}

// NVIDIA's driver blocks a thread that is about a thousand commands ahead of a stream.
void Checker::check_queue_depth(QueueState& queue) {
  constexpr std::size_t most_queued = 1024;
  if (queue.unstarted.size() != most_queued + 1) return;
  const Operation& last = *queue.unstarted.back();
  if (!last.by_vendor_rules ||
      !std::string_view(observers::call_at(last.caller.site)).starts_with("cu"))
    return;
  const std::vector<Blocker> blockers = blockers_of(queue);
  const Blocker& root = blockers.back();
  if (root.operation.kind == OpKind::value_wait && root.writers.empty() &&
      !root.operation.wait.is_abandoned && !root.operation.wait.accepts(root.content)) {
    reports_.full_queue(last.caller.site, most_queued, root, last.time);
  }
}

void Checker::stalled(runtime::Queue& queue, double seconds) {
  const Lock lock(mutex_);
  QueueState* state = find_state(queue);
  const std::vector<Blocker> blockers =
      state != nullptr ? blockers_of(*state) : std::vector<Blocker>{};
  reports_.stall(runtime::current_site(), blockers, seconds, detector_.tick());
  if (!blockers.empty() && blockers.back().operation.kind == OpKind::value_wait) {
    memory_ops_.report_missed_value(static_cast<const QueueState&>(blockers.back().queue),
                                    blockers.back().operation);
  }
}

}  // namespace pitchwise::check
