#pragma once

#include <vector>

#include "runtime/backend.hpp"

namespace pitchwise::runtime {

/// Rows of pitched allocations start at multiples of this.
inline constexpr std::size_t pitch_alignment = 512;
/// The largest pitch that a vendor's 2D or 3D descriptor may have.
inline constexpr std::size_t max_pitch = (std::size_t{1} << 31) - 1;

/// A count of bytes, and the greatest that it has been.
struct Gauge {
  std::size_t now = 0;
  std::size_t high = 0;

  void add(std::size_t bytes) { high = std::max(high, now += bytes); }
};

/// A back end and a budget of memory. Devices are never destroyed.
class Device {
 public:
  Device(Backend& backend, std::string name, int ordinal, std::size_t memory_size);

  [[nodiscard]] Backend& backend() const { return backend_; }
  /// As "cpu:1" or "cuda:0".
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] int ordinal() const { return ordinal_; }
  [[nodiscard]] std::size_t memory_size() const { return memory_size_; }
  [[nodiscard]] std::size_t memory_free() const { return memory_size_ - used_; }

  /// Throws Error if there is no room. Device memory and arrays count against the budget until
  /// refund(), so what a caller sees does not depend on when queued work lets go of the block.
  Backing take(Kind kind, std::size_t size, bool needs_own_pages = false);
  /// As take(), for memory that the caller has already.
  void charge(Kind kind, std::size_t size);
  /// Throws Error unless the budget has so much room, after the pools have given back what they
  /// can.
  void make_room(std::size_t size);
  void refund(Kind kind, std::size_t size);

  /// Has each pool of an API give back what it keeps beyond its threshold. For after the host has
  /// waited.
  void trim_pools(Api api);

  std::shared_ptr<Pool> native_pool;
  /// The drop-ins'.
  std::shared_ptr<Pool> default_pool;
  /// Serves stream-ordered allocations that name no pool.
  std::shared_ptr<Pool> current_pool;
  /// The live allocations of graphs.
  Gauge graph_memory;

 private:
  Backend& backend_;
  std::string name_;
  int ordinal_;
  std::size_t memory_size_;
  std::size_t used_ = 0;
  /// A pool lists itself for as long as it lives.
  friend class Pool;
  std::vector<Pool*> pools_;
};

/// The back ends that have a device, the latest first. So one that runs on top of another comes
/// before it.
std::span<Backend* const> backends();

}  // namespace pitchwise::runtime
