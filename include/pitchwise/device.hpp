// Devices: memory, and streams that work on it while the host goes on.
//
// Device, Stream, Event and Graph are shared handles, which any thread may use. Members throw Error
// and then have changed nothing.
#pragma once

#include <cstddef>
#include <optional>
#include <pitchwise/buffer.hpp>
#include <pitchwise/export.hpp>
#include <pitchwise/stream.hpp>
#include <string>
#include <string_view>

namespace pitchwise {

/// Later releases may add members.
struct DeviceInfo {
  std::string model;
  /// Whether the CPU does the work: on a software device, or on a "GPU" whose driver is Pitchwise's
  /// own drop-in. Its timings then say nothing of any GPU.
  bool software = true;
};

class PITCHWISE_API Device {
 public:
  /// "cpu" is the first software device, as is "cpu:0"; pitchwise::info() lists them all.
  /// "cuda:N" is an NVIDIA GPU in its primary context. Only this loads its driver.
  static Device open(std::string_view name);
  /// A GPU in the caller's CUcontext, or for null in the current one. The context must outlive all
  /// use of the result.
  static Device adopt_context(void* context);

  [[nodiscard]] std::string name() const;
  [[nodiscard]] DeviceInfo info() const;
  /// In bytes. Device memory and arrays count.
  [[nodiscard]] std::size_t memory_size() const;
  [[nodiscard]] std::size_t memory_free() const;

  template <class T>
  [[nodiscard]] Buffer allocate(const Shape& shape, const BufferOptions& options = {}) const {
    return Buffer::of<T>(shape, allocate_bytes(sizeof(T), shape, options));
  }
  /// Elements whose size is known only at run time.
  [[nodiscard]] Buffer allocate(std::size_t element_size, const Shape& shape,
                                const BufferOptions& options = {}) const;

  /// Registers the caller's memory, from a view's first byte to its last. Dropping the result waits
  /// for queued work; what is blocked and would still touch the memory fails.
  [[nodiscard]] Buffer pin(const View& memory, std::string label = {}) const;

  /// A new pool of this device's memory.
  [[nodiscard]] Pool pool(const PoolOptions& options = {}) const;

  /// Checks all of a module and allocates its variables. A kernel is compiled at its first launch.
  [[nodiscard]] Module load(std::string_view ptx, const ModuleOptions& options = {}) const;

  /// A new stream, unordered with all others.
  [[nodiscard]] Stream stream() const;
  [[nodiscard]] Stream stream(const StreamOptions& options) const;
  /// The caller's CUstream of this GPU's context, which must outlive the result and its work.
  [[nodiscard]] Stream adopt_stream(void* handle, const StreamOptions& options = {}) const;

  /// Waits for all of this device's streams, and throws what their work has thrown.
  void wait() const;

 private:
  friend class Graph;
  struct State;

  explicit Device(const State& state) : state_(&state) {}
  [[nodiscard]] detail::Allocated allocate_bytes(std::size_t element_size, const Shape& shape,
                                                 const BufferOptions& options) const;

  const State* state_;
};

/// Tells what would move each entry on a GPU and why, if the sources and destinations were of these
/// kinds; nothing stands for pageable memory. It needs no driver. For people; the text may change.
[[nodiscard]] PITCHWISE_API std::string explain_on_gpu(const Plan& plan, std::optional<Memory> from,
                                                       std::optional<Memory> to,
                                                       const StreamOptions& options = {});

}  // namespace pitchwise
