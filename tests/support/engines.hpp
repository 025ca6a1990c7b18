#pragma once

#include <gtest/gtest.h>

#include "cpu/engine.hpp"
#include "support/arena.hpp"

namespace pitchwise::testing {

struct EngineCase {
  std::string name;
  cpu::Engine engine;
  std::size_t threads;
};

inline void PrintTo(const EngineCase& engine, std::ostream* out) { *out << engine.name; }

/// Each SIMD target of this machine: with its real thresholds, and with caches so small that tiny
/// copies take the paths of large ones, on one thread and on three.
const std::vector<EngineCase>& all_engines();

/// Makes the library use an engine for as long as this lives.
class UsingEngine {
 public:
  UsingEngine(const cpu::Engine& engine, std::size_t threads);
  UsingEngine(const UsingEngine&) = delete;
  UsingEngine& operator=(const UsingEngine&) = delete;
  ~UsingEngine();

 private:
  cpu::Engine engine_;
};

/// Runs a test once for each engine, each time with another fixed seed.
class OnEveryEngine : public ::testing::TestWithParam<EngineCase> {
 protected:
  [[nodiscard]] ::testing::AssertionResult as_expected() const {
    const ::testing::AssertionResult result = destination.as_expected();
    return result ? source.as_expected() : result;
  }

  UsingEngine engine{GetParam().engine, GetParam().threads};
  Random random{seed()};
  Arena source;
  Arena destination;

 private:
  /// --gtest_random_seed=N gives other cases.
  static std::uint64_t seed();
};

#define RUN_ON_EVERY_ENGINE(Suite)                                      \
  INSTANTIATE_TEST_SUITE_P(, Suite, ::testing::ValuesIn(all_engines()), \
                           ::testing::PrintToStringParamName())

}  // namespace pitchwise::testing
