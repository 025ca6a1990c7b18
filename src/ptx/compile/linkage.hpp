// What a module's kernels are made of.
#pragma once

#include <unordered_map>

#include "ptx/syntax/module.hpp"

namespace pitchwise::ptx {

/// Checks every instruction of a parsed module, and completes its functions and its info.
/// A kernel that reaches an instruction that cannot run gets a refusal, and does not stop the
/// others. Throws Failure if that leaves none.
void check(Module& module);

/// The kernel, then all that it may call. `rewritten`, if given, stands for it.
std::vector<Index> functions_of(const Module& module, Index kernel,
                                const Function* rewritten = nullptr);

struct SharedLayout {
  std::unordered_map<Index, std::size_t> offsets;
  std::size_t static_bytes = 0;
  std::size_t dynamic_offset = 0;
};

/// Of the shared variables that these functions use.
SharedLayout shared_layout(const Module& module, const std::vector<Index>& functions);

/// As `line 12 of the PTX (scan.cu:40)`.
std::string describe(const Module& module, const Instruction& instruction);

}  // namespace pitchwise::ptx
