#include "cc/build.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

#include "process.hpp"
#include "temporary_folder.hpp"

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

Words joined(std::initializer_list<Words> parts) {
  Words all;
  for (const Words& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

// Only nvcc's objects call this function.
void refuse_if_from_nvcc(const fs::path& input) {
  if (input.extension() != ".o" && input.extension() != ".a") return;
  std::ifstream file(input, std::ios::binary);
  for (std::string name; std::getline(file, name, '\0');) {
    if (name != "__cudaInitModule") continue;
    throw std::runtime_error(fmt::format(
        "{} was made by NVIDIA's nvcc, and holds a GPU's machine code. Remove it, and build it "
        "again with `pitchwise cc`",
        input.string()));
  }
}

class Builder {
 public:
  explicit Builder(const Options& options) : options_(options) {}

  void build() {
    const auto is_source = [](const Input& input) { return input.kind != Input::Kind::for_linker; };
    const auto sources = std::ranges::count_if(options_.inputs, is_source);
    if (options_.goal == Options::Goal::program || options_.goal == Options::Goal::archive) {
      if (options_.inputs.empty()) throw CLI::ValidationError("no file is given");
      return link();
    }
    if (sources == 0) throw CLI::ValidationError("no .cu, .cpp or .c file is given");
    if (sources > 1 && options_.output) {
      throw CLI::ValidationError(
          fmt::format("-o names one file, and there are {} sources", sources));
    }
    for (const Input& input : options_.inputs) {
      if (is_source(input)) compile_alone(input);
    }
  }

 private:
  void run(const Words& command) const {
    if (options_.is_verbose) fmt::print(stderr, "#$ {}\n", fmt::join(command, " "));
    if (const int code = run_tool(command).code; code != 0) throw CLI::RuntimeError(code);
  }

  fs::path temporary(const char* suffix) {
    return scratch_.path() / fmt::format("{}{}", ++temporaries_, suffix);
  }

  // Lines are always there, for findings. The warnings that are off are errors that nvcc lacks.
  [[nodiscard]] Words clang_for(const Input& input) const {
    Words words{clang_,
                "-isystem",
                toolkit_ / "include",
                "-gline-tables-only",
                "-Qunused-arguments",
                "-Wno-unknown-warning-option",
                "-Wno-c++11-narrowing",
                "-Wno-register"};
    if (options_.has_per_thread_stream)
      words.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
    if (input.kind == Input::Kind::c) return joined({words, options_.common, {"-x", "c"}});
    words.push_back("-std=" + options_.standard);
    if (input.kind == Input::Kind::cpp) return joined({words, options_.common, {"-x", "c++"}});
    if (options_.has_per_thread_stream) {
      words = joined({words, {"-Xclang", "-fgpu-default-stream=per-thread"}});
    }
    // CMake compiles this file to learn whose flags we take. Libraries must not take us for nvcc.
    if (fs::path(input.word).filename() == "CMakeCUDACompilerId.cu") {
      words = joined(
          {words,
           {"-D__NVCC__", fmt::format("-D__CUDACC_VER_MAJOR__={}", cuda_major),
            fmt::format("-D__CUDACC_VER_MINOR__={}", cuda_minor), "-D__CUDACC_VER_BUILD__=0"}});
    }
    // The version makes clang launch kernels as today's runtime does; it warns of later ones.
    return joined(
        {words,
         {"-nocudainc", "-nocudalib", "--cuda-path=" + toolkit_.string(), "--no-offload-new-driver",
          "-Wno-unknown-cuda-version", "-Xclang", "-target-sdk-version=12.3",
          fmt::format("--cuda-gpu-arch=sm_{}", options_.capability), "-include",
          "pitchwise_toolkit/prelude.h"},
         options_.common,
         {"-x", "cuda"}});
  }

  // As with nvcc, -O is the host's. The host's pass gives the warnings.
  void compile_for_device(const Input& input, const fs::path& ptx) const {
    run(joined({clang_for(input),
                {"--cuda-device-only", "--cuda-feature=+ptx83", "-O3", "-w"},
                options_.device,
                {"-S", input.word, "-o", ptx}}));
  }

  void compile(const Input& input, const fs::path& object) {
    Words embedding;
    if (input.kind == Input::Kind::cuda) {
      const fs::path ptx = temporary(".ptx");
      compile_for_device(input, ptx);
      if (!(std::ofstream(ptx, std::ios::app) << '\0' << std::flush)) {
        throw std::runtime_error(fmt::format("cannot write {}", ptx.string()));
      }
      embedding = {"--cuda-host-only", "-Xclang", "-fcuda-include-gpubinary", "-Xclang", ptx};
    }
    run(joined({clang_for(input), embedding, options_.host, {"-c", input.word, "-o", object}}));
  }

  void compile_alone(const Input& input) {
    const auto output = [&](const char* suffix) {
      return options_.output.value_or(fs::path(input.word).filename().replace_extension(suffix));
    };
    if (options_.goal == Options::Goal::object) return compile(input, output(".o"));
    if (options_.goal == Options::Goal::text) {
      return run(joined({clang_for(input),
                         options_.host,
                         {"--cuda-host-only", input.word, "-o", options_.output.value_or("-")}}));
    }
    if (input.kind != Input::Kind::cuda) {
      throw CLI::ValidationError(fmt::format("-ptx needs a .cu file or -x cu, not {}", input.word));
    }
    compile_for_device(input, output(".ptx"));
  }

  void link() {
    Words inputs;
    for (const Input& input : options_.inputs) {
      if (input.kind == Input::Kind::for_linker) {
        refuse_if_from_nvcc(input.word);
        inputs.push_back(input.word);
      } else {
        inputs.push_back(temporary(".o"));
        compile(input, inputs.back());
      }
    }
    if (options_.goal == Options::Goal::archive) {
      const fs::path archive = temporary(".a");  // ar would add to an old one
      std::erase_if(inputs, [](const std::string& word) { return word.starts_with('-'); });
      run(joined({{"ar", "rcs", archive}, inputs}));
      fs::copy_file(archive, options_.output.value_or("a.a"), fs::copy_options::overwrite_existing);
      return;
    }
    // RPATH and not RUNPATH, so that NVIDIA's libraries on LD_LIBRARY_PATH cannot take our place.
    Words paths{"-Wl,--disable-new-dtags"};
    for (const fs::path& folder : {toolkit_ / "lib64", drop_ins_}) {
      paths = joined({paths, {"-L", folder, "-Xlinker", "-rpath", "-Xlinker", folder}});
    }
    run(joined({{clang_},
                paths,
                options_.link,
                inputs,
                {"-lcudart", "-o", options_.output.value_or("a.out")}}));
  }

  const Options& options_;
  std::string clang_ = find_clang();
  fs::path drop_ins_ = drop_in_folder();
  fs::path toolkit_ = drop_ins_ / "toolkit";
  TemporaryFolder scratch_;
  int temporaries_ = 0;
};

}  // namespace

void build(const Options& options) { Builder(options).build(); }

}  // namespace cli::cc
