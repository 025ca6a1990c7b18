#include "observers/check/judge.hpp"

namespace pitchwise::check {
namespace {

using Step = Operation::Kind;

// One access may race with any number of others, mostly from the same few calls.
constexpr std::size_t most_rivals = 64;

// It may follow work through memory alone, so all that might have written there is judged first.
bool reads_flags(const Operation& operation) { return !operation.flags.empty(); }

}  // namespace

void Judge::submit(Track& track, const std::shared_ptr<Operation>& operation) {
  track.unjudged.push_back(operation);
  if (track.unjudged.size() > 1) return;
  advance(track);
  if (!track.unjudged.empty()) {
    busy_.push_back(std::static_pointer_cast<Track>(track.shared_from_this()));
  }
}

void Judge::submit_for_host(const std::shared_ptr<Operation>& operation) {
  if (operation->kind == Step::plain) operation->seqno = ++host_->started;
  host_->unjudged.push_back(operation);
  if (host_->unjudged.size() == 1) advance(*host_);
  note_progress();
}

void Judge::teach(const Place& place) {
  guards_.end_up_to(*place.lane, place.seqno, true);
  teach_perhaps(place);
}

std::shared_ptr<Operation> Judge::teach_perhaps(const Place& place) {
  if (place.seqno <= place.lane->known()) return nullptr;
  auto lesson =
      std::make_shared<Operation>(Operation{.kind = Step::lesson, .time = tick(), .place = place});
  submit_for_host(lesson);
  return lesson;
}

void Judge::kernel_entered(const Operation& launch, const Tract& tract) {
  visitors_.push_back({&launch, &tract, tick()});
}

void Judge::has_run(Operation& operation) {
  operation.ran = tick();
  std::erase_if(visitors_, [&](const Visitor& visitor) { return visitor.launch == &operation; });
  drain();
}

void Judge::drain() {
  for (bool moved = true; moved;) {
    moved = advance(*host_);
    for (const auto& track : busy_) moved |= advance(*track);
    moved = moved || judge_one_listener();
    std::erase_if(busy_, [](const auto& track) { return track->unjudged.empty(); });
  }
  note_progress();
}

void Judge::note_progress() {
  Time oldest = host_->unjudged.empty() ? now_ : host_->unjudged.front()->time;
  guards_.decide(host_->unjudged.empty() ? now_ + 1 : oldest);
  for (const auto& track : busy_) oldest = std::min(oldest, track->unjudged.front()->time);
  knowledge_.retire_up_to(oldest);
}

bool Judge::advance(Track& track) {
  bool moved = false;
  for (; !track.unjudged.empty(); moved = true) {
    const Operation& next = *track.unjudged.front();
    if (reads_flags(next) || !is_ready(track, next)) break;
    judge_next(track);
  }
  return moved;
}

bool Judge::is_ready(const Track& track, const Operation& operation) const {
  if (!host_->unjudged.empty() && host_->unjudged.front()->time < operation.time) return false;
  switch (operation.kind) {
    case Step::after:
    case Step::lesson:
      return operation.is_void || operation.place.seqno <= operation.place.lane->judged;
    case Step::launch:
      return operation.ran != 0;
    case Step::wait:
      return operation.ran != 0 &&
             std::ranges::all_of(words_.sources_of(track, operation), [](const auto& source) {
               return source.place.seqno <= source.place.lane->judged;
             });
    default:
      return true;
  }
}

bool Judge::feeds(const Operation& writer, const Operation& listener) const {
  return std::ranges::any_of(writer.accesses, [&](const Access& access) {
    return writes(actors_[access.actor].act) &&
           std::ranges::any_of(listener.flags,
                               [&](const Access& flag) { return overlaps(flag.box, access.box); });
  });
}

// Takes one that no other has signalled, if there is one.
bool Judge::judge_one_listener() {
  std::vector<Track*> ready;
  for (const auto& track : busy_) {
    if (track->unjudged.empty()) continue;
    const Operation& next = *track->unjudged.front();
    if (!reads_flags(next) || !is_ready(*track, next)) continue;
    const bool is_explained = next.kind == Step::wait && !words_.sources_of(*track, next).empty();
    const auto may_have_signalled = [&](const Visitor& visitor) {
      return visitor.since < next.ran &&
             std::ranges::find(next.flags, visitor.tract, &Access::tract) != next.flags.end();
    };
    if (is_explained || std::ranges::none_of(visitors_, may_have_signalled)) {
      ready.push_back(track.get());
    }
  }
  if (ready.empty()) return false;
  const auto unfed = std::ranges::find_if(ready, [&](Track* track) {
    return std::ranges::none_of(ready, [&](Track* other) {
      return other != track && feeds(*other->unjudged.front(), *track->unjudged.front());
    });
  });
  judge_next(unfed != ready.end() ? **unfed : *ready.front());
  return true;
}

std::uint64_t Judge::finish() {
  guards_.give_up();
  visitors_.clear();
  drain();
  // What is left lies behind a kernel or a wait that is not over.
  std::uint64_t unchecked = 0;
  for (const auto& track : busy_) {
    unchecked += static_cast<std::uint64_t>(std::ranges::count_if(
        track->unjudged, [](const auto& operation) { return operation->seqno != 0; }));
  }
  return unchecked;
}

void Judge::judge_next(Track& track) {
  const std::shared_ptr<Operation> operation = std::move(track.unjudged.front());
  track.unjudged.pop_front();
  switch (operation->kind) {
    case Step::lesson:
      if (!operation->is_void) learn(operation->place, operation->time);
      return;
    case Step::free:
      return judge_free(track, *operation);
    case Step::after:
      if (operation->place.seqno > track.seen_of(*operation->place.lane, operation->time)) {
        track.follow(operation->seqno, operation->place);
      }
      break;
    case Step::wait:
      judge_wait(track, *operation);
      break;
    case Step::write:
      words_.write_judged(track, *operation);
      break;
    case Step::launch:
      if (reads_flags(*operation)) follow_writers(track, *operation);
      break;
    case Step::plain:
      break;
  }
  if (track.horizon() > operation->time) guards_.excuse(track, *operation);
  judge_accesses(track, *operation);
  track.judged = operation->seqno;
  if (&track == host_.get()) learn(track.place(operation->seqno), operation->time);
}

void Judge::judge_wait(Track& track, Operation& wait) {
  const std::vector<Words::Change> sources = words_.sources_of(track, wait);
  for (const Words::Change& source : sources) {
    track.follow(wait.seqno, source.place, source.submitted);
  }
  if (sources.empty()) follow_writers(track, wait);
  words_.wait_judged(track, wait);
}

// Some of what the host has learnt may still be queued behind a lesson from this very kernel.
void Judge::follow_host(Track& track, const Operation& operation) {
  track.follow(operation.seqno, {}, operation.ran);
  for (const auto& lesson : host_->unjudged) {
    if (lesson->time > operation.ran) break;
    if (lesson->kind != Step::lesson || lesson->is_void) continue;
    const auto& [lane, seqno] = lesson->place;
    const SequenceNumber last = std::min(seqno, lane->judged);
    if (last > track.seen_of(*lane, operation.time)) track.follow(operation.seqno, {lane, last});
  }
}

// Any copy, fill or kernel that has started may have written the flags, and so may the host, where
// it can reach them.
void Judge::follow_writers(Track& track, const Operation& operation) {
  for (const Access& flag : operation.flags) {
    if (flag.tract->is_hosts() || !operation.by_vendor_rules) follow_host(track, operation);
    for (Trail& trail : flag.tract->live_trails()) {
      const SequenceNumber seen = track.seen_of(*trail.lane, operation.time);
      SequenceNumber last = 0;
      Time submitted = 0;
      trail.writes.search(flag.box, seen, [&](const BoxLog::Entry& entry, bool& /*done*/) {
        // For a wait, value writes have been ruled out by their values.
        if (operation.kind == Step::wait && actors_[entry.tag].act >= Act::assign) return;
        last = std::max(last, entry.order);
        submitted = std::max(submitted, entry.time);
      });
      last = std::min(last, static_cast<Track&>(*trail.lane).started);
      if (last > seen) track.follow(operation.seqno, {trail.lane, last}, submitted);
    }
  }
}

void Judge::judge_accesses(Track& track, const Operation& operation) {
  for (std::span<const Access> rest = operation.accesses; !rest.empty();) {
    Tract& tract = *rest.front().tract;
    const auto other =
        std::ranges::find_if(rest, [&](const Access& access) { return access.tract != &tract; });
    const std::span accesses(rest.begin(), other);
    rest = rest.subspan(accesses.size());

    const Deed first{track, operation.time, accesses.front().actor, accesses.front().box};
    const Place& made = tract.made.place;
    if (tract.freed) {
      reports_.use_after_free(tract, first, *tract.freed);
    } else if (made.lane && tract.made.time < operation.time &&
               made.seqno > track.seen_of(*made.lane, operation.time)) {
      reports_.use_before_allocation(tract, first);
    }
    find_races(track, operation, accesses);
    Trail& trail = tract.trail_of(track);
    for (const Access& access : accesses) {
      (writes(actors_[access.actor].act) ? trail.writes : trail.reads)
          .add({access.box, operation.seqno, access.actor, operation.time});
    }
  }
}

void Judge::find_races(Track& track, const Operation& operation, std::span<const Access> accesses) {
  Tract& tract = *accesses.front().tract;
  for (Trail& trail : tract.live_trails()) {
    if (trail.lane.get() == &track || (trail.reads.empty() && trail.writes.empty())) continue;
    const SequenceNumber seen = track.seen_of(*trail.lane, operation.time);
    for (const Access& access : accesses) {
      const Act act = actors_[access.actor].act;
      std::size_t rivals = 0;
      const auto compare = [&](const BoxLog::Entry& entry, bool& done) {
        if (!conflict(act, actors_[entry.tag].act)) return;
        reports_.race(tract, {*trail.lane, entry.time, entry.tag, entry.box},
                      {track, operation.time, access.actor, access.box}, operation.time);
        done = ++rivals >= most_rivals;
      };
      trail.writes.search(access.box, seen, compare);
      if (writes(act)) trail.reads.search(access.box, seen, compare);
    }
  }
}

void Judge::judge_free(Track& track, const Operation& free) {
  Tract& tract = *free.tracts.front();
  const Moment& moment = tract.freed.emplace(
      Moment{free.caller.site, free.time, &track == host_.get() ? Place{} : track.place(0)});
  for (Trail& trail : tract.live_trails()) {
    const SequenceNumber seen = track.seen_of(*trail.lane, free.time);
    for (const BoxLog* log : {&trail.writes, &trail.reads}) {
      for (const BoxLog::Entry& entry : log->entries()) {
        if (entry.order <= seen) continue;
        reports_.use_after_free(tract, {*trail.lane, entry.time, entry.tag, entry.box}, moment);
      }
    }
  }
}

void Judge::learn(const Place& place, Time time) {
  knowledge_.learn(place, time, [&](Lane& lane) { guards_.learnt(lane, time); });
}

}  // namespace pitchwise::check
