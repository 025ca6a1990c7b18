// The observer that finds races, bad copies and hangs.
#pragma once

#include <mutex>
#include <set>

#include "base/check_scope.hpp"
#include "observers/check/host_accesses.hpp"
#include "observers/check/operation_pool.hpp"
#include "observers/check/shadow_memory.hpp"
#include "observers/check/stream_race_detector.hpp"
#include "runtime/observer.hpp"

namespace pitchwise::check {

/// Its mutex is taken after the runtime's lock. Of all commands, only a value write runs under it.
class Checker final : public runtime::Observer, private GuardedPages::Listener {
 public:
  /// Under the runtime's lock. Memory that exists already counts as written, and work that is
  /// already queued is not checked. With a folder, findings also go to a journal there.
  Checker(const std::string& folder, base::CheckScope scope);

  [[nodiscard]] std::vector<Finding> findings();
  /// For the end of the process: analyses the remaining operations, and reports leaks.
  void finish();
  /// As FindingLog's. For after finish().
  [[nodiscard]] bool has_unheard_error() const { return log_.has_unheard_error(); }

  [[nodiscard]] bool is_checker() const override { return true; }
  void entered(runtime::ApiCall& call) override;
  void left(const runtime::ApiCall& call) override;
  void refused(const runtime::ApiCall& call, const Error& error) override;
  void misused(const runtime::ApiCall& call, const std::string& reason) override;
  void batch_overlaps(const plan::RegionList& entries) override;
  void allocated(const runtime::Allocation& allocation, const runtime::SyncPoint& from) override;
  void shared(const runtime::Allocation& allocation) override;
  void freeing(const runtime::Allocation& allocation) override;
  void freed(const runtime::Allocation& allocation,
             const std::optional<runtime::SyncPoint>& from) override;
  void released(const runtime::Allocation& allocation) override;
  void submitted(runtime::Queue& queue, SequenceNumber seqno, const runtime::Command& command,
                 const runtime::Submission& submission) override;
  void finished(std::span<const runtime::SyncPoint> points) override;
  [[nodiscard]] bool has_settled(const runtime::SyncPoint& point) override;
  void run(runtime::Queue& queue, SequenceNumber seqno, const runtime::Command& command,
           Execute execute) override;
  void stalled(runtime::Queue& queue, double seconds) override;

 private:
  using Lock = std::unique_lock<std::mutex>;

  /// For the hooks of each command. The mutex is held so briefly that sleeping on it does not pay.
  [[nodiscard]] Lock lock_soon();
  /// Null if nothing was submitted to the queue since this checker was attached.
  [[nodiscard]] QueueState* find_state(const runtime::Queue& queue) const;
  QueueState& state_for(runtime::Queue& queue, SequenceNumber earlier);
  [[nodiscard]] Epoch epoch_of(const runtime::SyncPoint& point) const;

  void describe(const runtime::Command& command, bool with_sources, Operation& operation);
  void describe_word(const runtime::Word& word, AccessType type, Operation& operation);
  void read_sources(const runtime::EarlyReads& sources, Caller caller);

  void run_copy(QueueState& queue, std::shared_ptr<Operation> copy, const runtime::Command& command,
                Execute execute, Lock& lock);
  void run_write(QueueState& queue, Operation& operation, const runtime::WriteValue& write,
                 Execute execute);
  void run_launch(QueueState& queue, Operation& operation, Execute execute, Lock& lock);
  void run_host_function(QueueState& queue, const Operation& operation, Execute execute,
                         Lock& lock);
  void check_sources_written(const QueueState& queue, const Operation& copy);
  [[nodiscard]] std::vector<Blocker> blockers_of(QueueState& queue) const;
  void check_queue_depth(QueueState& queue);

  void host_accessed(Address address, bool is_write) override;
  void update_guards() { host_accesses_.update(detector_.are_host_edges_applied()); }

  base::CheckScope scope_;
  std::mutex mutex_;
  std::atomic<bool> begun_ = false;
  FindingLog log_;
  AccessorTable accessors_;
  OperationPool operation_pool_;
  ShadowMemory shadow_memory_{*this};
  Reports reports_{log_, accessors_};
  Time now_ = 0;
  HostChecksums checksums_{reports_, accessors_, now_};
  HostAccesses host_accesses_{log_, accessors_};
  std::set<CallSite> racing_host_sites_;
  StreamMemoryOps memory_ops_{reports_};
  StreamRaceDetector detector_{reports_, accessors_, checksums_, memory_ops_, now_};
  /// The submission times of unfinished kernels.
  std::set<Time> launches_;
  std::uint64_t operations_ = 0;
  /// False once a call was unsupported or a kernel faulted. Writes may then be missing, so reads of
  /// unwritten memory are no longer reported.
  bool knows_all_writes_ = true;
};

}  // namespace pitchwise::check
