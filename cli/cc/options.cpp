#include "cc/options.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <deque>
#include <fstream>
#include <regex>

#include "base/capability.hpp"

namespace cli::cc {
namespace {

using Goal = Options::Goal;

constexpr int least_capability = 50;

// Code for a later one would use instructions that the device lacks.
int device_capability() {
  return std::min(pitchwise::base::reported_capability(), pitchwise::base::native_capability);
}

template <class... Args>
[[noreturn]] void reject(fmt::format_string<Args...> format, Args&&... args) {
  throw CLI::ValidationError(fmt::format(format, std::forward<Args>(args)...));
}

class Parser {
 public:
  explicit Parser(const Words& arguments) : rest_(arguments.begin(), arguments.end()) {}

  Options parse() && {
    while (!rest_.empty()) {
      word_ = std::move(rest_.front());
      rest_.pop_front();
      if (word_.empty()) continue;
      if (word_.starts_with('@')) {
        value_ = word_.substr(1);
        read_options_file();
      } else if (!word_.starts_with('-')) {
        options_.inputs.push_back({kind_of(word_), word_});
      } else if (!(goal_flag() || preprocessor_flag() || code_flag() || device_flag() ||
                   link_flag() || other_flag() || ignored_flag() || hipcc_flag() ||
                   host_compiler_flag())) {
        reject(
            "{} is not a flag that `pitchwise cc` knows; if it is for the host's compiler, put "
            "-Xcompiler before it",
            word_);
      }
    }
    if (options_.is_at_run_time)
      language_ = options_.is_amd_tool() ? Input::Kind::hip : Input::Kind::cuda;
    for (Input& input : options_.inputs) input.kind = final_kind(input);
    if (options_.tool == "ptxas" && options_.goal == Goal::program) options_.goal = Goal::image;
    if (options_.capability == 0) options_.capability = device_capability();
    // This is how tools ask hipcc for its include folders.
    if (options_.is_amd_tool() && options_.is_verbose && options_.goal == Goal::text)
      options_.host.emplace_back("-v");
    return std::move(options_);
  }

 private:
  static Input::Kind kind_of(const std::filesystem::path& file) {
    const std::string suffix = file.extension();
    if (suffix == ".hip") return Input::Kind::hip;
    if (suffix == ".ptx") return Input::Kind::ptx;
    if (suffix == ".cu") return Input::Kind::cuda;
    if (suffix == ".c") return Input::Kind::c;
    return is_among(suffix, ".cpp .cc .cxx .C") ? Input::Kind::cpp : Input::Kind::for_linker;
  }

  // hipcc takes C++ and .cu files for HIP.
  [[nodiscard]] Input::Kind final_kind(const Input& input) const {
    using enum Input::Kind;
    if (options_.tool == "ptxas") return ptx;
    const bool is_linked =
        input.word.starts_with('-') ||
        std::regex_search(input.word, std::regex(R"(\.(o|obj|a|so(\.[0-9]+)*)$)"));
    if (language_ && !is_linked) return *language_;
    const bool is_hipcc = options_.tool == "hipcc" || (options_.tool.empty() && names_amd_gpu_);
    return is_hipcc && (input.kind == cpp || input.kind == cuda) ? hip : input.kind;
  }

  [[nodiscard]] bool is(std::string_view names) const { return is_among(word_, names); }

  // Matches `-name value`, `-name=value` and, for one letter, `-Nvalue`. Sets `value_`. Callers of
  // NVRTC also put a space in place of the equals sign.
  bool takes(std::string_view names) {
    if (is(names)) {
      if (rest_.empty()) reject("{} needs a value", word_);
      value_ = std::move(rest_.front());
      rest_.pop_front();
      return true;
    }
    const std::size_t equals = word_.find_first_of("= ");
    if (equals != std::string::npos && is_among(word_.substr(0, equals), names)) {
      value_ = word_.substr(equals + 1);
      return true;
    }
    if (!is_among(word_.substr(0, 2), "-I -D -U -L -l -O -x -t") ||
        !is_among(word_.substr(0, 2), names))
      return false;
    value_ = word_.substr(2);
    return word_[1] != 't' || value_.find_first_not_of("0123456789") == std::string::npos;
  }

  [[nodiscard]] bool value_as_bool() const {
    if (value_ != "true" && value_ != "false")
      reject("{} takes true or false, not \"{}\"", word_, value_);
    return value_ == "true";
  }

  static void add(Words& words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
  }

