// Usage: fuzz_ptx_seeds [SAMPLES...]
// Makes ./seeds afresh, so that each run of the fuzzer starts alike: from the files in the folders
// SAMPLES, and a small module for some forms of each instruction.
#include <filesystem>
#include <fstream>
#include <map>

#include "kernels/forms/batch.hpp"

int main(int argc, char** argv) try {
  using namespace pitchwise::testing;
  const std::filesystem::path folder = "seeds";
  std::filesystem::remove_all(folder);
  std::filesystem::create_directories(folder);
  for (const char* samples : std::span(argv + 1, argv + argc)) {
    if (std::filesystem::exists(samples)) std::filesystem::copy(samples, folder);
  }

  Forms forms;
  for (const Family& family : families) family.list(forms);
  std::map<std::string, int> seen;
  for (std::size_t i = 0; i < forms.all.size(); ++i) {
    const std::string& code = forms.all[i].code;
    if (seen[code.substr(0, code.find('.'))]++ % 16 != 0) continue;
    std::ofstream(folder / fmt::format("form{}.ptx", i)) << module_for({&forms.all[i], 1});
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
