// Commands as the checker keeps them. They hold no memory of the program's.
#pragma once

#include "observers/check/allocation_shadow.hpp"

namespace pitchwise::check {

struct Access {
  AllocationShadow* shadow;
  Box box;
  AccessorId accessor;
};

enum class OpKind : std::uint8_t {
  plain,  ///< a copy, a fill, a host function, or any command not named below
  dependency,
  value_write,
  value_wait,
  launch,
  // These are not commands, and take no sequence number.
  free,
  host_edge,  ///< the host has waited for `epoch`, which thus precedes all later submissions
};

struct Operation {
  OpKind kind = OpKind::plain;
  SequenceNumber seqno = 0;
  /// Of its submission.
  Time time = 0;
  Caller caller = {};
  bool by_vendor_rules = false;
  /// Those of one tract mostly follow each other. A kernel's are known once it has run.
  std::vector<Access> accesses = {};
  /// Keeps the tracts of the accesses. For a free or a value operation, the one that it is about.
  std::vector<std::shared_ptr<AllocationShadow>> shadows = {};
  /// The sources of copies from device memory to the host's.
  std::vector<Access> downloads = {};
  /// What an After follows.
  Epoch epoch = {};
  /// A wait; for a value write, the word and its value. The word has no hold.
  runtime::WaitValue wait = {};
  /// A value write that does not simply assign.
  bool combines = false;

  /// When it was over; 0 until then.
  Time ran = 0;
  /// The words through which it may have learnt of other work.
  std::vector<Access> flags = {};
  /// The parts of `accesses` that are watched for changes by the host.
  std::vector<Access> checksummed = {};

  /// For a launch.
  std::string kernel = {};
  /// A launch of one of the GPU back end's own kernels.
  bool is_internal = false;
  /// A lesson that a kernel has turned out not to give.
  bool is_cancelled = false;
};

/// A lane and its commands.
struct QueueState : QueueOrder {
  using QueueOrder::QueueOrder;

  [[nodiscard]] Epoch epoch(SequenceNumber seqno) { return {shared_from_this(), seqno}; }

  std::deque<std::shared_ptr<Operation>> unanalysed;
  std::deque<std::shared_ptr<Operation>> unstarted;
  /// A kernel or a host function.
  std::shared_ptr<Operation> running;
  /// The last command that has started.
  SequenceNumber started = 0;
  /// The last host function that has been submitted.
  SequenceNumber last_host_function = 0;
};

inline QueueState& state_of(const Epoch& epoch) { return static_cast<QueueState&>(*epoch.queue); }

}  // namespace pitchwise::check
