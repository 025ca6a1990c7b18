#include "cc/build.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <fstream>
#include <sstream>

#include "base/kernel.hpp"
#include "base/temporary_folder.hpp"
#include "cc/clang.hpp"
#include "cc/device_symbols.hpp"
#include "cc/respelling.hpp"
#include "process.hpp"

namespace cli::cc {
namespace {

namespace fs = std::filesystem;

std::string contents_of(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file)
    throw std::runtime_error(
        fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
  std::ostringstream text;
  text << file.rdbuf();
  return std::move(text).str();
}

void write_contents(const fs::path& path, const std::string& text) {
  if (!(std::ofstream(path, std::ios::binary) << text << std::flush)) {
    throw std::runtime_error(
        fmt::format("cannot write {}: {}", path.string(), std::strerror(errno)));
  }
}

// Whether it is an object or a static library with a section or a symbol whose name has this in it.
bool has_name(const fs::path& input, std::string_view part) {
  if (input.extension() != ".o" && input.extension() != ".a") return false;
  std::ifstream file(input, std::ios::binary);
  for (std::string name; std::getline(file, name, '\0');) {
    if (name.find(part) != std::string::npos) return true;
  }
  return false;
}

bool uses_clangs_openmp(const std::string& input) { return has_name(input, "__kmpc_"); }

void refuse_if_from_vendor(const fs::path& input) {
  const bool is_nvidias = has_name(input, ".nvFatBinSegment");
  if (!is_nvidias && !has_name(input, "hipv4-amdgcn-amd-amdhsa")) return;
  throw std::runtime_error(
      fmt::format("{} was made by {}, and holds a GPU's machine code. Remove it, and build it "
                  "again with `pitchwise cc`",
                  input.string(), is_nvidias ? "NVIDIA's nvcc" : "AMD's hipcc"));
}

class Builder {
 public:
  explicit Builder(const Options& options) : options_(options) {}

  void build() {
    using enum Options::Goal;
    if (options_.inputs.empty()) throw CLI::ValidationError("no file is given");
    if (options_.goal == program || options_.goal == archive) return link();
    if (options_.goal == device_link) {  // that is done when the program runs
      return run({clang().program(), "-x", "c", "-c", "/dev/null", "-o",
                  options_.output.value_or("a_dlink.o")});
    }
    const auto is_source = [](const Input& input) { return input.kind != Input::Kind::for_linker; };
    const auto sources = std::ranges::count_if(options_.inputs, is_source);
    if (sources == 0) throw CLI::ValidationError("no .cu, .hip, .cpp or .c file is given");
    if (sources > 1 && options_.output) {
      throw CLI::ValidationError(
          fmt::format("-o names one file, and there are {} sources", sources));
    }
    for (const Input& input : options_.inputs) {
      if (is_source(input)) compile_alone(input);
    }
  }

 private:
  // Passing PTX on needs none.
  const Clang& clang() { return clang_ ? *clang_ : clang_.emplace(options_); }

  void run(const Words& command) const {
    if (options_.is_verbose) fmt::print(stderr, "#$ {}\n", fmt::join(command, " "));
    if (const int code = run_tool(command).code; code != 0) throw CLI::RuntimeError(code);
  }

  fs::path temporary(const char* suffix) {
    return scratch_.path() / fmt::format("{}{}", ++temporaries_, suffix);
  }

  // Flags that give clang other contents for some files, under their own names.
  Words respellings(const Input& input) {
    Words flags;
    if (!input.has_device_code()) return flags;
    for (const auto& [path, text] : respelled_files(input.word, options_.common)) {
      if (path.string().find(';') != std::string::npos) continue;  // the flag cannot name it
      const fs::path copy = temporary(".txt");
      write_contents(copy, text);
      flags = joined(
          {flags, {"-Xclang", "-remap-file", "-Xclang", path.string() + ';' + copy.string()}});
    }
    return flags;
  }

  std::string ptx_of(const Input& input, const Words& flags = {}) {
    if (input.kind == Input::Kind::ptx) return contents_of(input.word);
    if (!input.has_device_code()) {
      throw CLI::ValidationError(
          fmt::format("{} has no device code; is -x cu or -x hip missing?", input.word));
    }
    const fs::path ptx = temporary(".ptx");
    run(joined(
        {clang().for_device(input), respellings(input), flags, {"-S", input.word, "-o", ptx}}));
    // AMD's blocks have this much without asking for it.
    return contents_of(ptx) +
           (input.kind == Input::Kind::hip ? ".pragma \"shared 64 KiB\";\n" : "");
  }

  // The flags with which the host's pass takes in the device's. It also gives the warnings of both.
  Words embedding(const Input& input) {
    std::string ptx = ptx_of(
        input, options_.is_relocatable ? Words{"-w", "-DPITCHWISE_SHOWS_HASH"} : Words{"-w"});
    const fs::path image = temporary(".ptx");
    Words flags{"-Xclang", "-fcuda-include-gpubinary", "-Xclang", image};
    if (options_.is_relocatable) {
      std::istringstream lines(ptx);
      const fs::path long_flag = temporary(".flags");
      write_contents(long_flag,
                     fmt::format(R"('-DPITCHWISE_DEVICE_SYMBOLS="{}"')", device_symbols(lines)));
      flags.push_back("@" + long_flag.string());
      flags.push_back(fmt::format(R"(-DPITCHWISE_FILE_HASH="{}")", file_hash(ptx)));
      ptx.insert(0, pitchwise::base::unit_directive);
    }
    write_contents(image, ptx + '\0');
    return flags;
  }

  void compile(const Input& input, const fs::path& object) {
    if (input.kind == Input::Kind::ptx) {
      throw CLI::ValidationError(
          fmt::format("{} cannot become an object; load it with cuModuleLoad", input.word));
    }
    const Words flags = input.has_device_code() ? embedding(input) : Words();
    run(joined(
        {clang().for_host(input), respellings(input), flags, {"-c", input.word, "-o", object}}));
  }

  void compile_alone(const Input& input) {
    using enum Options::Goal;
    const auto output = [&](const std::string& suffix) {
      return options_.output.value_or(options_.output_folder /
                                      fs::path(input.word).filename().replace_extension(suffix));
    };
    if (options_.goal == object) return compile(input, output(".o"));
    if (options_.goal == ptx) return write_contents(output(".ptx"), ptx_of(input));
    // Its reader may pass it on with no length.
    if (options_.goal == image)
      return write_contents(output(options_.image_suffix), ptx_of(input) + '\0');
    run(joined({clang().for_host(input), {input.word, "-o", options_.output.value_or("-")}}));
  }

  void link() {
    Words inputs;
    for (const Input& input : options_.inputs) {
      if (input.kind == Input::Kind::for_linker) {
        refuse_if_from_vendor(input.word);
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
    const fs::path program = options_.output.value_or(options_.output_folder / "a.out");
    // clang's OpenMP code needs its own runtime, also where a build names gcc's.
    const Words openmp =
        std::ranges::any_of(inputs, uses_clangs_openmp) ? Words{"-fopenmp"} : Words();
    if (!openmp.empty()) std::erase(inputs, "-lgomp");
    run(joined({clang().before_link_inputs(),
                openmp,
                inputs,
                Clang::after_link_inputs(),
                {"-o", program}}));
    if (options_.run) run(joined({{fs::absolute(program)}, *options_.run}));
  }

  const Options& options_;
  std::optional<Clang> clang_;
  pitchwise::base::TemporaryFolder scratch_;
  int temporaries_ = 0;
};

}  // namespace

void build(const Options& options) { Builder(options).build(); }

}  // namespace cli::cc
