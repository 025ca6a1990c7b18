// An NVIDIA GPU behind the runtime's Backend.
#pragma once

#include "backends/gpu/queue.hpp"
#include "runtime/batch.hpp"

namespace pitchwise::gpu {

/// These load the driver, and throw Error.
ContextHandle primary_context(std::size_t ordinal);
ContextHandle current_context();

/// Never destroyed.
class Backend final : public runtime::Backend {
 public:
  Backend(Card& card, Host host) : card_(card), host_(host) {}

  [[nodiscard]] const Card& card() const { return card_; }
  struct MemoryInfo {
    std::size_t free;
    std::size_t size;
  };
  [[nodiscard]] MemoryInfo memory() const;

  /// On a new stream, or on the caller's.
  std::shared_ptr<Queue> queue_on(std::optional<StreamHandle> stream);
  /// What reads sources ahead of their stream, the device's too. They lie in these allocations, or
  /// if there are none, each in a single one.
  [[nodiscard]] runtime::HostCopy reader(std::span<const runtime::Hold> holds) const;

  runtime::Block allocate(runtime::Kind kind, std::size_t size) override;
  [[nodiscard]] bool reserves(plan::Bounds /*range*/) const override { return false; }
  std::shared_ptr<runtime::Queue> make_queue() override { return queue_on(std::nullopt); }
  [[nodiscard]] bool on_gpu() const override { return true; }
  runtime::Block pin(plan::Bounds range) override;
  [[nodiscard]] std::shared_ptr<runtime::Allocation> foreign_at(Address address) const override;
  [[nodiscard]] std::shared_ptr<const runtime::Program> parse(std::string_view text,
                                                              bool vectorise) const override;
  [[nodiscard]] std::size_t max_module_bytes() const override { return base::max_bytes; }

 private:
  Card& card_;
  Host host_;
  Events events_;
};

}  // namespace pitchwise::gpu
