// A drop-in, loaded by path as a client would. PITCHWISE_TEST_LIBRARIES names another folder, so
// that the same tests can question a real driver.
#pragma once

#include <gmock/gmock.h>

#include <atomic>
#include <chrono>
#include <pitchwise/vendor.hpp>
#include <string>
#include <vector>

#include "abi/common/types.hpp"
#include "support/random.hpp"

namespace pitchwise::testing {

using Handle = void*;
using Bytes = std::vector<unsigned char>;
using Pointer = unsigned char*;

/// The vendors' codes.
enum Code : int {
  success = 0,
  invalid_value = 1,
  out_of_memory = 2,
  not_initialized = 3,
  invalid_configuration = 9,
  invalid_pitch = 12,
  invalid_direction = 21,
  invalid_function = 98,
  invalid_device = 101,
  invalid_context = 201,
  no_binary = 209,
  invalid_ptx = 218,
  newer_ptx = 222,
  file_not_found = 301,
  invalid_handle = 400,
  illegal_state = 401,
  not_found = 500,
  not_ready = 600,
  illegal_address = 700,
  context_destroyed = 709,
  launch_failed = 719,
  too_large_to_cooperate = 720,
  not_permitted = 800,
  not_supported = 801,
};

inline constexpr std::size_t device_memory = std::size_t{256} << 20;
inline constexpr unsigned blocking = 0;
inline constexpr unsigned non_blocking = 1;
inline constexpr unsigned at_least = 0;
inline constexpr unsigned equal = 1;

inline Handle handle(std::uintptr_t number) { return reinterpret_cast<Handle>(number); }
inline Handle junk() { return handle(0xdead'beef'0040); }

#define EXPECT_OK(call) EXPECT_EQ(call, success)
#define ASSERT_OK(call) ASSERT_EQ(call, success)

class Library {
 public:
  /// 0 for CUDA, else the major version of ROCm.
  explicit Library(int rocm);

  /// Null if it is not exported.
  [[nodiscard]] void* address_of(const std::string& name) const;

  /// Integers go as 64 bits, which suits parameters of any width.
  template <class Result = int, class... Arguments>
  static Result call_at(void* function, Arguments... arguments) {
    return reinterpret_cast<Result (*)(decltype(widened(arguments))...)>(function)(
        widened(arguments)...);
  }

  template <class... Arguments>
  int operator()(const std::string& name, Arguments... arguments) const {
    void* function = address_of(name);
    if (function == nullptr) throw std::runtime_error(name + " is not exported");
    return call_at(function, arguments...);
  }

 private:
  template <class T>
  static auto widened(T value) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      return static_cast<std::uint64_t>(value);
    } else {
      return value;
    }
  }

  void* library_;
};

/// Two devices, the first current; everything is reset afterwards.
class Driver : public ::testing::TestWithParam<int> {
 public:
  static std::string name_of(const ::testing::TestParamInfo<int>& test);

  [[nodiscard]] static bool is_cuda() { return GetParam() == 0; }
  [[nodiscard]] static int rocm() { return GetParam(); }

  /// A call whose name is the same after "cu" and "hip", give or take CUDA's newest suffix.
  template <class... Arguments>
  int api(const std::string& name, Arguments... arguments) const {
    return call(full_name(name), arguments...);
  }
  /// One that the vendors name differently.
  template <class... Arguments>
  int either(const char* cuda, const char* hip, Arguments... arguments) const {
    return api(is_cuda() ? cuda : hip, arguments...);
  }

  /// These end the test as skipped if a real driver has no such device.
  void need_device(int device) const;
  void use_device(int device) const;
  Pointer device_bytes(std::size_t size) const;
  Pointer pinned_bytes(std::size_t size) const;
  Pointer managed_bytes(std::size_t size) const;
  Pointer device_copy_of(const Bytes& bytes) const;
  Bytes read(const void* from, std::size_t size) const;
  Handle new_stream(unsigned flags = non_blocking) const;
  Handle new_event(unsigned flags = 0) const;
  Handle new_array(const abi::Array3dDescriptor& descriptor) const;
  Handle new_graph() const;
  Handle instantiate(Handle graph) const;

  /// Between any two kinds of memory.
  int copy(void* to, const void* from, std::size_t size) const;
  int copy_on(Handle stream, void* to, const void* from, std::size_t size) const;
  int set_on(Handle stream, void* to, unsigned char value, std::size_t size) const;
  int wait_for_32(Handle stream, const void* word, std::uint32_t value, unsigned flags) const;
  int free(void* pointer) const { return either("MemFree", "Free", pointer); }
  int synchronize() const { return either("CtxSynchronize", "DeviceSynchronize"); }
  int begin_capture(Handle stream, int mode = 0) const {
    return api("StreamBeginCapture", stream, mode);
  }

  Library call{GetParam()};
  Random random{static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed))};

 protected:
  void SetUp() override;
  void TearDown() override;

 private:
  [[nodiscard]] std::string full_name(const std::string& name) const;
};

/// Holds up a stream until open(), with a wait for a value that the host stores.
class Gate {
 public:
  Gate(const Driver& driver, Handle stream);
  ~Gate() { open(); }
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;

  void open() const { std::atomic_ref(*word_).store(1); }

 private:
  std::uint32_t* word_;
};

Bytes random_bytes(Random& random, std::size_t size);

/// Whether what has been loaded is ours, and not a real driver.
bool is_drop_in();

/// How long to wait for what should happen at once: a minute, or PITCHWISE_TEST_PATIENCE seconds.
std::chrono::seconds patience();

/// Whether the condition comes true, with no call of the driver, within that time.
bool eventually(const std::function<bool()>& condition);

#define ON_DRIVERS(Suite, ...) \
  INSTANTIATE_TEST_SUITE_P(, Suite, ::testing::Values(__VA_ARGS__), Driver::name_of)

}  // namespace pitchwise::testing
