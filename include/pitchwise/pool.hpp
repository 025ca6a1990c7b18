// Device memory that streams allocate and free in their order.
#pragma once

#include <cstddef>
#include <memory>
#include <pitchwise/export.hpp>

namespace pitchwise {

struct PoolOptions {
  /// When the host has waited, freed memory goes back to the device until so many bytes are left.
  std::size_t release_threshold = 0;
  /// The most bytes that the pool reserves; 0 for no limit but the device's.
  std::size_t max_size = 0;
};

/// A shared handle, from Device::pool(), for Stream::allocate(). Its buffers may outlive it.
class PITCHWISE_API Pool {
 public:
  Pool(const Pool&) = default;
  Pool& operator=(const Pool&) = default;
  ~Pool() = default;

  /// The bytes of its live buffers.
  [[nodiscard]] std::size_t used() const;
  /// Those, and the bytes that it keeps for reuse.
  [[nodiscard]] std::size_t reserved() const;
  /// Gives back memory whose free has been reached, until at most `bytes` are reserved.
  void trim(std::size_t bytes = 0) const;

 private:
  friend class Device;
  friend class Stream;
  struct State;

  explicit Pool(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

}  // namespace pitchwise
