// One command on its way through a GPU's stream. queue.hpp has the order between them.
#pragma once

#include "backends/gpu/blocking.hpp"
#include "backends/gpu/prepared.hpp"

namespace pitchwise::gpu {

/// The places of some allocations, as a card sees them. Its context must be current.
Places places_of(const Card& card, std::span<const runtime::Hold> holds);

class Step {
 public:
  /// Under the runtime's lock, and in the card's context. Throws Error for what the card cannot do.
  Step(runtime::Command&& command, Card& card);

  [[nodiscard]] const runtime::Command& command() const { return command_; }
  /// If so, run() needs the stream to be idle, and may block until the step is done.
  [[nodiscard]] bool needs_host() const { return needs_host_; }
  /// Throws what the driver, or a host function, has thrown. It does nothing for After and Stamp.
  void run(const Target& target, const Host& host);
  void note_finished(StreamHandle stream) const;

 private:
  void prepare(runtime::Copies& copies, Card& card);
  void locate(const runtime::Hold& hold, const Card& card);

  runtime::Command command_;
  bool needs_host_ = false;
  /// Of a fill or a word.
  Place place_ = Place::pageable;
  /// Of copies, which are prepared unless they touch pageable memory or need a temporary.
  Places places_;
  std::shared_ptr<Prepared> prepared_;
};

}  // namespace pitchwise::gpu
