// Memory that a device knows.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <pitchwise/export.hpp>
#include <pitchwise/view.hpp>
#include <string>

namespace pitchwise {

/// Later releases may add kinds.
enum class Memory {
  device,
  array,       ///< device memory of up to three axes that vendors' descriptors can name as an array
  managed,     ///< for both the host and the device
  pinned,      ///< host memory
  registered,  ///< the caller's own, from Device::pin()
};

struct BufferOptions {
  Memory memory = Memory::device;
  /// Whether each row, along the last axis, starts at a multiple of 512 bytes. Not for arrays.
  bool pitched = false;
  /// Stands for the buffer in messages.
  std::string label = {};
};

namespace detail {

struct Owner;

struct Allocated {
  void* data;
  Strides strides;
  std::shared_ptr<Owner> owner;
};

}  // namespace detail

/// A view that owns its memory. Copies of it share that, and the last frees it; queued work may
/// still be using it then. Slices are plain views, and own nothing. The memory is not initialised.
class PITCHWISE_API Buffer : public View {
 public:
  /// The first element. The host can use any buffer once it has waited, but for a GPU's device
  /// memory and arrays.
  template <class T>
  [[nodiscard]] T* as() const noexcept {
    return static_cast<T*>(const_cast<void*>(data()));
  }

  /// The CUarray or hipArray_t of a Memory::array, for Stream::copy(). Throws Error for others.
  template <class Handle>
    requires std::is_pointer_v<Handle>
  [[nodiscard]] Handle array() const {
    return static_cast<Handle>(array_handle());
  }

 private:
  friend class Device;
  friend class Module;
  friend class Stream;

  Buffer(const View& view, std::shared_ptr<detail::Owner> owner)
      : View(view), owner_(std::move(owner)) {}

  template <class T>
  static Buffer of(const Shape& shape, detail::Allocated made) {
    return {View(static_cast<T*>(made.data), shape, made.strides), std::move(made.owner)};
  }

  [[nodiscard]] void* array_handle() const;

  std::shared_ptr<detail::Owner> owner_;
};

/// Later releases may add members.
struct BufferInfo {
  Memory memory = Memory::device;
  std::string device;  ///< as Device::name()
  const void* start = nullptr;
  std::size_t size = 0;
  std::string label;
};

/// The live buffer that holds this byte, if any.
[[nodiscard]] PITCHWISE_API std::optional<BufferInfo> buffer_at(const void* pointer);

}  // namespace pitchwise
