// The workers that help callers with their tasks.
#pragma once

#include <array>
#include <atomic>

#include "cpu/threads.hpp"
#include "cpu/topology.hpp"

namespace pitchwise::cpu {

/// Numbers workers node by node, one for each CPU.
class Placement {
 public:
  explicit Placement(std::vector<NumaNode> nodes);

  [[nodiscard]] bool has_several_nodes() const { return nodes_.size() > 1; }
  /// These two need several nodes. Workers past the number of CPUs start again at the first node.
  [[nodiscard]] const NumaNode& node_of_worker(std::size_t worker) const;
  /// A job's helper of this rank, from 0. Those on the `home` node come first, and one CPU of the
  /// caller's node is left to the caller.
  [[nodiscard]] std::size_t worker_for(std::size_t rank, std::size_t home,
                                       std::size_t callers_node) const;

 private:
  std::vector<NumaNode> nodes_;
  std::size_t cpus_ = 0;
};

/// A job has *seats*, of which the caller takes the first. Whoever takes a seat invites workers to
/// a few more, so that they wake as a tree. Each seat starts on its own run of tasks, so that a
/// repeated copy finds its lines in the same core's cache, and then steals from the others. Nobody
/// waits for a worker that has not begun.
///
/// Jobs that together want more than thread_count() get even shares, and a worker past its job's
/// share leaves after its task. So a job with long tasks holds up no other, at the price of more
/// threads than CPUs for a while.
///
/// A pool takes no lock, and must never be destroyed, since its workers do not end.
class Pool {
 public:
  explicit Pool(std::vector<NumaNode> nodes) : placement_(std::move(nodes)) {}

  /// As run_tasks_near().
  void run(const void* memory, std::size_t tasks, std::size_t threads,
           base::FunctionRef<std::size_t> task);

 private:
  struct Job;
  struct Invitation;

  struct alignas(64) Worker {
    /// Null if idle; the pool itself if at work; otherwise an Invitation.
    std::atomic<void*> state;
    std::atomic<unsigned> calls;
    std::atomic<bool> has_thread;
  };

  [[nodiscard]] std::size_t share_of(const Job& job) const;
  void take_seat(Job& job, std::size_t seat);
  void work(Job& job, std::size_t seat) const;
  void invite(Invitation& invitation);
  bool start(std::size_t number) noexcept;
  [[noreturn]] void serve(Worker& worker);

  /// The jobs that run, and the threads that they have asked for.
  alignas(64) std::atomic<std::size_t> jobs_;
  std::atomic<std::size_t> demand_;
  Placement placement_;
  std::array<Worker, max_threads> workers_;
};

}  // namespace pitchwise::cpu
