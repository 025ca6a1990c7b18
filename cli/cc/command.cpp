#include "cc/command.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <fstream>
#include <pitchwise/machine.hpp>

#include "cc/build.hpp"
#include "environment.hpp"

namespace cli::cc {
namespace {

constexpr const char* help = R"(Usage: pitchwise cc FLAGS FILES

Compiles and links CUDA and HIP programs for the software device, with nvcc's and hipcc's flags.
It needs clang.

  -o FILE  -c  -dc  -rdc=true  -ptx  -lib  -shared  -E  -M  -MD  -MF FILE  -x cu|hip
  -I DIR  -D NAME  -U NAME  -include FILE  -L DIR  -l NAME  -Xcompiler FLAGS  -Xlinker FLAGS
  -O N  -g  -std=c++NN  -arch=sm_NN  -gencode ...  --default-stream per-thread  --use_fast_math
  --offload-arch=gfxNNN  -fgpu-rdc  --options-file FILE  -v  --version

Example: pitchwise cc -O2 -arch=sm_80 a.cu b.cu -o app
)";

// Build systems look for the words after the first line.
void print_version(const Options& options) {
  fmt::print(
      "This is Pitchwise {}, which compiles for its software device with clang. It stands in for\n",
      pitchwise::info().version);
  if (options.is_amd_tool()) return fmt::print("HIP version: {}-pitchwise\n", hip_version);
  fmt::print("{0}\nCuda compilation tools, release {1}.{2}, V{1}.{2}.0\n",
             options.tool == "ptxas" ? "ptxas" : "nvcc: NVIDIA (R) Cuda compiler driver",
             cuda_major, cuda_minor);
}

// What CMake reads in the output of `-v`.
void print_settings(const Options& options) {
  if (options.tool == "ptxas") return;
  if (options.is_amd_tool()) return fmt::print(stderr, "#$ standing in for -target-cpu gfx1030 \n");
  const std::string toolkit = drop_in_folder() / "toolkit";
  fmt::print(
      stderr,
      "#$ TOP={0}\n#$ PATH={0}/bin\n#$ INCLUDES=\"-I{0}/include\"\n#$ LIBRARIES= \"-L{0}/lib64\"\n"
      "#$ compiling for -arch compute_{1} \n"
      "#$ g++ \"-L{0}/lib64\" -lcudadevrt -lcudart_static\n",
      toolkit, options.capability);
}

}  // namespace

void add_command(CLI::App& app, const Words& arguments) {
  app.add_subcommand("cc", "Compile CUDA and HIP sources to run with no GPU")
      ->callback([&arguments] {
        const Options options = parse(arguments);
        if (options.goal == Options::Goal::help) return fmt::print("{}", help);
        if (options.goal == Options::Goal::version) return print_version(options);
        if (options.is_verbose) print_settings(options);
        build(options);
      });
}

// Some file systems mark every file as executable, so its first bytes decide.
bool is_source(const std::filesystem::path& program) {
  if (program.extension() != ".cu" && program.extension() != ".hip") return false;
  std::ifstream file(program, std::ios::binary);
  if (!file) return false;
  std::string start(4, '\0');
  file.read(start.data(), std::ssize(start));
  return start != "\177ELF" && !start.starts_with("#!");
}

std::filesystem::path build_in(const std::filesystem::path& folder,
                               const std::filesystem::path& source, bool is_for_checker) {
  std::filesystem::path program = folder / source.stem();
  const std::string name =
      source.string().starts_with('-') ? "./" + source.string() : source.string();
  build(parse({"-O1", "-g", is_for_checker ? "-G" : "-lineinfo", name, "-o", program, "-Xlinker",
               "--as-needed", "-lcuda", "-lnvrtc", "-lhiprtc", "-pthread"}));
  return program;
}

}  // namespace cli::cc
