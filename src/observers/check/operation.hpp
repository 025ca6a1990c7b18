// Commands as the checker keeps them. They hold no memory of the program's.
#pragma once

#include "observers/check/tract.hpp"

namespace pitchwise::check {

struct Access {
  Tract* tract;
  Box box;
  ActorId actor;
};

struct Operation {
  enum class Kind : std::uint8_t {
    plain,
    after,
    write,
    wait,
    launch,
    // These take no sequence number.
    free,
    lesson,  ///< the host learns that `place` is over
  };

  Kind kind = Kind::plain;
  SequenceNumber seqno = 0;
  /// Of its submission.
  Time time = 0;
  Caller caller = {};
  bool by_vendor_rules = false;
  /// Those of one tract mostly follow each other. A kernel's are known once it has run.
  std::vector<Access> accesses = {};
  /// Keeps the tracts of the accesses. For a free or a value operation, the one that it is about.
  std::vector<std::shared_ptr<Tract>> tracts = {};
  /// The sources of copies from device memory to the host's.
  std::vector<Access> downloads = {};
  /// What an After follows.
  Place place = {};
  /// A wait; for a value write, the word and its value. The word has no hold.
  runtime::WaitValue wait = {};
  /// A value write that does not simply assign.
  bool combines = false;

  /// When it was over; 0 until then.
  Time ran = 0;
  /// The words through which it may have learnt of other work.
  std::vector<Access> flags = {};
  /// The parts of `accesses` that are watched for changes by the host.
  std::vector<Access> guarded = {};

  /// For a launch.
  std::string kernel = {};
  /// A launch of one of the GPU back end's own kernels.
  bool is_internal = false;
  /// A lesson that a kernel has turned out not to give.
  bool is_void = false;
};

/// A lane and its commands.
struct Track : Lane {
  using Lane::Lane;

  [[nodiscard]] Place place(SequenceNumber seqno) { return {shared_from_this(), seqno}; }

  std::deque<std::shared_ptr<Operation>> unjudged;
  std::deque<std::shared_ptr<Operation>> unrun;
  /// A kernel or a host function.
  std::shared_ptr<Operation> running;
  /// The last command that has started.
  SequenceNumber started = 0;
  /// The last host function that has been submitted.
  SequenceNumber last_call = 0;
};

inline Track& track_of(const Place& place) { return static_cast<Track&>(*place.lane); }

}  // namespace pitchwise::check
