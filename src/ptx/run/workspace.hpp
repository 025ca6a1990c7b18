// The memory of one running block.
#pragma once

#include <memory>

#include "ptx/kernel_abi.hpp"

namespace pitchwise::ptx {

/// Memory between two inaccessible guard ranges, so that a stray offset faults and harms no host
/// data.
class GuardedMemory {
 public:
  GuardedMemory() = default;
  /// Throws Error if the system refuses.
  GuardedMemory(std::size_t size, std::size_t guard_bytes);

  [[nodiscard]] std::byte* begin() const { return begin_; }
  [[nodiscard]] std::byte* end() const { return begin_ + size_; }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  std::shared_ptr<void> mapping_;
  std::byte* begin_ = nullptr;
  std::size_t size_ = 0;
};

class Workspace {
 public:
  struct GiveBack {
    void operator()(Workspace* workspace) const;
  };
  using Lease = std::unique_ptr<Workspace, GiveBack>;

  /// Reuses an earlier launch's workspace if one is idle.
  static Lease lease(std::size_t thread_bytes);

  /// Shared memory that ends at the guard range, give or take its alignment, so that an overrun
  /// faults.
  [[nodiscard]] std::byte* shared(std::size_t bytes) const;
  /// For stacks and saved registers.
  [[nodiscard]] std::byte* threads() const { return threads_.begin(); }
  [[nodiscard]] bool holds(const std::byte* address) const;

  Exchange exchange;

 private:
  Workspace();

  GuardedMemory shared_;
  GuardedMemory threads_;
};

}  // namespace pitchwise::ptx
