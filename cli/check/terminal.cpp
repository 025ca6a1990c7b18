#include "check/terminal.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

namespace cli::check {
namespace {

constexpr const char* red = "1;31";
constexpr const char* green = "1;32";
constexpr const char* yellow = "1;33";
constexpr const char* bold = "1";

bool wants_colour() {
  const char* refusal = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (refusal == nullptr || *refusal == '\0') &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

std::string coloured(const char* colour, std::string_view text) {
  return wants_colour() ? fmt::format("\x1b[{}m{}\x1b[0m", colour, text) : std::string(text);
}

std::string counted(std::uint64_t count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string with_relative_paths(std::string text) {
  std::error_code error;
  const std::string here = fmt::format(" {}/", std::filesystem::current_path(error).string());
  for (auto at = text.find(here); !error && at != std::string::npos; at = text.find(here, at + 1)) {
    text.erase(at + 1, here.size() - 1);
  }
  return text;
}

std::string report_of(const Json& finding) {
  const std::string text = with_relative_paths(finding.at("text"));
  const std::size_t message = text.find(':');
  const std::size_t body = text.find('\n');
  const std::size_t count = finding.at("count");
  return fmt::format("{}{}{}{}\n",
                     coloured(is_error(finding) ? red : yellow,
                              (is_error(finding) ? "" : "warning: ") + text.substr(0, message)),
                     coloured(bold, text.substr(message, body - message)),
                     count > 1 ? fmt::format(" ({} times)", count) : "", text.substr(body));
}

std::string summary_of(const Results& results) {
  const std::vector<std::string> gaps = results.gaps();
  const std::size_t errors = results.errors();
  const std::size_t warnings = results.findings.size() - errors;
  std::vector<std::string> parts;
  if (errors > 0) parts.push_back(coloured(red, counted(errors, "finding")));
  if (warnings > 0) parts.push_back(coloured(yellow, counted(warnings, "warning")));
  if (parts.empty()) parts.push_back(gaps.empty() ? coloured(green, "clean") : "no findings");
  if (results.suppressed > 0) parts.push_back(fmt::format("{} suppressed", results.suppressed));
  if (results.operations > 0)
    parts.push_back(counted(results.operations, "operation") + " checked");
  std::string text = fmt::format("pitchwise: {}{}\n", fmt::join(parts, ", "),
                                 gaps.empty() ? "" : ", but the check is incomplete:");
  for (const std::string& gap : gaps) text += fmt::format("  {}\n", gap);
  for (const std::string& check : results.checks_off) text += fmt::format("  off: {}\n", check);
  return text;
}

}  // namespace

// A closed pipe must not keep the files from being written, so errors are ignored.
void print(const Results& results) {
  std::string text = results.findings.empty() ? "" : "\n";
  for (const Json& finding : results.findings) text += report_of(finding);
  std::fputs((text + summary_of(results)).c_str(), stderr);
}

}  // namespace cli::check
