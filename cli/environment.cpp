#include "environment.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <sstream>

#include "base/capability.hpp"
#include "flags/parse.hpp"
#include "process.hpp"

namespace cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* redirect_library = "libpitchwise_redirect.so";

// Puts `first` before a list's other entries. What an outer `run` or `env` put there is dropped.
Variable prepend_to_list(const char* name, const std::string& first, const fs::path& folder) {
  std::string value = first;
  const char* old = std::getenv(name);
  if (old == nullptr || *old == '\0') return {name, value};
  std::istringstream entries(old);
  for (std::string entry; std::getline(entries, entry, ':');) {
    if (!(entry + "/").starts_with(folder.string() + "/")) value += ":" + entry;
  }
  return {name, value};
}

}  // namespace

fs::path drop_in_folder() {
  const fs::path programs = own_folder();
  // Installed, or in the build tree.
  for (const char* libraries : {PITCHWISE_LIB_FROM_BIN, "../lib"}) {
    const fs::path folder = (programs / libraries / "pitchwise").lexically_normal();
    if (!fs::exists(folder / redirect_library)) continue;
    if (folder.string().find_first_of(":;\n") != std::string::npos) {
      throw std::runtime_error(fmt::format(
          "the loader cannot take a folder with ':' or ';' in its name: {}", folder.string()));
    }
    return folder;
  }
  throw std::runtime_error(
      fmt::format("the drop-in libraries are missing from {}",
                  (programs / PITCHWISE_LIB_FROM_BIN / "pitchwise").lexically_normal().string()));
}

DeviceFlags::DeviceFlags(CLI::App& command) {
  command.add_option("--devices", devices_, "How many devices there are (default 1)")
      ->transform(in_range(1, 64))
      ->type_name("N");
  command.add_option("--memory", memory_, "The memory of each, such as 512M (default 8G)")
      ->transform(CLI::AsSizeValue(false).description(""))
      ->check(in_range(1, std::size_t{1} << 56).description(""))
      ->type_name("SIZE");
  command
      .add_option("--rocm", rocm_,
                  "The ROCm that builds, and programs that name no version, find (default 7)")
      ->transform(in_range(5, 7))
      ->type_name("5|6|7");
  command
      .add_option("--capability", capability_,
                  "The compute capability that they report, from 6.1 on (default 8.0)")
      ->each([](const std::string& text) {
        try {
          pitchwise::base::parse_capability(text);
        } catch (const std::invalid_argument& error) {
          throw CLI::ValidationError(error.what());
        }
      })
      ->type_name("X.Y");
  command.add_flag("--toolkit", toolkit_,
                   "Have builds find our nvcc, hipcc, headers and libraries, and not the vendors'");
  command.add_flag("--verbose", verbose_, "Explain each refused call on standard error");
}

std::vector<Variable> DeviceFlags::environment(bool for_building) const {
  const fs::path folder = drop_in_folder();
  const char* inherited = std::getenv("PITCHWISE_ROCM");
  std::string rocm = inherited != nullptr && *inherited != '\0' ? inherited : "7";
  if (rocm_) rocm = std::to_string(*rocm_);
  if (rocm != "5" && rocm != "6" && rocm != "7") {
    throw std::runtime_error(fmt::format("PITCHWISE_ROCM is \"{}\", not 5, 6 or 7", rocm));
  }
  const fs::path toolkit = folder / "toolkit";
  const fs::path root = toolkit_ && rocm == "7" ? toolkit : folder / ("rocm-" + rocm);
  std::string libraries = folder.string() + ":" + (root / "lib").string();
  std::string programs = root / "bin";
  if (toolkit_) {
    libraries += ":" + (toolkit / "lib64").string();
    if (root != toolkit) programs += ":" + (toolkit / "bin").string();
  }
  std::vector<Variable> variables{prepend_to_list("LD_AUDIT", folder / redirect_library, folder),
                                  prepend_to_list("LD_LIBRARY_PATH", libraries, folder),
                                  {"PITCHWISE_ROCM", rocm}};
  if (devices_) variables.push_back({"PITCHWISE_DEVICES", std::to_string(*devices_)});
  if (memory_) variables.push_back({"PITCHWISE_DEVICE_MEMORY", std::to_string(*memory_)});
  if (capability_) variables.push_back({pitchwise::base::capability_variable, *capability_});
  if (verbose_) variables.push_back({"PITCHWISE_VERBOSE", "1"});
  if (toolkit_) {
    for (const char* name : {"CUDA_HOME", "CUDA_PATH", "CUDAToolkit_ROOT"})
      variables.push_back({name, toolkit});
    variables.push_back({"CUDACXX", toolkit / "bin/nvcc"});
    variables.push_back({"HIPCXX", toolkit / "bin/amdclang++"});
    variables.push_back({"TRITON_PTXAS_PATH", toolkit / "bin/ptxas"});
    variables.push_back(prepend_to_list("CMAKE_PREFIX_PATH", toolkit, folder));
    variables.push_back(prepend_to_list("CPATH", toolkit / "include", folder));
  }
  if (for_building || rocm_ || toolkit_) {
    variables.push_back(prepend_to_list("LIBRARY_PATH", libraries, folder));
    variables.push_back(prepend_to_list("PATH", programs, folder));
    variables.push_back({"HIP_PATH", root});
    variables.push_back({"ROCM_PATH", root});
  }
  return variables;
}

std::string for_shell(const Variable& variable) {
  std::string quoted;
  for (const char character : variable.value) {
    character == '\'' ? quoted += R"('\'')" : quoted += character;
  }
  return fmt::format("export {}='{}'", variable.name, quoted);
}

}  // namespace cli
