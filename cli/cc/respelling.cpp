#include "cc/respelling.hpp"

#include <fstream>
#include <regex>
#include <set>

namespace cli::cc {
namespace {

namespace fs = std::filesystem;

// The standard library's matcher recurses for each character.
constexpr std::size_t longest_line = 2000;

class Respeller {
 public:
  explicit Respeller(const Words& flags) {
    for (std::size_t i = 0; i + 1 < flags.size(); ++i) {
      if (flags[i] == "-I") folders_.emplace_back(flags[i + 1]);
    }
  }

  void read(const fs::path& path) {
    std::error_code error;
    if (!fs::is_regular_file(path, error) || !seen_.insert(fs::canonical(path, error)).second)
      return;
    std::ifstream file(path, std::ios::binary);
    std::string text;
    bool has_changed = false;
    bool is_in_launch = false;
    for (std::string line; std::getline(file, line); text += line + '\n') {
      if (line.size() > longest_line) continue;
      follow_include(line, path.parent_path());
      has_changed |= respell_launch(line, is_in_launch);
      has_changed |= respell_register(line);
    }
    if (has_changed) files[path] = std::move(text);
  }

  std::map<fs::path, std::string> files;

 private:
  void follow_include(const std::string& line, const fs::path& own_folder) {
    static const std::regex include(R"re(^\s*#\s*include\s*"([^"]+)")re");
    std::smatch found;
    if (line.find("include") == std::string::npos || !std::regex_search(line, found, include))
      return;
    read(own_folder / found.str(1));
    for (const fs::path& folder : folders_) read(folder / found.str(1));
  }

  // In quotes, in comments and after `operator`, the same characters are no launch.
  static bool respell_launch(std::string& line, bool& is_in_launch) {
    bool has_changed = false;
    std::size_t at = line.find("<< <");
    if (at != std::string::npos && line.rfind("operator", at) == std::string::npos &&
        line.rfind("//", at) == std::string::npos &&
        std::ranges::count(line.substr(0, at), '"') % 2 == 0) {
      line.replace(at, 4, " <<<");
      has_changed = is_in_launch = true;
    }
    if (is_in_launch && (at = line.find(">> >", has_changed ? at : 0)) != std::string::npos) {
      line.replace(at, 4, ">>> ");
      is_in_launch = false;
      respell_launch(line, is_in_launch);
      return true;
    }
    return has_changed;
  }

  static bool respell_register(std::string& line) {
    static const std::regex single(R"((asm.*mov\.[a-z0-9]+\s+%0\s*,\s*)%([a-z]))");
    if (line.find("mov.") == std::string::npos || !std::regex_search(line, single)) return false;
    line = std::regex_replace(line, single, "$1%%$2");
    return true;
  }

  std::vector<fs::path> folders_;
  std::set<fs::path> seen_;
};

}  // namespace

std::map<fs::path, std::string> respelled_files(const fs::path& source, const Words& flags) {
  Respeller respeller(flags);
  respeller.read(source);
  return std::move(respeller.files);
}

}  // namespace cli::cc