  bool goal_flag() {
    if (is("-c --compile -dw --device-w -dc --device-c")) {
      options_.goal = Goal::object;
      options_.is_relocatable |= is("-dc --device-c");
    } else if (is("-dlink --device-link")) {
      options_.goal = Goal::device_link;
    } else if (is("-cubin --cubin -fatbin --fatbin --genco --cuda-device-only "
                  "--offload-device-only")) {
      options_.goal = Goal::image;
      if (!is("-cubin --cubin")) options_.image_suffix = is("-fatbin --fatbin") ? ".fatbin" : ".co";
    } else if (is("-ptx --ptx")) {
      options_.goal = Goal::ptx;
    } else if (is("-lib --lib --emit-static-lib")) {
      options_.goal = Goal::archive;
    } else if (is("-E --preprocess -M -MM -fsyntax-only")) {
      options_.goal = Goal::text;
      options_.host.push_back(is("--preprocess") ? "-E" : word_);
    } else if (is("-V --version")) {
      options_.goal = Goal::version;
    } else if (is("-h --help")) {
      options_.goal = Goal::help;
    } else if (is("-run --run")) {
      if (!options_.run) options_.run.emplace();
    } else if (takes("-run-args --run-args")) {
      options_.run = split(value_, ",");
    } else if (takes("-odir --output-directory")) {
      options_.output_folder = value_;
    } else if (takes("-o --output-file")) {
      options_.output = value_;
    } else {
      return false;
    }
    return true;
  }

  [[nodiscard]] Words listed_values() const {
    return options_.is_amd_tool() || options_.is_at_run_time ? Words{value_} : split_list(value_);
  }

  // A real toolkit's headers must not take the place of ours, but it may hold other libraries.
  void add_folder(const std::string& folder) {
    const bool is_toolkit = std::filesystem::exists(folder + "/cuda_runtime.h") ||
                            std::filesystem::exists(folder + "/hip/hip_runtime_api.h");
    const bool is_system = word_.starts_with("-isystem") || word_.starts_with("--system");
    const char* const flag = is_system ? "-isystem" : "-I";
    add(options_.common, {is_toolkit ? "-idirafter" : flag, folder});
  }

  bool preprocessor_flag() {
    if (takes("-I --include-path -isystem --system-include")) {
      for (const std::string& folder :
           std::filesystem::exists(value_) ? Words{value_} : listed_values())
        add_folder(folder);
    } else if (takes("-D --define-macro")) {
      for (const std::string& macro : listed_values()) {
        options_.has_per_thread_stream |= macro.starts_with("CUDA_API_PER_THREAD_DEFAULT_STREAM") ||
                                          macro.starts_with("HIP_API_PER_THREAD_DEFAULT_STREAM");
        add(options_.common, {"-D", macro});
      }
    } else if (takes("-U --undefine-macro")) {
      for (const std::string& macro : listed_values()) add(options_.common, {"-U", macro});
    } else if (takes("-include --pre-include")) {
      add(options_.common, {"-include", value_});
    } else if (is("-MD -MMD -MP")) {
      options_.host.push_back(word_);
    } else if (takes("-MF -MT")) {
      add(options_.host, {word_.substr(0, 3), value_});
    } else {
      return false;
    }
    return true;
  }

  // Of all that are named, the newest that the device could run.
  void add_architectures() {
    if (is_among(value_, "native all all-major"))
      value_ = fmt::format("sm_{}", device_capability());
    static const std::regex name("(?:sm|compute)_([0-9]{2,3})");
    const std::sregex_iterator first(value_.begin(), value_.end(), name);
    if (first == std::sregex_iterator()) reject("{} names no architecture, such as sm_80", value_);
    for (auto each = first; each != std::sregex_iterator(); ++each) {
      const int capability = std::stoi((*each)[1]);
      if (capability > device_capability()) continue;
      options_.capability = std::max({options_.capability, capability, least_capability});
    }
  }

  void add_host_flag(const std::string& flag) {
    // These would change the device's code, or mean nothing for it. Both passes get -m flags, whose
    // macros may decide the layout of a struct.
    static const std::regex host_only(
        "-(O|g|M|fsanitize|fstack-(prot|clash)|fcf-prot|ffast-math|fprofile|-coverage).*");
    static const std::regex also_for_link(
        "-(fopenmp|fsanitize|fprofile|fuse-ld|pthread|rdynamic|static-lib|stdlib|-coverage).*");
    // With the first, gcc could not link the host's code. The second is always so with clang.
    if (flag.starts_with("-flto") || flag == "-fno-gnu-unique") return;
    if (flag.starts_with("-Wl,")) return options_.inputs.push_back({Input::Kind::for_linker, flag});
    (std::regex_match(flag, host_only) ? options_.host : options_.common).push_back(flag);
    if (std::regex_match(flag, also_for_link)) options_.link.push_back(flag);
  }

