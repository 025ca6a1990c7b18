#include "cc/respelling.hpp"

#include <fstream>
#include <regex>
#include <set>
#include <sstream>

namespace cli::cc {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t nowhere = std::string::npos;

bool is_in_word(char each) {
  return std::isalnum(static_cast<unsigned char>(each)) != 0 || each == '_';
}

// Where the comment or the literal that starts here ends; `at` itself if none does.
std::size_t end_of_text(const std::string& file, std::size_t at) {
  const auto past = [&](const std::string& end, std::size_t from) {
    return std::min(file.find(end, from), file.size() - end.size()) + end.size();
  };
  if (file.compare(at, 2, "//") == 0) return past("\n", at);
  if (file.compare(at, 2, "/*") == 0) return past("*/", at + 2);
  const char quote = file[at];
  const char before = at > 0 ? file[at - 1] : ' ';
  if (quote != '"' && (quote != '\'' || std::isxdigit(static_cast<unsigned char>(before)) != 0))
    return at;
  if (const std::size_t open = file.find('(', at);
      quote == '"' && before == 'R' && open != nowhere) {
    return past(')' + file.substr(at + 1, open - at - 1) + '"', open);
  }
  for (++at; at < file.size() && file[at] != quote && file[at] != '\n'; ++at)
    at += file[at] == '\\' ? 1U : 0U;
  return std::min(at + 1, file.size());
}

// With spaces in place of its comments and literals.
std::string code_of(const std::string& file) {
  std::string code = file;
  for (std::size_t at = 0; at < file.size();) {
    const std::size_t end = end_of_text(file, at);
    if (end > at) code.replace(at, end - at, end - at, ' ');
    at = std::max(end, at + 1);
  }
  return code;
}

void respell_launches(std::string& file, const std::string& code) {
  for (std::size_t at = 0; (at = code.find("<< <", at + 1)) != nowhere;) {
    const std::size_t end = code.find(">> >", at);
    const std::string_view before =
        std::string_view(code).substr(0, code.find_last_not_of(' ', at - 1) + 1);
    if (before.ends_with("operator")) continue;
    file.replace(at, 4, " <<<");
    if (end < code.find(';', at)) file.replace(end, 4, ">>> ");
  }
}

// From the end, since the file grows. Only a statement with operands gives % a meaning.
void respell_registers(std::string& file, const std::string& code) {
  static const std::regex single(R"((mov\.[a-z0-9]+\s+%0\s*,\s*)%([a-z]))");
  for (std::size_t at = code.size(); at > 0 && (at = code.rfind("asm", at - 1)) != nowhere;) {
    const std::size_t end = std::min(code.find(';', at), code.size());
    const std::string_view rest = std::string_view(code).substr(at, end - at);
    const bool is_keyword = rest.starts_with("asm__") || (rest.size() > 3 && !is_in_word(rest[3]));
    if (!is_keyword || rest.find(':') == nowhere) continue;
    file.replace(at, end - at, std::regex_replace(file.substr(at, end - at), single, "$1%%$2"));
  }
}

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
    std::stringstream lines;
    lines << std::ifstream(path, std::ios::binary).rdbuf();
    const std::string original = lines.str();
    for (std::string line; std::getline(lines, line);) follow_include(line, path.parent_path());
    const std::string code = code_of(original);
    std::string text = original;
    respell_launches(text, code);
    respell_registers(text, code);
    if (text != original) files[path] = std::move(text);
  }

  std::map<fs::path, std::string> files;

 private:
  void follow_include(const std::string& line, const fs::path& own_folder) {
    static const std::regex include(R"re(^\s*#\s*include\s*"([^"]+)")re");
    std::smatch found;
    if (line.substr(0, 20).find("include") == nowhere || !std::regex_search(line, found, include))
      return;
    read(own_folder / found.str(1));
    for (const fs::path& folder : folders_) read(folder / found.str(1));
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
