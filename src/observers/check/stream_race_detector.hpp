// Finds races between streams: gives each command its vector clock, and compares its accesses with
// the recorded ones that do not happen before it.
//
// Most commands are analysed when they are submitted. A value wait or a kernel must have run first,
// since only then is it known which writes it waited for. Until then, later work must wait.
#pragma once

#include <ranges>

#include "observers/check/host_checksums.hpp"
#include "observers/check/stream_memory_ops.hpp"

namespace pitchwise::check {

class StreamRaceDetector {
 public:
  StreamRaceDetector(Reports& reports, const AccessorTable& accessors, HostChecksums& checksums,
                     StreamMemoryOps& memory_ops, Time& now)
      : reports_(reports),
        accessors_(accessors),
        checksums_(checksums),
        memory_ops_(memory_ops),
        now_(now) {}

  Time tick() { return ++now_; }

  void submit(QueueState& queue, const std::shared_ptr<Operation>& operation);
  /// Reads that the host makes now, or a free that takes effect now.
  void submit_for_host(const std::shared_ptr<Operation>& operation);
  /// The host has waited for `epoch`, which thus precedes all that is submitted from now on.
  void add_host_edge(const Epoch& epoch);
  /// The same, but the caller may set `is_cancelled` on the result until `epoch` has been analysed.
  /// Null if the host had already waited for `epoch`.
  std::shared_ptr<Operation> add_tentative_host_edge(const Epoch& epoch);

  /// A running kernel has accessed an allocation, so it may have written any flag in it.
  void kernel_entered(const Operation& launch, const AllocationShadow& shadow);
  /// A value wait or a kernel has ended, and can be analysed.
  void has_run(Operation& operation);

  /// Forgets the clocks of a queue's old commands, unless later work can still be ordered after
  /// them: through memory, or by a point that the runtime holds.
  void forget_clocks(QueueState& queue, std::vector<SequenceNumber> held_points);

  /// For the end of the process: analyses all it can, and returns how many commands are left.
  std::uint64_t finish();

  /// Whether each queue's host_synced() is up to date.
  [[nodiscard]] bool are_host_edges_applied() const { return host_->unanalysed.empty(); }
  /// The queues with unanalysed operations, other than the host's.
  [[nodiscard]] auto busy() const { return std::views::values(busy_); }

 private:
  struct KernelUse {
    const Operation* launch;
    const AllocationShadow* shadow;
    Time since;
  };

  /// What keeps an operation from being analysed: another queue, until that is analysed up to a
  /// command; the host's, up to a time; or the operation itself, until it has run.
  using Obstacle = std::pair<const void*, std::uint64_t>;

  void drain();
  void park(QueueState& queue);
  void wake(const void* obstacle, std::uint64_t passed);
  bool resume_woken();
  void resume(QueueState& queue, Time listed_at);
  void advance(QueueState& queue);
  bool analyse_one_flag_reader();
  [[nodiscard]] bool is_ready(const QueueState& queue, const Operation& operation) const;
  [[nodiscard]] std::optional<Obstacle> obstacle_to(const QueueState& queue,
                                                    const Operation& operation) const;
  [[nodiscard]] bool writes_flag_of(const Operation& writer, const Operation& reader) const;

  void analyse_next(QueueState& queue);
  void analyse(QueueState& queue, Operation& operation);
  void analyse_wait(QueueState& queue, Operation& wait);
  void order_after_host(QueueState& queue, const Operation& operation);
  void order_after_writers(QueueState& queue, const Operation& operation);
  void analyse_accesses(QueueState& queue, const Operation& operation, std::span<const Access> all);
  void note_used(AllocationShadow& shadow);
  void find_races(const AccessHistories::Use& use);
  void analyse_free(QueueState& queue, const Operation& free);
  void apply_host_edge(const Epoch& epoch, Time time);
  void note_progress();

  Reports& reports_;
  const AccessorTable& accessors_;
  HostChecksums& checksums_;
  StreamMemoryOps& memory_ops_;
  Time& now_;
  std::shared_ptr<QueueState> host_ = std::make_shared<QueueState>("the host", 0, 0);
  HostClock host_clock_;
  /// By the time of the first unanalysed operation. Each is also in one of the next three lists.
  std::map<Time, std::shared_ptr<QueueState>> busy_;
  std::multimap<Obstacle, QueueState*> parked_;
  Fifo<QueueState*> woken_;
  /// Those whose next operation has met no obstacle, but reads flags.
  std::vector<QueueState*> flag_readers_;
  /// All allocations that have access histories, and some that are gone.
  std::vector<std::weak_ptr<AllocationShadow>> used_;
  std::vector<KernelUse> kernel_uses_;
};

}  // namespace pitchwise::check
