// The memory of one running block.
#pragma once

#include <memory>

#include "ptx/contract.hpp"

namespace pitchwise::ptx {

/// Pages between two ranges that fault, so that a stray offset harms nothing of the host's.
class Guarded {
 public:
  Guarded() = default;
  /// Throws Error if the system refuses.
  Guarded(std::size_t size, std::size_t guard_bytes);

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

  /// One that an earlier launch has used, if there is one.
  static Lease lease(std::size_t thread_bytes);

  /// Ends where the guard begins, give or take its alignment, so that an overrun faults.
  [[nodiscard]] std::byte* shared(std::size_t bytes) const;
  /// For stacks and saved registers.
  [[nodiscard]] std::byte* threads() const { return threads_.begin(); }
  [[nodiscard]] bool holds(const std::byte* address) const;

  Exchange exchange;

 private:
  Workspace();

  Guarded shared_;
  Guarded threads_;
};

}  // namespace pitchwise::ptx
