// What the checker has found, and its forms as text and as JSON.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "observers/sites/frame.hpp"

namespace pitchwise::check {

enum class Kind : std::uint8_t {
  race,
  overlap,
  out_of_bounds,
  use_after_free,
  uninitialized,
  divergence,
  invalid_argument,
  stall,
  lost_wakeup,
  leak,
};

/// As "use-after-free".
const char* name_of(Kind kind);

/// A call that has a part in a finding. Members are empty where they do not apply.
struct Party {
  /// One word, as "write", "free" or "allocation".
  std::string role;
  std::string call;
  std::string kernel = {};
  /// As "st.global.f32 at fill.cu:12".
  std::string instruction = {};
  std::string stream = {};
  std::vector<observers::Frame> stack = {};
  /// If the call made a graph node: the stack that launched the graph.
  std::vector<observers::Frame> graph_launch = {};
  /// For one thread of a kernel: as "block (1, 0, 0), thread (3, 0, 0)".
  std::string thread = {};
  /// And where that thread is, if the kernel has source lines.
  observers::Frame kernel_line = {};
};

struct Finding {
  Kind kind;
  std::string message;
  std::vector<Party> parties = {};
  std::string memory = {};
  std::string bytes = {};
  std::vector<std::string> picture = {};
  std::string fix = {};
  /// A warning does not fail the run.
  bool is_warning = kind == Kind::lost_wakeup || kind == Kind::leak;
  /// The kind that earlier releases gave it, by which suppression files may know it.
  std::optional<Kind> former_kind = {};
  std::size_t count = 1;
};

/// Escapes the C0 and C1 controls, by which a name could steer a terminal or forge a line.
std::string printable(std::string_view text);

/// Lines for people. Control characters from the program's names are shown as escapes.
std::string text_of(const Finding& finding);

/// Equal for findings that repeat each other, in any process.
std::string key_of(const Finding& finding);

/// One object, on one line.
std::string json_of(const Finding& finding);

}  // namespace pitchwise::check
