#include "abi/rtc/compiler.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

#include "base/temporary_folder.hpp"

namespace pitchwise::abi::rtc {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view name_holder = "__pitchwise_name_";

// Found while loading, since the library's path may be relative to a folder that the program
// leaves.
const fs::path* toolkit_programs = nullptr;
[[gnu::constructor]] void find_toolkit() {
  Dl_info self{};
  dladdr(static_cast<const void*>(&toolkit_programs), &self);
  std::error_code ignored;
  toolkit_programs =
      new fs::path(fs::canonical(self.dli_fname, ignored).parent_path() / "toolkit/bin");
}

// Errors and findings name the file as the caller does.
std::string under_its_name(const SourceFile& file) {
  std::string text = "#line 1 \"";
  for (const char each : file.name)
    text += fmt::format("\\{:03o}", static_cast<unsigned char>(each));
  return text + "\"\n" + file.text.substr(file.text.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

void write_file(const fs::path& path, const std::string& text) {
  fs::create_directories(path.parent_path());
  if (!(std::ofstream(path) << text << std::flush))
    throw std::runtime_error("cannot write " + path.string());
}

std::string read_file(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return std::move(text).str();
}

// The exit status, or 0 if the program has its children reaped for it.
int run_logged(std::vector<std::string> command, const fs::path& log) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log.c_str(), O_WRONLY | O_CREAT,
                                   S_IRUSR | S_IWUSR);
  pid_t child = 0;
  const int error = posix_spawn(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0)
    throw std::system_error(error, std::generic_category(), "cannot run " + command[0]);
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return WEXITSTATUS(status);
}

// A variable that points to what an expression names makes the compiler instantiate that, and show
// its name.
std::string name_holders(const Program& program) {
  std::string text = "\n#line 1 \"name expressions\"\n";
  for (std::size_t index = 0; const auto& [expression, lowered] : program.lowered_names) {
    text += fmt::format("extern \"C\" {{ __device__ void* {}{} = (void*)({}); }}\n", name_holder,
                        index++, expression);
  }
  return text;
}

// Each is a line such as `.visible .global .u64 HOLDER = generic(NAME);`, which is then dropped.
bool take_lowered_names(Program& program, std::string& ptx) {
  for (std::size_t index = 0; auto& [expression, lowered] : program.lowered_names) {
    const std::size_t at = ptx.find(fmt::format("{}{} = ", name_holder, index++));
    if (at == std::string::npos) {
      program.log += fmt::format("{} names no kernel or variable\n", expression);
      return false;
    }
    const std::size_t end = ptx.find_first_of(");", at);
    const std::size_t start = ptx.find_last_of(" (", end) + 1;
    lowered = ptx.substr(start, end - start);
    const std::size_t line = ptx.rfind('\n', at);
    ptx.erase(line, ptx.find('\n', at) - line);
  }
  return true;
}

}  // namespace

Result compile(Program& program, const char* compiler, std::vector<std::string> options) {
  const base::TemporaryFolder scratch;
  const fs::path& root = scratch.path();
  // So deep that headers can have names such as ../../util.h.
  const fs::path includes = root / "1/2/3/4/5/6/7/8";
  for (const SourceFile& header : program.headers) {
    const fs::path path = (includes / header.name).lexically_normal();
    if (!path.native().starts_with(root.native() + "/1/")) {
      program.log = fmt::format("the header {} needs a relative name\n", header.name);
      return Result::invalid_input;
    }
    write_file(path, under_its_name(header));
  }
  const fs::path source = includes / "pitchwise source";
  const fs::path output = root / "output.ptx";
  write_file(source, under_its_name(program.source) + name_holders(program));

  const fs::path source_folder = fs::path(program.source.name).parent_path();
  options.insert(options.begin(), {*toolkit_programs / compiler, "--run-time", "-I", includes});
  options.insert(options.end(),
                 {"-I", source_folder.empty() ? "." : source_folder, "-ptx", source, "-o", output});
  constexpr int bad_usage = 2;
  const int status = run_logged(std::move(options), root / "log");
  program.log = read_file(root / "log");
  std::string ptx = read_file(output);
  if (status != 0 || ptx.empty())
    return status == bad_usage ? Result::invalid_option : Result::compilation;
  if (!take_lowered_names(program, ptx)) return Result::name_expression_not_valid;
  program.ptx = std::move(ptx);
  return Result::success;
}

}  // namespace pitchwise::abi::rtc
