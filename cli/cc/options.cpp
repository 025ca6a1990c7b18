#include "cc/options.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <deque>
#include <fstream>
#include <regex>

namespace cli::cc {
namespace {

using Goal = Options::Goal;

constexpr int device_capability = 80;
constexpr int least_capability = 50;

template <class... Args>
[[noreturn]] void reject(fmt::format_string<Args...> format, Args&&... args) {
  throw CLI::ValidationError(fmt::format(format, std::forward<Args>(args)...));
}

bool is_among(std::string_view word, std::string_view words) {
  return fmt::format(" {} ", words).find(fmt::format(" {} ", word)) != std::string::npos;
}

// Splits at any of the separators, but not inside quotes or after a backslash.
Words split(std::string_view text, std::string_view separators) {
  Words words(1);
  char quote = '\0';
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char next = text[at];
    if (next == '\\' && at + 1 < text.size()) {
      words.back() += text[++at];
    } else if (quote == '\0' ? next == '"' || next == '\'' : next == quote) {
      quote = quote == '\0' ? next : '\0';
    } else if (quote == '\0' && separators.find(next) != std::string_view::npos) {
      words.emplace_back();
    } else {
      words.back() += next;
    }
  }
  std::erase(words, "");
  return words;
}

class Parser {
 public:
  explicit Parser(const Words& arguments) : rest_(arguments.begin(), arguments.end()) {}

  Options parse() && {
    while (!rest_.empty()) {
      word_ = std::move(rest_.front());
      rest_.pop_front();
      if (!word_.starts_with('-')) {
        options_.inputs.push_back({kind_of(word_), word_});
      } else if (!(goal_flag() || preprocessor_flag() || code_flag() || link_flag() ||
                   other_flag())) {
        reject(
            "{} is not a flag that `pitchwise cc` knows; if it is for the host's compiler, put "
            "-Xcompiler before it",
            word_);
      }
    }
    for (Input& input : options_.inputs) {
      if (language_ && input.kind != Input::Kind::for_linker) input.kind = *language_;
    }
    if (options_.capability == 0) options_.capability = device_capability;
    return std::move(options_);
  }

 private:
  static Input::Kind kind_of(const std::filesystem::path& file) {
    const std::string suffix = file.extension();
    if (suffix == ".hip")
      reject("{}: HIP sources are not supported; CUDA sources are", file.string());
    if (suffix == ".cu") return Input::Kind::cuda;
    if (suffix == ".c") return Input::Kind::c;
    return is_among(suffix, ".cpp .cc .cxx .C") ? Input::Kind::cpp : Input::Kind::for_linker;
  }

  [[nodiscard]] bool is(std::string_view names) const { return is_among(word_, names); }

  // Matches `-name value`, `-name=value` and, for one letter, `-Nvalue`. Sets `value_`.
  bool takes(std::string_view names) {
    if (is(names)) {
      if (rest_.empty()) reject("{} needs a value", word_);
      value_ = std::move(rest_.front());
      rest_.pop_front();
      return true;
    }
    const std::size_t equals = word_.find('=');
    if (equals != std::string::npos && is_among(word_.substr(0, equals), names)) {
      value_ = word_.substr(equals + 1);
      return true;
    }
    if (!is_among(word_.substr(0, 2), "-I -D -U -L -l -O") || !is_among(word_.substr(0, 2), names))
      return false;
    value_ = word_.substr(2);
    return true;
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
    if (is("-c --compile")) {
      options_.goal = Goal::object;
    } else if (is("-ptx --ptx")) {
      options_.goal = Goal::ptx;
    } else if (is("-lib --lib")) {
      options_.goal = Goal::archive;
    } else if (is("-E -M -MM")) {
      options_.goal = Goal::text;
      options_.host.push_back(word_);
    } else if (is("-V --version")) {
      options_.goal = Goal::version;
    } else if (is("-h --help")) {
      options_.goal = Goal::help;
    } else if (takes("-o --output-file")) {
      options_.output = value_;
    } else if (is("-dc --device-c -dlink --device-link -dlto") ||
               (takes("-rdc --relocatable-device-code") && value_as_bool())) {
      reject(
          "{}: device code cannot be linked across files. If each kernel and all that it uses are "
          "in one file, leave the flag out",
          word_);
    } else if (is("-cubin --cubin -fatbin --fatbin")) {
      reject("{}: the software device runs no machine code; use -ptx", word_);
    } else {
      return word_.starts_with("-rdc") || word_.starts_with("--relocatable-device-code");
    }
    return true;
  }

