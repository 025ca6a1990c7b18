// Kernels beside PoCL. It prints the tables of docs/performance.md.
#include <fmt/format.h>

#include "tables.hpp"

int main(int argc, char** argv) try {
  using namespace bench;
  if (argc == 3 && argv[1] == first_launch_flag) {
    print_first_launch(argv[2]);
    return 0;
  }
  const std::string_view filter = argc > 1 ? argv[1] : "";
  if (argc > 2 || filter.starts_with('-')) {
    fmt::print(stderr, "usage: {} [part of a row's name]\n", argv[0]);
    return 2;
  }
  time_kernels(filter);
  time_warps(filter);
  time_launches(filter);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