  bool code_flag() {
    if (takes("-arch --gpu-architecture -gencode --generate-code --gpu-name")) {
      if (!value_.starts_with("gfx")) add_architectures();
    } else if (takes("-rdc --relocatable-device-code")) {
      options_.is_relocatable = value_as_bool();
    } else if (takes("-std --std")) {
      const bool is_too_old =
          value_.ends_with("++03") || value_.ends_with("++98");  // for our headers
      options_.standard = is_too_old ? "c++11" : value_;
    } else if (is("-O") && options_.is_amd_tool()) {
      options_.host.push_back(word_);
    } else if (takes("-O --optimize")) {
      options_.host.push_back("-O" + value_);
    } else if (takes("-Xcompiler --compiler-options")) {
      for (const std::string& flag : split(value_, ", ")) add_host_flag(flag);
    } else if (is("-g --debug")) {
      options_.host.emplace_back("-g");
    } else if (is("-G --device-debug")) {
      // Unrolled, a local array becomes registers, and the accesses beyond it vanish.
      options_.device.emplace_back("-fno-unroll-loops");
    } else if (takes("-x --x")) {
      if (value_ == "cuda") value_ = "cu";
      if (value_ == "none") return true;
      if (!is_among(value_, "cu hip c++ c"))
        reject("-x takes cu, hip, c++ or c, not \"{}\"", value_);
      language_ = kind_of(value_ == "c++" ? "a.cpp" : "a." + value_);
    } else if (takes("-default-stream --default-stream -fgpu-default-stream")) {
      if (!is_among(value_, "legacy null per-thread")) {
        reject("--default-stream takes legacy or per-thread, not \"{}\"", value_);
      }
      options_.has_per_thread_stream = value_ == "per-thread";
    } else {
      return false;
    }
    return true;
  }

  bool device_flag() {
    if (is("-use_fast_math --use_fast_math")) {
      add(options_.device, {"-fgpu-approx-transcendentals", "-fgpu-flush-denormals-to-zero"});
    } else if (takes("-ftz --ftz")) {
      options_.device.emplace_back(value_as_bool() ? "-fgpu-flush-denormals-to-zero"
                                                   : "-fno-gpu-flush-denormals-to-zero");
    } else if (takes("-fmad --fmad")) {
      options_.device.emplace_back(value_as_bool() ? "-ffp-contract=fast" : "-ffp-contract=off");

    } else if (is("-default-device --device-as-default-execution-space")) {
      options_.device.emplace_back("-DPITCHWISE_DEVICE_BY_DEFAULT");
    } else {
      return false;
    }
    return true;
  }

  void add_library(const std::string& name) {
    static const std::regex vendors(
        "(cublas|cufft|curand|cusparse|cusolver|cudnn|cutensor|cupti|npp|nccl|nvjpeg|"
        "nvJitLink|nvidia-ml|(hip|roc)(blas|fft|rand|sparse|solver)|MIOpen|rccl|roctx)."
        "*");
    if (std::regex_match(name, vendors)) {
      reject(
          "-l{}: Pitchwise has no stand-in for this vendor's library, which cannot run without "
          "a GPU. Build without the part of the program that uses it",
          name);
    }
    options_.inputs.push_back({Input::Kind::for_linker, "-l" + name});
  }

  bool link_flag() {
    if (is("-lineinfo -link")) return true;
    if (takes("-l --library")) {
      for (const std::string& name : split(value_, ",")) add_library(name);
    } else if (takes("-L --library-path")) {
      add(options_.link, {"-L", value_});
    } else if (takes("-Xlinker --linker-options")) {
      for (const std::string& word : split(value_, ", ")) {
        options_.inputs.push_back({Input::Kind::for_linker, "-Wl," + word});
      }
    } else if (is("-shared --shared")) {
      options_.link.emplace_back("-shared");
    } else {
      return false;
    }
    return true;
  }

  void read_options_file() {
    constexpr int most_files = 100;
    if (++files_read_ > most_files) reject("{} includes itself", value_);
    std::ifstream file(value_);
    if (!file) reject("cannot read the options file {}: {}", value_, std::strerror(errno));
    std::string text(std::istreambuf_iterator<char>(file), {});
    if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
    const Words words = split(text, " \t\r\n");
    rest_.insert(rest_.begin(), words.begin(), words.end());
  }

