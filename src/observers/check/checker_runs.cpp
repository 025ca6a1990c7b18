// What the checker makes of commands as they run, or fail to.
#include "observers/check/checker.hpp"
#include "observers/check/kernel_watch.hpp"

namespace pitchwise::check {
namespace {

using Step = Operation::Kind;

// Runs the body without the mutex, and then `after` with it, whatever the body throws.
template <class Body, class After>
void unlocked(std::unique_lock<std::mutex>& guard, const Body& body, const After& after) {
  guard.unlock();
  try {
    body();
  } catch (...) {
    guard.lock();
    after();
    throw;
  }
  guard.lock();
  after();
}

}  // namespace

void Checker::run(runtime::Queue& queue, SequenceNumber seqno, const runtime::Command& command,
                  Execute execute) {
  Guard guard(mutex_);
  Track* track = find_track(queue);
  if (track == nullptr || track->unrun.empty() || track->unrun.front()->seqno != seqno) {
    guard.unlock();
    return execute(nullptr);
  }
  const std::shared_ptr<Operation> operation = std::move(track->unrun.front());
  track->unrun.pop_front();
  track->started = seqno;
  if (const auto* write = std::get_if<runtime::WriteValue>(&command)) {
    run_write(*track, *operation, *write, execute);
  } else if (operation->kind == Step::launch) {
    track->running = operation;
    run_launch(*track, *operation, execute, guard);
  } else if (std::holds_alternative<runtime::HostCall>(command)) {
    track->running = operation;
    run_call(*track, *operation, execute, guard);
  } else if (operation->kind == Step::wait) {
    judge_.has_run(*operation);
    guard.unlock();
    execute(nullptr);
  } else {
    run_copy(*track, *operation, execute, guard);
  }
}

void Checker::check_sources_written(const Track& track, const Operation& copy) {
  for (const Access& download : copy.downloads) {
    // A running kernel may have written it, and said so through a flag.
    if (download.tract->kernels_inside > 0 || download.tract->any_written(download.box)) continue;
    return reports_.unwritten_source(*download.tract,
                                     {track, copy.time, download.actor, download.box});
  }
}

void Checker::run_copy(Track& track, Operation& operation, Execute execute, Guard& guard) {
  if (trusts_coverage_) check_sources_written(track, operation);
  bool is_hosts = false;
  for (const Access& access : operation.accesses) {
    if (writes(actors_[access.actor].act)) access.tract->note_written(access.box);
    is_hosts |= access.tract->is_hosts();
  }
  if (!is_hosts) {
    guard.unlock();
    return execute(nullptr);
  }
  guards_.starting(operation);
  unlocked(guard, [&] { execute(nullptr); }, [&] { guards_.finished(track, operation); });
}

// It keeps the mutex, so that the history has the writes in their true order, and has each before a
// wait can ask for it.
void Checker::run_write(Track& track, Operation& operation, const runtime::WriteValue& write,
                        Execute execute) {
  if (is_revoked(write.word.allocation)) return execute(nullptr);
  const Access& access = operation.accesses.front();
  if (access.tract->is_hosts()) judge_.teach(track.place(operation.seqno));
  access.tract->note_written(access.box);
  guards_.starting(operation);
  guards_.finished(track, operation);
  const std::uint64_t before = write.word.load();
  execute(nullptr);
  words_.changed(track, operation, before, write.applied_to(before));
}

void Checker::run_launch(Track& track, Operation& operation, Execute execute, Guard& guard) {
  KernelWatch watch({mutex_, atlas_, actors_, judge_, reports_}, track, operation);
  guards_.kernel_starting(operation);
  unlocked(
      guard, [&] { execute(&watch); },
      [&] {
        watch.conclude(trusts_coverage_);
        trusts_coverage_ &= watch.fault.empty();
        guards_.kernel_finished(operation);
        launches_.erase(operation.time);
        track.running = nullptr;
        judge_.has_run(operation);
      });
}

// A host function may tell other threads that it has been reached.
void Checker::run_call(Track& track, const Operation& operation, Execute execute, Guard& guard) {
  judge_.teach(track.place(operation.seqno));
  guards_.call_starting();
  unlocked(
      guard, [&] { execute(nullptr); },
      [&] {
        guards_.call_finished();
        track.running = nullptr;
      });
}

std::vector<Obstacle> Checker::obstacles_of(Track& track) const {
  std::vector<Obstacle> obstacles;
  for (Track* link = &track; link->running || !link->unrun.empty();) {
    const Operation& next = link->running ? *link->running : *link->unrun.front();
    Obstacle& obstacle = obstacles.emplace_back(Obstacle{*link, next});
    if (next.kind == Step::after) {
      link = &track_of(next.place);
      continue;
    }
    if (next.kind != Step::wait) break;
    obstacle.content = next.wait.word.load();
    for (const auto& other : judge_.busy()) {
      const auto write = std::ranges::find_if(other->unrun, [&](const auto& queued) {
        return queued->kind == Step::write && queued->wait.word.address == next.wait.word.address;
      });
      if (write == other->unrun.end()) continue;
      obstacle.writers.push_back({*other, (*write)->caller, (*write)->wait});
    }
    break;
  }
  return obstacles;
}

void Checker::stalled(runtime::Queue& queue, double seconds) {
  const Guard guard(mutex_);
  Track* track = find_track(queue);
  const std::vector<Obstacle> obstacles =
      track != nullptr ? obstacles_of(*track) : std::vector<Obstacle>{};
  reports_.stall(runtime::current_site(), obstacles, seconds, judge_.tick());
  if (!obstacles.empty() && obstacles.back().operation.kind == Step::wait) {
    words_.explain_miss(static_cast<const Track&>(obstacles.back().lane),
                        obstacles.back().operation);
  }
}

}  // namespace pitchwise::check
