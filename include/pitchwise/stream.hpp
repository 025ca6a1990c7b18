// Work that runs in order, concurrently with the host and with other streams.
#pragma once

#include <array>
#include <chrono>
#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <pitchwise/batch.hpp>
#include <pitchwise/blocks.hpp>
#include <pitchwise/buffer.hpp>
#include <pitchwise/export.hpp>
#include <pitchwise/module.hpp>
#include <pitchwise/pool.hpp>
#include <type_traits>

namespace pitchwise {

class Graph;

/// When a copy may read its source.
enum class SourceAccess {
  in_order,     ///< after the stream's earlier work
  during_call,  ///< before the call returns, whatever is queued: the source is free at once
  any_time,     ///< from the call until the copy has finished
};

/// What a stream waits for. `word` is the memory ANDed with the mask.
enum class Until {
  reached,      ///< word - value is not negative as a signed number, so counters may wrap
  at_least,     ///< word >= value
  equal,        ///< word == value
  common_bit,   ///< some bit is set in both
  common_zero,  ///< some bit of the mask is clear in both
};

enum class Update { assign, add, bit_and, bit_or };

/// What moves the bytes on a GPU. A copy that only one of the two can make goes to that one.
enum class GpuEngine {
  automatic,  ///< as PITCHWISE_GPU_ENGINE says, or else chosen for each entry
  kernel,     ///< Pitchwise's
  driver,     ///< the driver's own copy calls
};

/// These mean nothing to a software device.
struct StreamOptions {
  GpuEngine engine = GpuEngine::automatic;
  /// The most multiprocessors that a copy or fill occupies. 0 leaves it to PITCHWISE_GPU_SMS, or
  /// else to Pitchwise.
  unsigned max_sms = 0;
};

namespace detail {

template <class T>
concept Word = std::unsigned_integral<T> && (sizeof(T) == 4 || sizeof(T) == 8);

}  // namespace detail

/// A place in a stream. One that was never recorded counts as reached.
class PITCHWISE_API Event {
 public:
  Event();
  // There are no moves, which would leave a handle to nothing.
  Event(const Event&) = default;
  Event& operator=(const Event&) = default;
  ~Event() = default;

  [[nodiscard]] bool reached() const;
  void wait() const;
  /// Waits for both events.
  [[nodiscard]] std::chrono::nanoseconds since(const Event& start) const;

 private:
  friend class Stream;
  struct State;

  std::shared_ptr<State> state_;
};

/// Calls check their arguments, queue the work and return. Operands may be buffers of any device,
/// which must hold them whole, or other memory, which must outlive the work. Only a GPU's streams
/// reach a GPU's device memory. Dropping a stream lets its work finish.
class PITCHWISE_API Stream {
 public:
  Stream(const Stream&) = default;
  Stream& operator=(const Stream&) = default;
  ~Stream() = default;

  /// As pitchwise::copy(), copy_batch() and fill(). Descriptors may name device memory and arrays.
  void copy(const Copy& ends, SourceAccess access = SourceAccess::in_order) const;
  void copy(const Batch& batch, SourceAccess access = SourceAccess::in_order) const;
  void copy(const Plan& plan, SourceAccess access = SourceAccess::in_order) const;
  void copy(const Plan& plan, Bases bases, SourceAccess access = SourceAccess::in_order) const;
  template <Descriptor T>
  void copy(const T& descriptor) const {
    copy_batch(&descriptor, 1);
  }
  template <Descriptor T>
  void copy_batch(const T* descriptors, std::size_t count) const {
    copy_descriptors(detail::layout_of<T>(), descriptors, count);
  }
  /// As pitchwise::copy_blocks(). Indices on the host are read during the call. A GPU also takes
  /// indices in device or managed memory, and reads them in the stream's order. One of those that
  /// is out of range is a kernel fault, and nothing checks that a block is written only once, and
  /// not also read.
  void copy_blocks(const Blocks& from, const Blocks& to, const BlockOptions& options = {}) const;
  void fill(const View& to, const void* value, std::size_t size) const;
  template <class T>
    requires(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>)
  void fill(const View& to, const T& value) const {
    detail::check_number(to, detail::number_of<T>());
    fill(to, &value, sizeof(T));
  }