  bool other_flag() {
    if (is("-v --verbose")) {
      options_.is_verbose = true;
    } else if (takes("-optf --options-file")) {
      read_options_file();
    } else if (takes("--as")) {
      options_.tool = value_;
    } else if (is("--run-time")) {
      options_.is_at_run_time = true;
    } else if (is("--disable-warnings")) {
      options_.common.emplace_back("-w");
    } else {
      return false;
    }
    return true;
  }

  // These tune machine code or a vendor's tool itself, or ask for what is always so here.
  bool ignored_flag() {
    if (is("-dlto --dlink-time-opt") && options_.is_at_run_time) return false;  // asks for NVVM
    // nvcc's takes a list of kinds, and clang's takes nothing.
    if (is("-Werror") &&
        (options_.is_amd_tool() || rest_.empty() || rest_.front().starts_with('-')))
      return false;
    return is("--generate-line-info -m64 --link -res-usage --resource-usage "
              "-keep --keep -dlto --dlink-time-opt -suppress-debug-info --use-local-env "
              "--extended-lambda -extended-lambda --expt-extended-lambda -expt-extended-lambda "
              "--expt-relaxed-constexpr -expt-relaxed-constexpr -Wno-deprecated-gpu-targets "
              "-forward-unknown-to-host-compiler --forward-unknown-to-host-compiler "
              "-forward-unknown-to-host-linker --forward-unknown-to-host-linker "
              "-allow-unsupported-compiler --allow-unsupported-compiler -restrict --restrict "
              "--extra-device-vectorization -extra-device-vectorization --device-int128 "
              "-device-int128 "
              "--minimal -minimal --no-source-include --source-in-ptx -src-in-ptx "
              "--display-error-number "
              "--hip-link --cuda-host-only --offload-compress -munsafe-fp-atomics "
              "-mno-unsafe-fp-atomics "
              "-mcumode -mno-wavefrontsize64 -fhip-new-launch-api -fgpu-approx-transcendentals") ||
           takes(
               "-code --gpu-code -ccbin --compiler-bindir -cudart --cudart -cudadevrt --cudadevrt "
               "-maxrregcount --maxrregcount -t --threads -keep-dir --keep-dir -dopt --dopt "
               "-prec-div --prec-div -prec-sqrt --prec-sqrt -Xcudafe -Xfatbin -Xnvlink "
               "-diag-suppress --diag-suppress -Werror --Werror -Xptxas --ptxas-options "
               "--split-compile -split-compile --opt-level --regAllocOptLevel --machine "
               "--rocm-path --hip-path --rocm-device-lib-path --hip-device-lib-path "
               "--gpu-max-threads-per-block -mcode-object-version --builtin-move-forward "
               "--builtin-initializer-list -parallel-jobs -mllvm --rtlib "
               "-unwindlib");
  }

  bool hipcc_flag() {
    if (takes("--offload-arch --amdgpu-target --cuda-gpu-arch")) {
      names_amd_gpu_ = !value_.starts_with("sm_");
      if (!names_amd_gpu_) add_architectures();
    } else if (is("-fgpu-rdc -fno-gpu-rdc")) {
      options_.is_relocatable = is("-fgpu-rdc");
    } else if (is("-fgpu-flush-denormals-to-zero -fno-gpu-flush-denormals-to-zero")) {
      options_.device.push_back(word_);
    } else if (takes("-Xarch_host")) {
      options_.host.push_back(value_);
    } else if (takes("-Xarch_device")) {
      options_.device.push_back(value_);
    } else if (is("-mwavefrontsize64")) {
      reject("{}: warps have 32 threads on the software device", word_);
    } else {
      return false;
    }
    return true;
  }

  // The families of flags that gcc and clang share. clang refuses one that it does not know.
  bool host_compiler_flag() {
    static const std::regex families(
        "-([RWfmg].+|w|pthread|pedantic.*|rdynamic|pipe|static-lib.+|stdlib=.+|-coverage)");
    if (!std::regex_match(word_, families)) return false;
    add_host_flag(word_);
    return true;
  }

  std::deque<std::string> rest_;
  std::string word_;
  std::string value_;
  std::optional<Input::Kind> language_;
  bool names_amd_gpu_ = false;
  int files_read_ = 0;
  Options options_;
};

}  // namespace

Options parse(const Words& arguments) { return Parser(arguments).parse(); }

}  // namespace cli::cc
