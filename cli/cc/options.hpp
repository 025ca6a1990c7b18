// What a command line in the style of nvcc, hipcc or ptxas asks for.
#pragma once

#include <filesystem>
#include <optional>

#include "cc/words.hpp"

namespace cli::cc {

/// The releases whose runtimes and headers the toolkit stands in for.
inline constexpr int cuda_major = 12;
inline constexpr int cuda_minor = 8;
inline constexpr const char* hip_version = "7.2.53211";

struct Input {
  enum class Kind : std::uint8_t {
    cuda,
    hip,
    cpp,
    c,
    ptx,
    for_linker,  ///< an object, a library or a flag, whose place among the others matters
  } kind;
  std::string word;

  [[nodiscard]] bool has_device_code() const { return kind == Kind::cuda || kind == Kind::hip; }
};

struct Options {
  enum class Goal : std::uint8_t {
    program,
    archive,
    object,
    device_link,  ///< nvcc's -dlink
    ptx,
    image,  ///< what a vendor's tool would make machine code of
    text,
    version,
    help,
  };
  /// The stand-in that was called, such as "hipcc". Empty for `pitchwise cc` itself.
  std::string tool;
  Goal goal = Goal::program;
  std::vector<Input> inputs;
  std::optional<std::string> output;
  /// For an image with no -o.
  std::string image_suffix = ".cubin";
  /// The compute capability to compile for, as 80.
  int capability = 0;
  std::string standard = "c++17";
  bool has_per_thread_stream = false;
  /// Whether device code may use that of other files.
  bool is_relocatable = false;
  /// For NVRTC and hiprtc, whose sources have no host code and no system headers.
  bool is_at_run_time = false;
  bool is_verbose = false;
  /// The arguments to run the program with once it is linked, if it is to be run.
  std::optional<Words> run;
  /// For outputs that -o does not name.
  std::filesystem::path output_folder;

  /// Flags for clang: in every compilation, in the host's, in the device's, and when it links.
  Words common, host, device, link;

  [[nodiscard]] bool is_amd_tool() const { return tool == "hipcc" || tool == "amdclang++"; }
};

/// Throws CLI::ValidationError for a flag that is unknown, or that asks for what Pitchwise lacks.
Options parse(const Words& arguments);

}  // namespace cli::cc
