// An NVIDIA GPU behind the runtime's Backend.
#pragma once

#include "backends/gpu/queue.hpp"

namespace pitchwise::gpu {

/// These load the driver, and throw Error.
ContextHandle primary_context(std::size_t ordinal);
ContextHandle current_context();

/// Never destroyed.
class Backend final : public runtime::Backend {
 public:
  Backend(Card& card, HostRoutines host) : card_(card), host_(host) {}

  struct MemoryInfo {
    std::size_t free;
    std::size_t size;
  };
  [[nodiscard]] MemoryInfo memory() const;

  [[nodiscard]] Description describe() const override { return {card_.model, card_.is_drop_in}; }
  /// Over a drop-in, observers see its work there.
  [[nodiscard]] bool is_observable() const override { return false; }
  [[nodiscard]] std::optional<std::size_t> memory_free() const override { return memory().free; }

  runtime::Backing allocate(runtime::Kind kind, std::size_t size) override;
  [[nodiscard]] bool reserves(plan::Bounds /*range*/) const override { return false; }
  /// What its kernels cannot reach, the driver or the host copies.
  void check_reaches(const runtime::Allocation& /*allocation*/) const override {}
  [[nodiscard]] runtime::HostCopy reader(
      std::span<const runtime::AllocationRef> sources) const override;
  [[nodiscard]] bool takes_blocks(const runtime::BatchCopy& copies) const override;
  std::shared_ptr<runtime::Queue> make_queue() override;
  std::shared_ptr<runtime::Queue> adopt_queue(void* stream) override;
  runtime::Backing pin(plan::Bounds range) override;
  [[nodiscard]] std::shared_ptr<runtime::Allocation> foreign_at(Address address) const override;
  [[nodiscard]] std::shared_ptr<const runtime::Program> parse(std::string_view text,
                                                              bool vectorise) const override;
  [[nodiscard]] std::size_t max_module_bytes() const override { return base::max_bytes; }

 private:
  Card& card_;
  HostRoutines host_;
  Events events_;
};

}  // namespace pitchwise::gpu
