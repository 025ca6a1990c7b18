#include "observers/check/finding.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "observers/journal.hpp"

namespace pitchwise::check {
namespace {

using observers::Frame;
using observers::json_string;

constexpr std::size_t most_frames_shown = 3;

std::string title_of(const Party& party) {
  std::string title = party.call.empty() ? "the host" : party.call;
  if (!party.kernel.empty()) title = fmt::format("kernel {}, by {}", party.kernel, title);
  if (!party.stream.empty()) title += fmt::format(", on {}", party.stream);
  return title;
}

// The innermost frames of a library, and those of the user's own code. A framework that is not
// installed passes for the user's, so the innermost frame in the program's main file is shown too.
std::vector<Frame> frames_to_show(const std::vector<Frame>& stack) {
  const auto outermost = std::ranges::find(stack.rbegin(), stack.rend(), false, &Frame::is_library);
  std::string_view main_file = outermost == stack.rend() ? std::string_view() : outermost->file;
  std::vector<Frame> shown;
  std::size_t own = 0;
  for (const Frame& frame : stack) {
    const bool is_main = !frame.is_library && !main_file.empty() && frame.file == main_file;
    if (is_main) main_file = {};
    if (frame.is_library ? own == 0 && shown.size() < most_frames_shown
                         : own++ < most_frames_shown || is_main) {
      shown.push_back(frame);
    }
  }
  return shown;
}

template <class Items, class Convert>
std::string json_array(const Items& items, const Convert& convert) {
  std::vector<std::string> texts(items.size());
  std::ranges::transform(items, texts.begin(), convert);
  return fmt::format("[{}]", fmt::join(texts, ","));
}

std::string json_of_frame(const Frame& frame) {
  return fmt::format(R"({{"function":{},"file":{},"line":{},"binary":{},"library":{}}})",
                     json_string(frame.function), json_string(frame.file), frame.line,
                     json_string(frame.binary), frame.is_library);
}

std::string json_of_party(const Party& party) {
  const Frame& first = party.stack.empty() || !party.kernel_line.file.empty()
                           ? party.kernel_line
                           : own_frame(party.stack);
  return fmt::format(
      R"({{"role":{},"call":{},"kernel":{},"instruction":{},"stream":{},)"
      R"("function":{},"file":{},"line":{},"stack":{},"graph_launch":{},"thread":{}}})",
      json_string(party.role), json_string(party.call), json_string(party.kernel),
      json_string(party.instruction), json_string(party.stream), json_string(first.function),
      json_string(first.file), first.line, json_array(party.stack, json_of_frame),
      json_array(party.graph_launch, json_of_frame), json_string(party.thread));
}

}  // namespace

const char* name_of(Kind kind) {
  constexpr std::array names{"race",          "overlap",    "out-of-bounds",    "use-after-free",
                             "uninitialized", "divergence", "invalid-argument", "stall",
                             "lost-wakeup",   "leak"};
  return names[static_cast<std::size_t>(kind)];
}

std::string printable(std::string_view text) {
  std::string shown;
  for (std::size_t index = 0; index < text.size(); ++index) {
    auto code = static_cast<unsigned char>(text[index]);
    const bool is_c1 = code == 0xc2 && index + 1 < text.size() && (text[index + 1] & 0xe0) == 0x80;
    if (is_c1) code = static_cast<unsigned char>(text[++index]);
    is_c1 || code < ' ' || code == 0x7f ? shown += fmt::format("\\x{:02x}", code)
                                        : shown += text[index];
  }
  return shown;
}

std::string text_of(const Finding& finding) {
  std::string text = fmt::format("{}: {}\n", name_of(finding.kind), printable(finding.message));
  const auto add = [&](std::string_view label, std::string_view line) {
    if (!line.empty()) text += fmt::format("  {:<10}  {}\n", label, printable(line));
  };
  for (const Party& party : finding.parties) {
    if (!party.thread.empty())
      add(party.role, fmt::format("{}: {}", party.thread, party.instruction));
  }
  for (const Party& party : finding.parties) {
    // The threads of a finding are of one launch, which is shown once.
    if (!party.thread.empty() && &party != finding.parties.data()) continue;
    add(party.thread.empty() ? party.role : "launch", title_of(party));
    if (party.thread.empty()) add("", party.instruction);
    const char* lead = "at";
    for (const Frame& frame : frames_to_show(party.stack)) {
      add("", fmt::format("{} {}", lead, show(frame)));
      lead = "from";
    }
    if (!party.graph_launch.empty()) {
      add("", fmt::format("in a graph launched at {}", show(own_frame(party.graph_launch))));
    }
  }
  add("memory", finding.memory);
  add("bytes", finding.bytes);
  for (const std::string& line : finding.picture) add("", line);
  add("fix", finding.fix);
  return text;
}

// The key leaves out addresses, streams and the order of the parties, which vary between repeats.
std::string key_of(const Finding& finding) {
  std::vector<std::string> parts;
  for (const Party& party : finding.parties) {
    if (party.role == "allocation" && finding.parties.size() > 1) continue;
    std::string& part = parts.emplace_back(party.call + party.kernel);
    if (!party.kernel_line.file.empty()) {
      part += show(party.kernel_line);
    } else if (finding.kind != Kind::race || !party.thread.empty()) {
      part += party.instruction;
    }
    for (const Frame& frame : party.stack) part += show(frame);
    for (const Frame& frame : party.graph_launch) part += show(frame);
  }
  std::ranges::sort(parts);
  return fmt::format("{} {} {}", name_of(finding.kind), finding.is_warning, fmt::join(parts, " "));
}

std::string json_of(const Finding& finding) {
  return fmt::format(R"({{"kind":"{}","severity":"{}","count":{},"message":{},"parties":{},)"
                     R"("memory":{},"bytes":{},"picture":{},"fix":{},"text":{}{}}})",
                     name_of(finding.kind), finding.is_warning ? "warning" : "error", finding.count,
                     json_string(finding.message), json_array(finding.parties, json_of_party),
                     json_string(finding.memory), json_string(finding.bytes),
                     json_array(finding.picture, json_string), json_string(finding.fix),
                     json_string(text_of(finding)),
                     finding.former_kind
                         ? fmt::format(R"(,"former_kind":"{}")", name_of(*finding.former_kind))
                         : "");
}

}  // namespace pitchwise::check
