// Many forms in one kernel, since compiling one costs more than running it.
#pragma once

#include <span>

#include "kernels/forms/form.hpp"

namespace pitchwise::testing {

/// A module with the kernel `forms`, whose parameters are the columns, 32 bytes for each thread,
/// and the pattern.
std::string module_for(std::span<const Form> forms);

/// One column for each operand and each result, with a cell for each case.
std::vector<unsigned char> columns_for(std::span<const Form> forms);

/// Works out what the columns must hold, once for any number of runs.
class Verdict {
 public:
  explicit Verdict(std::span<const Form> forms);

  /// A line for each result that is wrong in some case, with the form and the first such operands.
  [[nodiscard]] std::string mistakes(std::span<const unsigned char> columns) const;

 private:
  std::span<const Form> forms_;
  std::vector<Wanted> wanted_;
};

}  // namespace pitchwise::testing
