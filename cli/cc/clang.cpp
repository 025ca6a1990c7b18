#include "cc/clang.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <sstream>

#include "environment.hpp"

namespace cli::cc {
namespace {

namespace fs = std::filesystem;

std::string find_clang() {
  const char* chosen = std::getenv("PITCHWISE_CLANG");
  if (chosen != nullptr && *chosen != '\0') return chosen;
  const char* path = std::getenv("PATH");
  for (const char* name : {"clang++-19", "clang++-20", "clang++-21", "clang++-22"}) {
    std::istringstream folders(path != nullptr ? path : "");
    for (std::string folder; std::getline(folders, folder, ':');) {
      const fs::path program = fs::path(folder) / name;
      if (access(program.c_str(), X_OK) == 0) return program;
    }
  }
  throw std::runtime_error(
      "compiling needs clang 19 or later, and there is no clang++-19 to clang++-22 on the PATH. "
      "Install the package clang-19, or set PITCHWISE_CLANG to a clang++");
}

// Flags for the compiler proper, which its driver would refuse or drop.
Words past_driver(const Words& flags) {
  Words words;
  for (const std::string& flag : flags) words.insert(words.end(), {"-Xclang", flag});
  return words;
}

// clang adds this to file-local names. It must be the same in both passes, and differ between the
// objects of a program.
std::string unit_id(const Options& options, const Input& input) {
  const std::string all = fmt::format("{} {} {}", fs::absolute(input.word).string(),
                                      options.output.value_or(""), fmt::join(options.common, " "));
  return fmt::format("{:x}", std::hash<std::string>()(all));
}

}  // namespace

Clang::Clang(const Options& options)
    : options_(options),
      program_(find_clang()),
      drop_ins_(drop_in_folder()),
      toolkit_(drop_ins_ / "toolkit") {}

// Lines are always there, for findings. The warnings that are off are errors that nvcc lacks.
Words Clang::for_both(const Input& input) const {
  Words words{program_,
              "-isystem",
              toolkit_ / "include",
              "-gline-tables-only",
              "-Qunused-arguments",
              "-Wno-unknown-warning-option",
              "-Wno-c++11-narrowing",
              "-Wno-invalid-constexpr",
              "-Wno-register"};
  const auto add = [&](const Words& more) { words = joined({words, more}); };
  if (options_.has_per_thread_stream) {
    add({"-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1", "-DHIP_API_PER_THREAD_DEFAULT_STREAM=1"});
  }
  if (input.kind != Input::Kind::c) add({"-std=" + options_.standard});
  if (input.kind == Input::Kind::hip || options_.is_amd_tool()) add({"-D__HIP_PLATFORM_AMD__=1"});
  if (!input.has_device_code()) return joined({words, options_.common});

  add({"-nogpuinc", "-nogpulib", "--no-offload-new-driver", "-fuse-cuid=none", "-include",
       "pitchwise_toolkit/prelude.h"});
  add(past_driver({"-cuid=" + unit_id(options_, input)}));
  if (input.kind == Input::Kind::hip) add({"-DPITCHWISE_HIP_SOURCE"});
  if (options_.is_at_run_time) add({"-DPITCHWISE_AT_RUN_TIME"});
  if (options_.is_relocatable) add(past_driver({"-fgpu-rdc"}));
  if (options_.has_per_thread_stream) add(past_driver({"-fgpu-default-stream=per-thread"}));
  // CMake compiles this file to learn whose flags we take. Libraries must not take us for nvcc.
  if (fs::path(input.word).filename() == "CMakeCUDACompilerId.cu") {
    add({"-D__NVCC__", fmt::format("-D__CUDACC_VER_MAJOR__={}", cuda_major),
         fmt::format("-D__CUDACC_VER_MINOR__={}", cuda_minor), "-D__CUDACC_VER_BUILD__=0"});
  }
  return joined({words, options_.common});
}

// As with nvcc, -O is the host's. The version picks today's form of launches; clang warns of later
// ones. Two rules of C++ do not hold on a device: a lane may pass an undefined value to a shuffle
// that only reads another's, and a loop may wait for ever.
Words Clang::for_device(const Input& input) const {
  return joined(
      {for_both(input),
       {"--cuda-device-only", "--cuda-path=" + toolkit_.string(), "-Wno-unknown-cuda-version",
        fmt::format("--cuda-gpu-arch=sm_{}", options_.capability), "--cuda-feature=+ptx83", "-O3",
        "-fno-finite-loops"},
       past_driver({"-target-sdk-version=12.3", "-fcuda-allow-variadic-functions",
                    "-no-enable-noundef-analysis"}),
       options_.device,
       {"-x", "cuda"}});
}

// With a version of HIP, clang finds its own forms of <new> and <complex> for device code.
Words Clang::for_host(const Input& input) const {
  Words language{"-x", input.kind == Input::Kind::c ? "c" : "c++"};
  if (input.has_device_code()) {
    language = joined({{"--cuda-host-only", fmt::format("--hip-version={}", hip_version)},
                       past_driver({"-aux-triple", "nvptx64-nvidia-cuda"}),
                       {"-x", "hip"}});
  }
  return joined({for_both(input), options_.host, language});
}

// RPATH and not RUNPATH, so that a vendor's libraries on LD_LIBRARY_PATH cannot take our place.
Words Clang::before_link_inputs() const {
  Words words{program_, "-Wl,--disable-new-dtags", "-L", toolkit_ / "lib"};
  for (const fs::path& folder : {toolkit_ / "lib64", drop_ins_}) {
    words = joined({words, {"-L", folder, "-Xlinker", "-rpath", "-Xlinker", folder}});
  }
  return joined({words, options_.link});
}

Words Clang::after_link_inputs() {
  return {"-Wl,--push-state,--as-needed", "-lcudart", "-lamdhip64", "-Wl,--pop-state"};
}

}  // namespace cli::cc
