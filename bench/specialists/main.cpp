// Pitchwise beside the libraries that specialise. It prints tables of docs/performance.md.

#include <cstdio>
#include <opencv2/core.hpp>

#include "trial.hpp"

// The linter has no omp.h. oneDNN takes its threads from OpenMP.
extern "C" void omp_set_num_threads(int count);

int main(int argc, char** argv) try {
  pitchwise::set_thread_count(1);
  omp_set_num_threads(1);
  cv::setNumThreads(1);
  const std::string_view filter = argc > 1 ? argv[1] : "";
  if (argc > 2) bench::round_count = std::stoul(argv[2]);
  bench::time_images(filter);
  bench::time_tensors(filter);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
