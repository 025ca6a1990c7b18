// The software device's benchmark. It prints the tables of docs/performance.md.
// Arguments choose among: memory streams look-ups large tiny.
#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <vector>

#include "driver.hpp"

int main(int argc, char** argv) try {
  using namespace bench;
  // Memory use and thread counts are measured first, before the other parts raise them.
  const std::pair<std::string_view, void (*)()> parts[] = {{"memory", measure_memory_over_time},
                                                           {"streams", measure_blocked_streams},
                                                           {"look-ups", time_look_ups},
                                                           {"large", time_large_copies},
                                                           {"tiny", time_tiny_copies}};
  const std::vector<std::string_view> chosen(argv + 1, argv + argc);
  for (const std::string_view name : chosen) {
    if (std::ranges::any_of(parts, [&](const auto& part) { return part.first == name; })) continue;
    fmt::print(stderr, "usage: {} [memory] [streams] [look-ups] [large] [tiny]\n", argv[0]);
    return 2;
  }
  void* context = nullptr;
  check(cuInit(0));
  check(cuDevicePrimaryCtxRetain(&context, 0));
  check(cuCtxSetCurrent(context));
  for (const auto& [name, run] : parts) {
    if (!chosen.empty() && std::ranges::find(chosen, name) == chosen.end()) continue;
    run();
    fmt::print("\n");
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
