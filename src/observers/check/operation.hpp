// The checker's records of commands and queues. They keep none of the program's memory alive.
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
  /// When it was submitted.
  Time time = 0;
  Caller caller = {};
  bool by_vendor_rules = false;
  /// Its call returns only when it has run.
  bool blocks = false;
  /// Mostly grouped by allocation. A kernel's accesses are known only once it has run.
  std::vector<Access> accesses = {};
  /// Keeps the accesses' shadows alive. The first is the one that a free or a value operation is
  /// about.
  std::vector<std::shared_ptr<AllocationShadow>> shadows = {};
  /// The accesses that go through mappings, by the addresses that they use. In `accesses` they are
  /// to the physical memory.
  std::vector<Access> mapped_accesses = {};
  /// The sources of copies from device memory to the host's.
  std::vector<Access> downloads = {};
  /// What a dependency or a host edge waits for.
  Epoch epoch = {};
  /// A value wait's condition, or a value write's word and value. The word's `allocation` is null.
  runtime::WaitValue wait = {};
  /// Holds a value wait's page open, for the scheduler to poll.
  std::shared_ptr<PageClaim> open_word = {};
  /// A value write that does not simply assign.
  bool combines = false;

  /// When a value wait or a kernel ended; 0 until then.
  Time ran = 0;
  /// Reads by which it may have waited for other work: a value wait's word, or a kernel's flags.
  std::vector<Access> flags = {};
  /// The parts of `accesses` that are watched for changes by the host.
  std::vector<Access> checksummed = {};

  /// For a launch.
  std::string kernel = {};
  /// Where the threads of a long launch stood last.
  std::string whereabouts = {};
  /// A launch of one of the GPU back end's own kernels.
  bool is_internal = false;
  /// A tentative host edge whose kernel turned out not to signal to the host.
  bool is_cancelled = false;
};

/// All that the checker keeps for a queue: its order, and its pending commands.
struct QueueState : QueueOrder {
  static constexpr std::size_t few_clocks = 256;

  using QueueOrder::QueueOrder;

  [[nodiscard]] Epoch epoch(SequenceNumber seqno) { return {shared_from_this(), seqno}; }

  Fifo<std::shared_ptr<Operation>> unanalysed;
  Fifo<std::shared_ptr<Operation>> unstarted;
  /// The kernel or host function that is running, if any.
  std::shared_ptr<Operation> running;
  /// The last command that has started.
  SequenceNumber started = 0;
  /// The last host function that has been submitted.
  SequenceNumber last_host_function = 0;
  /// When it has more clocks than this, those that nothing can ask for are forgotten.
  std::size_t most_clocks = few_clocks;
};

inline QueueState& state_of(const Epoch& epoch) { return static_cast<QueueState&>(*epoch.queue); }

}  // namespace pitchwise::check
