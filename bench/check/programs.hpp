// Correct CUDA programs, to be timed with and without the checker.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace bench {

struct Program {
  std::string name;
  /// Returns the seconds that it took after its set-up. Throws if a result is wrong.
  std::function<double()> run;
  bool has_kernels = false;
};

std::vector<Program> copy_programs();
std::vector<Program> kernel_programs();
/// Each at two sizes, of which the second is ten times the first.
std::vector<Program> growth_programs();

}  // namespace bench
