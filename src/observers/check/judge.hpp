// Giving each command its place in the order, and comparing its accesses with those it does not
// follow.
//
// Most commands are judged when they are submitted. A wait or a kernel must have run first, since
// only then is it known what it follows, and it holds up the judging of all that comes after it.
#pragma once

#include "observers/check/guards.hpp"
#include "observers/check/words.hpp"

namespace pitchwise::check {

class Judge {
 public:
  Judge(Reports& reports, const Actors& actors, Guards& guards, Words& words, Time& now)
      : reports_(reports), actors_(actors), guards_(guards), words_(words), now_(now) {}

  Time tick() { return ++now_; }

  void submit(Track& track, const std::shared_ptr<Operation>& operation);
  /// Reads that the host makes now, or a free that takes effect now.
  void submit_for_host(const std::shared_ptr<Operation>& operation);
  /// The host knows from now on that this place is over.
  void teach(const Place& place);
  /// The same, unless the result is made void in time.
  std::shared_ptr<Operation> teach_perhaps(const Place& place);

  /// A running kernel has reached a tract, and may be what a wait on it has seen.
  void kernel_entered(const Operation& launch, const Tract& tract);
  /// A wait or a kernel is over.
  void has_run(Operation& operation);

  /// For the end: judges what can be, and returns how many commands are left.
  std::uint64_t finish();

  [[nodiscard]] const std::vector<std::shared_ptr<Track>>& busy() const { return busy_; }

 private:
  struct Visitor {
    const Operation* launch;
    const Tract* tract;
    Time since;
  };

  void drain();
  bool advance(Track& track);
  bool judge_one_listener();
  [[nodiscard]] bool is_ready(const Track& track, const Operation& operation) const;
  [[nodiscard]] bool feeds(const Operation& writer, const Operation& listener) const;

  void judge_next(Track& track);
  void judge_wait(Track& track, Operation& wait);
  void follow_host(Track& track, const Operation& operation);
  void follow_writers(Track& track, const Operation& operation);
  void judge_accesses(Track& track, const Operation& operation);
  void find_races(Track& track, const Operation& operation, std::span<const Access> accesses);
  void judge_free(Track& track, const Operation& free);
  void learn(const Place& place, Time time);
  void note_progress();

  Reports& reports_;
  const Actors& actors_;
  Guards& guards_;
  Words& words_;
  Time& now_;
  std::shared_ptr<Track> host_ = std::make_shared<Track>("the host", 0, 0);
  HostKnowledge knowledge_;
  /// Those with unjudged operations, other than the host's.
  std::vector<std::shared_ptr<Track>> busy_;
  std::vector<Visitor> visitors_;
};

}  // namespace pitchwise::check
