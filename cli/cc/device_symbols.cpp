#include "cc/device_symbols.hpp"

#include <fmt/format.h>

#include <map>

#include "cc/words.hpp"

namespace cli::cc {
namespace {

// In a line such as `.visible .func (.param .b32 result) NAME(` or `.extern .global .align 4 .u32
// NAME;`.
std::string declared_name(std::string line) {
  if (const std::size_t results = line.find(" (.param"); results != std::string::npos) {
    line.erase(results, line.find(')', results) + 1 - results);
  }
  line.erase(std::min(line.find_first_of("([=;"), line.size()));
  return split(line, " \t").back();
}

}  // namespace

std::string device_symbols(std::istream& ptx) {
  std::map<std::string, std::string> linkages;
  for (std::string line; std::getline(ptx, line);) {
    const std::string first = line.substr(0, line.find(' '));
    if (is_among(first, ".visible .weak .extern")) linkages[declared_name(line)] = first;
  }
  // An unmet want is no error here, since the device itself has some functions, and a kernel that
  // is never launched may need the rest.
  std::string text = ".pushsection .rodata;";
  for (const auto& [name, linkage] : linkages) {
    text += fmt::format("{} {}.device;", linkage == ".weak" ? ".weak" : ".globl", name);
    if (linkage != ".extern") text += fmt::format(".hidden {0}.device;{0}.device:.byte 0;", name);
  }
  return text + ".popsection";
}

std::string file_hash(const std::string& ptx) {
  constexpr std::string_view name = "__pitchwise_filev__intern__";
  const std::size_t start = ptx.find(name) + name.size();
  return ptx.substr(start, ptx.find_first_not_of("0123456789abcdef", start) - start);
}

}  // namespace cli::cc
