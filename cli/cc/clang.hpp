// clang's command lines. A CUDA or HIP source is compiled twice: as CUDA for the device, which
// gives PTX, and then as HIP for the host, with that text embedded. Only in that language does
// clang register __managed__ variables and relocatable code without a vendor's linker. The
// toolkit's prelude.h gives both passes the macros of the source's own language.
#pragma once

#include "cc/options.hpp"

namespace cli::cc {

/// Each command lacks only its action and files, as in `-c a.cu -o a.o`.
class Clang {
 public:
  /// Throws if there is no clang.
  explicit Clang(const Options& options);

  [[nodiscard]] Words for_device(const Input& input) const;
  [[nodiscard]] Words for_host(const Input& input) const;
  /// The inputs go between the two.
  [[nodiscard]] Words before_link_inputs() const;
  [[nodiscard]] static Words after_link_inputs();

  [[nodiscard]] const std::string& program() const { return program_; }

 private:
  [[nodiscard]] Words for_both(const Input& input) const;

  const Options& options_;
  std::string program_;
  std::filesystem::path drop_ins_;
  std::filesystem::path toolkit_;
};

}  // namespace cli::cc