  bool preprocessor_flag() {
    if (takes("-I --include-path -isystem --system-include")) {
      // A real toolkit's headers must not take the place of ours, but it may hold other libraries.
      const bool is_toolkit = std::filesystem::exists(value_ + "/cuda_runtime.h");
      const bool is_system = word_.starts_with("-isystem") || word_.starts_with("--system");
      const char* const flag = is_system ? "-isystem" : "-I";
      add(options_.common, {is_toolkit ? "-idirafter" : flag, value_});
    } else if (takes("-D --define-macro")) {
      options_.has_per_thread_stream |= value_.starts_with("CUDA_API_PER_THREAD_DEFAULT_STREAM");
      add(options_.common, {"-D", value_});
    } else if (takes("-U --undefine-macro")) {
      add(options_.common, {"-U", value_});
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
    if (is_among(value_, "native all all-major")) value_ = fmt::format("sm_{}", device_capability);
    static const std::regex name("(?:sm|compute)_([0-9]{2,3})");
    const std::sregex_iterator first(value_.begin(), value_.end(), name);
    if (first == std::sregex_iterator()) reject("{} names no architecture, such as sm_80", value_);
    for (auto each = first; each != std::sregex_iterator(); ++each) {
      const int capability = std::stoi((*each)[1]);
      if (capability > device_capability) continue;
      options_.capability = std::max({options_.capability, capability, least_capability});
    }
  }

  void add_host_flag(const std::string& flag) {
    // These would change the device's code, or mean nothing for it.
    static const std::regex host_only(
        "-(m|O|g|M|fsanitize|fstack-prot|flto|ffast-math|-coverage).*");
    (std::regex_match(flag, host_only) ? options_.host : options_.common).push_back(flag);
    static const std::regex also_for_link("-(Wl,|fopenmp|fsanitize|pthread|rdynamic|-coverage).*");
    if (std::regex_match(flag, also_for_link)) options_.link.push_back(flag);
  }

  bool code_flag() {
    if (takes("-arch --gpu-architecture -gencode --generate-code")) {
      add_architectures();
    } else if (takes("-std --std")) {
      options_.standard = value_;
    } else if (takes("-O --optimize")) {
      options_.host.push_back("-O" + value_);
    } else if (is("-g --debug")) {
      options_.host.emplace_back("-g");
    } else if (takes("-x --x")) {
      if (!is_among(value_, "cu c++ c")) reject("-x takes cu, c++ or c, not \"{}\"", value_);
      language_ = kind_of(value_ == "c++" ? "a.cpp" : "a." + value_);
    } else if (takes("-default-stream --default-stream")) {
      if (!is_among(value_, "legacy null per-thread")) {
        reject("--default-stream takes legacy or per-thread, not \"{}\"", value_);
      }
      options_.has_per_thread_stream = value_ == "per-thread";
    } else if (is("-use_fast_math --use_fast_math")) {
      add(options_.device, {"-fgpu-approx-transcendentals", "-fgpu-flush-denormals-to-zero"});
    } else if (takes("-ftz --ftz")) {
      options_.device.emplace_back(value_as_bool() ? "-fgpu-flush-denormals-to-zero"
                                                   : "-fno-gpu-flush-denormals-to-zero");
    } else if (takes("-fmad --fmad")) {
      options_.device.emplace_back(value_as_bool() ? "-ffp-contract=fast" : "-ffp-contract=off");
    } else if (takes("-Xcompiler --compiler-options")) {
      for (const std::string& flag : split(value_, ", ")) add_host_flag(flag);
    } else if (takes("-Werror --Werror -Xptxas --ptxas-options")) {
      // About the diagnostics of NVIDIA's tools, and about machine code.
    } else if (is("-w -pthread -fPIC -fpic -fPIE -fopenmp") || word_.starts_with("-W")) {
      add_host_flag(word_);
    } else {
      return false;
    }
    return true;
  }

  void add_library(const std::string& name) {
    static const std::regex vendors(
        "(cublas|cufft|curand|cusparse|cusolver|cudnn|cutensor|cupti|npp|nccl|nvrtc|nvjpeg|"
        "nvJitLink|nvToolsExt|nvidia-ml).*");
    if (std::regex_match(name, vendors)) {
      reject(
          "-l{}: Pitchwise has no stand-in for this library of NVIDIA's, which cannot run without "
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
    } else {
      // These tune machine code or nvcc itself, or ask for what is always so here.
      return is("-G --device-debug --generate-line-info -m64 --link -res-usage --resource-usage "
                "-keep --keep "
                "--extended-lambda -extended-lambda --expt-extended-lambda -expt-extended-lambda "
                "--expt-relaxed-constexpr -expt-relaxed-constexpr "
                "-forward-unknown-to-host-compiler --forward-unknown-to-host-compiler "
                "-allow-unsupported-compiler --allow-unsupported-compiler -restrict --restrict") ||
             takes(
                 "-code --gpu-code -ccbin --compiler-bindir -cudart --cudart -maxrregcount "
                 "--maxrregcount -t --threads -keep-dir --keep-dir "
                 "-prec-div --prec-div -prec-sqrt --prec-sqrt -Xcudafe -Xfatbin -diag-suppress "
                 "--diag-suppress");
    }
    return true;
  }

  std::deque<std::string> rest_;
  std::string word_;
  std::string value_;
  std::optional<Input::Kind> language_;
  int files_read_ = 0;
  Options options_;
};

}  // namespace

Options parse(const Words& arguments) { return Parser(arguments).parse(); }

}  // namespace cli::cc
