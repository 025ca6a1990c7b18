#include "support/engines.hpp"

#include <hwy/targets.h>

#include "cpu/threads.hpp"

namespace pitchwise::testing {
namespace {

std::vector<cpu::Kernels> kernels_of_each_target() {
  std::vector<cpu::Kernels> found;
  // Taking away the best target each time also reaches the fallbacks. Those that the library was
  // not built for dispatch to one that it was.
  for (std::int64_t targets = hwy::SupportedTargets(); targets != 0; targets &= targets - 1) {
    hwy::SetSupportedTargetsForTest(targets);
    const cpu::Kernels kernels = cpu::best_kernels();
    if (found.empty() || std::string_view(found.back().target) != kernels.target) {
      found.push_back(kernels);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
  return found;
}

}  // namespace

const std::vector<EngineCase>& all_engines() {
  static const std::vector<EngineCase> engines = [] {
    cpu::Tuning far{.caches = {.l1 = 4096, .l2 = 256, .l3 = std::size_t{1} << 40}};
    cpu::Tuning streaming{.caches = {.l1 = 4096, .l2 = 256, .l3 = 512}};
    far.few_rows = streaming.few_rows = 4;
    std::vector<EngineCase> result;
    for (const cpu::Kernels& kernels : kernels_of_each_target()) {
      const std::string name = kernels.target;
      result.push_back({name, {kernels, cpu::Tuning{cpu::detect_caches()}}, 2});
      result.push_back({name + "_far", {kernels, far}, 1});
      result.push_back({name + "_streaming", {kernels, streaming}, 1});
      result.push_back({name + "_threads", {kernels, streaming}, 3});
    }
    return result;
  }();
  return engines;
}

UsingEngine::UsingEngine(const cpu::Engine& engine, std::size_t threads) : engine_(engine) {
  cpu::override_engine(&engine_);
  cpu::set_thread_count(threads);
}

UsingEngine::~UsingEngine() {
  cpu::override_engine(nullptr);
  cpu::set_thread_count(0);
}

std::uint64_t OnEveryEngine::seed() {
  auto seed = static_cast<std::uint64_t>(::testing::GTEST_FLAG(random_seed));
  for (const char letter : GetParam().name)
    seed = (seed * 131) + static_cast<unsigned char>(letter);
  return seed;
}

}  // namespace pitchwise::testing
