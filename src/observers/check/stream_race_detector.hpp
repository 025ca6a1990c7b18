// Giving each command its place in the order, and comparing its accesses with those it does not
// follow.
//
// Most commands are judged when they are submitted. A wait or a kernel must have run first, since
// only then is it known what it follows, and it holds up the judging of all that comes after it.
#pragma once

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
  /// The host knows from now on that this place is over.
  void add_host_edge(const Epoch& epoch);
  /// The same, unless the result is made void in time.
  std::shared_ptr<Operation> add_tentative_host_edge(const Epoch& epoch);

  /// A running kernel has reached a tract, and may be what a wait on it has seen.
  void kernel_entered(const Operation& launch, const AllocationShadow& shadow);
  /// A wait or a kernel is over.
  void has_run(Operation& operation);

  /// For the end: judges what can be, and returns how many commands are left.
  std::uint64_t finish();

  [[nodiscard]] const std::vector<std::shared_ptr<QueueState>>& busy() const { return busy_; }

 private:
  struct KernelUse {
    const Operation* launch;
    const AllocationShadow* shadow;
    Time since;
  };

  void drain();
  bool advance(QueueState& queue);
  bool analyse_one_flag_reader();
  [[nodiscard]] bool is_ready(const QueueState& queue, const Operation& operation) const;
  [[nodiscard]] bool writes_flag_of(const Operation& writer, const Operation& reader) const;

  void analyse_next(QueueState& queue);
  void analyse_wait(QueueState& queue, Operation& wait);
  void order_after_host(QueueState& queue, const Operation& operation);
  void order_after_writers(QueueState& queue, const Operation& operation);
  void analyse_accesses(QueueState& queue, const Operation& operation);
  void find_races(QueueState& queue, const Operation& operation, std::span<const Access> accesses);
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
  /// Those with unjudged operations, other than the host's.
  std::vector<std::shared_ptr<QueueState>> busy_;
  std::vector<KernelUse> kernel_uses_;
};

}  // namespace pitchwise::check
