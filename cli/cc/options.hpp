// What a command line in the style of nvcc asks for.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace cli::cc {

using Words = std::vector<std::string>;

/// The release whose runtime and headers the toolkit stands in for.
inline constexpr int cuda_major = 12;
inline constexpr int cuda_minor = 8;

struct Input {
  enum class Kind : std::uint8_t {
    cuda,
    cpp,
    c,
    for_linker,  ///< an object, a library or a flag, whose place among the others matters
  } kind;
  std::string word;
};

struct Options {
  enum class Goal : std::uint8_t { program, archive, object, ptx, text, version, help };
  Goal goal = Goal::program;
  std::vector<Input> inputs;
  std::optional<std::string> output;
  /// The compute capability to compile for, as 80.
  int capability = 0;
  std::string standard = "c++17";
  bool has_per_thread_stream = false;
  bool is_verbose = false;

  /// Flags for clang: in every compilation, in the host's, in the device's, and when it links.
  Words common, host, device, link;
};

/// Throws CLI::ValidationError for a flag that is unknown, or that asks for what Pitchwise lacks.
Options parse(const Words& arguments);

}  // namespace cli::cc
