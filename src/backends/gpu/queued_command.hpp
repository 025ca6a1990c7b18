// One command on its way through a GPU's stream. queue.hpp has the order between them.
#pragma once

#include "backends/gpu/block_job.hpp"
#include "backends/gpu/blocking.hpp"
#include "backends/gpu/prepared_job.hpp"

namespace pitchwise::gpu {

/// Where some allocations lie, as a card sees them. Its context must be current.
MemoryMap memory_map_of(const Card& card, std::span<const runtime::AllocationRef> allocations);

class QueuedCommand {
 public:
  /// Under the runtime's lock, and in the card's context. Throws Error for what the card cannot do.
  QueuedCommand(runtime::Command&& command, Card& card);

  [[nodiscard]] const runtime::Command& command() const { return command_; }
  /// If so, run() needs the stream to be idle, and may block until the command is done.
  [[nodiscard]] bool needs_host() const { return needs_host_; }
  /// Whether the device waits for a word in it, maybe for ever.
  [[nodiscard]] bool stalls_device() const {
    return !needs_host_ && std::holds_alternative<runtime::WaitValue>(command_);
  }
  /// Whether it can become a part of a graph that the driver is capturing.
  [[nodiscard]] bool can_be_captured() const;
  /// The most that it and the event after it put into the driver's queues.
  [[nodiscard]] std::size_t driver_commands() const { return 1 + commands_; }
  /// Throws what the driver, or a host function, has thrown. It does nothing for Dependency and
  /// Timestamp.
  void run(const Target& target, const HostRoutines& host);
  void note_finished(StreamHandle stream) const;

 private:
  void prepare(runtime::BatchCopy& copies, Card& card);
  void locate(const runtime::AllocationRef& allocation, const Card& card);

  runtime::Command command_;
  bool needs_host_ = false;
  std::size_t commands_ = 1;
  /// Of a fill or a word.
  MemorySpace space_ = MemorySpace::pageable;
  /// Of copies, which are prepared unless they touch pageable memory or need a temporary.
  MemoryMap memory_map_;
  std::shared_ptr<PreparedJob> prepared_;
  std::unique_ptr<const BlockJob> blocks_;
};

}  // namespace pitchwise::gpu
