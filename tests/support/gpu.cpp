#include "support/gpu.hpp"

#include <atomic>
#include <cstdlib>
#include <utility>

#include "backends/gpu/driver.hpp"
#include "backends/gpu/embedded.hpp"

namespace pitchwise::testing {
namespace {

struct Watch {
  std::atomic<std::size_t> calls = 0;
  std::atomic<int> failure = 0;
};

// Never destroyed: the back end may still be freeing memory at exit.
std::map<std::string_view, Watch>& watches() {
  static auto* const all = new std::map<std::string_view, Watch>;
  return *all;
}

constinit thread_local bool in_driver = false;

// `Line` gives each function its own statics.
template <int Line, class... Parameters>
void watch(gpu::Function<Parameters...>& function) {
  static const gpu::Function<Parameters...> real = function;
  static Watch& seen = watches()[function.name];
  function.address = [](Parameters... arguments) {
    ++seen.calls;
    if (const int failure = seen.failure.exchange(0)) return failure;
    const bool outer = std::exchange(in_driver, true);
    const auto result = real.attempt(arguments...);
    in_driver = outer;
    return static_cast<int>(result);
  };
}

std::optional<std::string> load_and_watch() {
  try {
    gpu::kernels_ptx();
  } catch (const Error& error) {
    return error.what();
  }
  const char* chosen = std::getenv("PITCHWISE_TEST_LIBRARIES");
  const std::string folder = chosen != nullptr ? chosen : DROP_IN_FOLDER;
  if (folder.empty()) return "the drop-ins were not built";
  setenv("PITCHWISE_CUDA_DRIVER", (folder + "/libcuda.so.1").c_str(), 1);
#define SYMBOL(name, ...) watch<__LINE__>(gpu::driver().name);
#include "backends/gpu/symbols.def"
#undef SYMBOL
  return std::nullopt;
}

}  // namespace

std::optional<std::string> prepare_gpu() {
  static const std::optional<std::string> obstacle = load_and_watch();
  return obstacle;
}

DriverCalls::DriverCalls() {
  for (const auto& [name, seen] : watches()) before_[name] = seen.calls;
}

std::size_t DriverCalls::of(std::string_view prefix) const {
  std::size_t calls = 0;
  for (const auto& [name, before] : before_) {
    if (name.starts_with(prefix)) calls += watches().at(name).calls - before;
  }
  return calls;
}

void fail_next(std::string_view function, int code) { watches().at(function).failure = code; }

bool is_in_driver() { return in_driver; }

}  // namespace pitchwise::testing
