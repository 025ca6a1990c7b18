#pragma once

#include <gtest/gtest.h>

#include <pitchwise/pitchwise.hpp>

#include "cpu/engine.hpp"
#include "support/arena.hpp"

namespace pitchwise::testing {

/// The kinds of memory in which a GPU finds the two arenas; nothing stands for pageable memory.
struct GpuCase {
  std::optional<Memory> source;
  std::optional<Memory> destination;
  StreamOptions options = {};
};

struct EngineCase {
  std::string name;
  cpu::Config engine;
  std::size_t threads;
  std::optional<GpuCase> gpu = {};
};

inline void PrintTo(const EngineCase& engine, std::ostream* out) { *out << engine.name; }

/// Each SIMD target of this machine: with its real thresholds, and with caches so small that tiny
/// copies take the paths of large ones, on one thread and on three. Then the GPU, as "cuda_...".
const std::vector<EngineCase>& all_engines();

/// Makes the library use an engine for as long as this lives.
class UsingEngine {
 public:
  UsingEngine(const cpu::Config& engine, std::size_t threads);
  UsingEngine(const UsingEngine&) = delete;
  UsingEngine& operator=(const UsingEngine&) = delete;
  ~UsingEngine();

 private:
  cpu::Config engine_;
};

/// Runs a test once for each engine, each time with another fixed seed.
class OnEveryEngine : public ::testing::TestWithParam<EngineCase> {
 protected:
  void SetUp() override;

  [[nodiscard]] static bool on_gpu() { return GetParam().gpu.has_value(); }
  /// Runs what is queued on `stream`, directly or through a graph. On a GPU it must take no more
  /// than one launch, and one more for each temporary.
  void run(const std::function<void()>& queue_work);

  // These hide the library's functions, so that on a GPU a test's calls go to its stream.
  template <class... Arguments>
  void copy(const Arguments&... arguments) {
    on_gpu() ? run([&] { stream.copy(arguments...); }) : pitchwise::copy(arguments...);
  }
  template <class T>
  void copy_batch(const T* descriptors, std::size_t count) {
    on_gpu() ? run([&] { stream.copy_batch(descriptors, count); })
             : pitchwise::copy_batch(descriptors, count);
  }
  void copy_batch(void* const* dsts, const vendor::cuda::CUdeviceptr* srcs,
                  const std::size_t* sizes, std::size_t count);
  void fill(const View& to, const void* value, std::size_t size) {
    on_gpu() ? run([&] { stream.fill(to, value, size); }) : pitchwise::fill(to, value, size);
  }

  [[nodiscard]] ::testing::AssertionResult as_expected() const {
    const ::testing::AssertionResult result = destination.as_expected();
    return result ? source.as_expected() : result;
  }

  UsingEngine engine{GetParam().engine, GetParam().threads};
  Random random{seed()};
  Arena source;
  Arena destination;
  Stream stream = Device::open("cpu").stream();

 private:
  /// --gtest_random_seed=N gives other cases.
  static std::uint64_t seed();

  std::vector<Buffer> gpu_memory_;
};

#define RUN_ON_EVERY_ENGINE(Suite)                                      \
  INSTANTIATE_TEST_SUITE_P(, Suite, ::testing::ValuesIn(all_engines()), \
                           ::testing::PrintToStringParamName())

}  // namespace pitchwise::testing
