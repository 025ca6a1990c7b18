#include "check/sarif.hpp"

#include <fmt/format.h>

#include <pitchwise/machine.hpp>

#include "check/kinds.hpp"

namespace cli::check {
namespace {

namespace fs = std::filesystem;

// Brackets would make links, and braces placeholders (sections 3.11.5 and 3.11.6 of the standard).
Json message_of(std::string_view plain) {
  std::string text;
  for (const char character : plain) {
    if (character == '[' || character == ']' || character == '\\') text += '\\';
    if (character == '{' || character == '}') text += character;
    text += character;
  }
  return {{"text", text}};
}

std::string uri_of(const fs::path& path) {
  std::string uri = path.is_absolute() ? "file://" : "";
  for (const char character : path.string()) {
    const auto code = static_cast<unsigned char>(character);
    const bool is_plain =
        std::isalnum(code) != 0 || std::string_view("/-._~").find(character) != std::string::npos;
    is_plain ? uri += character : uri += fmt::format("%{:02X}", code);
  }
  return uri;
}

// The top of the Git checkout that the current folder lies in, or else that folder.
fs::path source_root() {
  std::error_code ignored;
  for (fs::path folder = fs::current_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    if (fs::exists(folder / ".git", ignored)) return folder;
  }
  return fs::current_path();
}

Json artifact_of(const fs::path& file, const fs::path& root) {
  const fs::path absolute = fs::absolute(file).lexically_normal();
  const fs::path relative = absolute.lexically_relative(root);
  if (relative.empty() || *relative.begin() == "..") return {{"uri", uri_of(absolute)}};
  return {{"uri", uri_of(relative)}, {"uriBaseId", "SRCROOT"}};
}

Json location_of(const Json& party, const fs::path& root, const std::string& program) {
  const std::string call = party.at("call");
  Json location{{"message", message_of(fmt::format("{}: {}", party.at("role").get<std::string>(),
                                                   call.empty() ? "the host" : call))}};
  const std::string file = party.at("file");
  Json& physical = location["physicalLocation"];
  physical["artifactLocation"] = artifact_of(file.empty() ? program : file, root);
  physical["region"]["startLine"] = party.at("line") > 0 ? party.at("line") : Json(1);
  if (const std::string function = party.at("function"); !function.empty()) {
    location["logicalLocations"].push_back(
        {{"fullyQualifiedName", function}, {"kind", "function"}});
  }
  return location;
}

Json result_of(const Json& finding, const fs::path& root, const std::string& program) {
  std::string text = finding.at("message");
  for (const char* part : {"memory", "bytes", "fix"}) {
    const std::string value = finding.at(part);
    if (!value.empty()) text += fmt::format("\n{}: {}", part, value);
  }
  Json result{{"ruleId", finding.at("kind")},
              {"level", finding.at("severity")},
              {"message", message_of(text)},
              {"occurrenceCount", finding.at("count")}};
  for (const Json& party : finding.at("parties")) {
    Json location = location_of(party, root, program);
    if (result.contains("locations")) location["id"] = result["relatedLocations"].size() + 1;
    result[result.contains("locations") ? "relatedLocations" : "locations"].push_back(location);
  }
  if (!result.contains("locations")) {
    result["locations"].push_back(location_of(
        {{"role", "program"}, {"call", program}, {"file", ""}, {"line", 0}, {"function", ""}}, root,
        program));
  }
  return result;
}

}  // namespace

Json sarif_of(const Results& results, const std::string& program) {
  const fs::path root = source_root();
  Json run;
  Json& driver = run["tool"]["driver"];
  driver = {{"name", "pitchwise"}, {"version", pitchwise::info().version}};
  for (const Kind& kind : kinds) {
    driver["rules"].push_back({{"id", kind.name}, {"shortDescription", message_of(kind.meaning)}});
  }
  run["originalUriBaseIds"]["SRCROOT"]["uri"] = uri_of(root / "");

  Json invocation{{"executionSuccessful", true}};
  for (const std::string& gap : results.gaps()) {
    invocation["toolExecutionNotifications"].push_back(
        {{"level", "warning"}, {"message", message_of(gap)}});
  }
  run["invocations"].push_back(invocation);
  run["results"] = Json::array();
  for (const Json& finding : results.findings)
    run["results"].push_back(result_of(finding, root, program));
  return {{"$schema",
           "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
           "sarif-schema-2.1.0.json"},
          {"version", "2.1.0"},
          {"runs", Json::array({run})}};
}

}  // namespace cli::check
