// Kernels, from PTX text. docs/kernels.md lists the instructions.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <pitchwise/buffer.hpp>
#include <pitchwise/export.hpp>
#include <string>
#include <string_view>

namespace pitchwise {

/// Laid out as the vendors' type of this name, which converts to it.
struct dim3 {
  std::uint32_t x;
  std::uint32_t y;
  std::uint32_t z;

  constexpr dim3(std::uint32_t along_x = 1, std::uint32_t along_y = 1,
                 std::uint32_t along_z = 1) noexcept
      : x(along_x), y(along_y), z(along_z) {}

  template <class T>
    requires(std::same_as<decltype(T::x), std::uint32_t> &&
             std::same_as<decltype(T::y), std::uint32_t> &&
             std::same_as<decltype(T::z), std::uint32_t>)
  constexpr dim3(const T& other) noexcept : x(other.x), y(other.y), z(other.z) {}
};

struct LaunchOptions {
  dim3 grid = {};
  dim3 block = {};
  /// Dynamic shared memory for each block.
  std::size_t shared_bytes = 0;
};

struct ModuleOptions {
  /// Whether kernels whose threads keep in step run as vectorised loops. If not, all run as
  /// resumable threads, which is slower and gives the same results.
  bool vectorise = true;
};

namespace detail {

struct Argument {
  const void* value;
  std::size_t size;
};

}  // namespace detail

/// An entry point, for Stream::launch(). It keeps its module loaded.
class PITCHWISE_API Kernel {
 public:
  Kernel(const Kernel&) = default;
  Kernel& operator=(const Kernel&) = default;
  ~Kernel() = default;

  [[nodiscard]] std::string name() const;

 private:
  friend class Module;
  friend class Stream;
  friend PITCHWISE_API std::string explain(const Kernel& kernel);
  struct State;

  explicit Kernel(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

/// A shared handle, from Device::load(). Queued launches keep the module loaded.
class PITCHWISE_API Module {
 public:
  Module(const Module&) = default;
  Module& operator=(const Module&) = default;
  ~Module() = default;

  /// By the names in the PTX. Both throw Error if there is no such thing.
  [[nodiscard]] Kernel kernel(std::string_view name) const;
  /// The bytes of a variable in global or constant memory. The result keeps them allocated.
  [[nodiscard]] Buffer global(std::string_view name) const;

 private:
  friend class Device;
  struct State;

  explicit Module(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

/// How a kernel runs, and why. For people; the wording may change.
[[nodiscard]] PITCHWISE_API std::string explain(const Kernel& kernel);

}  // namespace pitchwise