  /// Runs a kernel of this device over a grid. Each argument is copied now, and must have the size
  /// of its parameter. A buffer that is dropped later keeps its memory until the kernel has run,
  /// which a graph does not see to. A fault is thrown by the next wait for this stream.
  template <class... Args>
    requires((std::is_trivially_copyable_v<Args> && !std::is_base_of_v<View, Args>) && ...)
  void launch(const Kernel& kernel, const LaunchOptions& options, Args... arguments) const {
    const std::array<detail::Argument, sizeof...(Args)> list{
        {{static_cast<const void*>(&arguments), sizeof(Args)}...}};
    launch_kernel(kernel, options, list.data(), list.size());
  }

  /// Runs a function on another thread. It may queue work, but not wait for any. What it throws is
  /// thrown by the next wait for this stream; later work runs all the same.
  void call(std::function<void()> function) const;

  /// Holds up later work until an aligned word meets a condition. Any store releases it, be it by
  /// a stream, the host or another process.
  template <detail::Word T>
  void wait_until(const volatile T* word, Until until, std::type_identity_t<T> value,
                  std::type_identity_t<T> mask = ~T{0}) const {
    wait_for_word(word, sizeof(T), until, value, mask);
  }
  /// Changes an aligned word atomically. Whoever sees that also sees the stream's earlier writes.
  template <detail::Word T>
  void write(volatile T* word, std::type_identity_t<T> value,
             Update update = Update::assign) const {
    write_word(word, sizeof(T), value, update);
  }
  /// Makes the stream's earlier writes visible to all before its later work starts.
  void fence() const;

  /// Device memory from a pool, by default the device's, for this stream's later work.
  template <class T>
  [[nodiscard]] Buffer allocate(const Shape& shape, const BufferOptions& options = {}) const {
    return Buffer::of<T>(shape, allocate_bytes(sizeof(T), shape, options));
  }
  template <class T>
  [[nodiscard]] Buffer allocate(const Pool& pool, const Shape& shape,
                                const BufferOptions& options = {}) const {
    return Buffer::of<T>(shape, allocate_bytes(pool, sizeof(T), shape, options));
  }
  /// Frees a buffer of device memory after this stream's earlier work, for the pool to reuse.
  void free(const Buffer& buffer) const;

  /// Sets an event to the end of the work queued so far. mark() does so for a new one.
  void record(const Event& event) const;
  [[nodiscard]] Event mark() const;
  /// Later work waits for the place at which the event is now.
  void after(const Event& event) const;

  /// Calls `queue_work`, and stores what it queues on this stream in place of running it. Another
  /// stream joins by waiting for an event of this one, and this one must wait for it in turn.
  [[nodiscard]] Graph capture(const std::function<void()>& queue_work) const;
  /// Launches of one graph run one after another, on whichever streams.
  void launch(const Graph& graph) const;

  /// Whether all work has finished; wait() returns when it has. Both throw what it has thrown.
  [[nodiscard]] bool idle() const;
  void wait() const;

  /// The CUstream, for the caller's own work; wait() covers that only up to this stream's last
  /// call, such as mark(). From now on, as on an adopted stream, a call in which the host takes
  /// part returns only when that is over: see docs/gpu.md. Throws Error on a software device.
  [[nodiscard]] void* native_handle() const;

 private:
  friend class Device;
  friend class Graph;
  struct State;

  explicit Stream(std::shared_ptr<State> state) : state_(std::move(state)) {}

  void copy_plan(const Plan& plan, const Bases* bases, SourceAccess access) const;
  void copy_descriptors(detail::Layout layout, const void* descriptors, std::size_t count) const;
  void launch_kernel(const Kernel& kernel, const LaunchOptions& options,
                     const detail::Argument* arguments, std::size_t count) const;
  void wait_for_word(const volatile void* word, std::size_t size, Until until, std::uint64_t value,
                     std::uint64_t mask) const;
  void write_word(volatile void* word, std::size_t size, std::uint64_t value, Update update) const;
  [[nodiscard]] detail::Allocated allocate_bytes(std::size_t element_size, const Shape& shape,
                                                 const BufferOptions& options) const;
  [[nodiscard]] detail::Allocated allocate_bytes(const Pool& pool, std::size_t element_size,
                                                 const Shape& shape,
                                                 const BufferOptions& options) const;

  std::shared_ptr<State> state_;
};

}  // namespace pitchwise
