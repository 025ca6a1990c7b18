// What to launch, and what must come of it.
#pragma once

#include <pitchwise/module.hpp>
#include <string>
#include <vector>

namespace bench {

struct Job {
  std::string source;  ///< the name of the .cu and the .cl
  std::string kernel;
  pitchwise::dim3 grid;
  pitchwise::dim3 block;
  int size;
  /// Small integers, so that results are exact in any order of evaluation.
  std::vector<float> a;
  std::vector<float> b;
  /// After one launch on zeros. Compared as bytes, unless there is a tolerance.
  std::vector<float> wanted;
  float tolerance = 0;
};

Job empty_job();
Job saxpy_job();
Job stencil_job();
Job transpose_job();
Job product_job();
Job reduction_job();
Job histogram_job();
Job gather_job();
Job filter_job();
Job waves_job();
Job bodies_job();
/// These have no .cl, since PoCL has no shuffles.
Job block_sum_job();
Job scan_job();
Job softmax_job();

}  // namespace bench
