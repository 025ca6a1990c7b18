#include "observers/sites/python.hpp"

#include <link.h>

#include <map>
#include <mutex>
#include <utility>

#include "base/shared_library.hpp"
#include "observers/sites/libraries.hpp"
#include "plan/region.hpp"

namespace pitchwise::observers {
namespace {

constexpr std::size_t innermost_lines = 12;
// Of the user's own lines beyond those, so many are kept at each end.
constexpr std::size_t own_lines_at_each_end = 8;

using Object = void*;

constexpr base::SharedLibrary process;

// Calls a function of the stable ABI. All that are used here exist in Python 3.9 and later.
template <class Result, class... Parameters>
struct Function {
  explicit Function(const char* name) : address(process.find<Result(Parameters...)>(name)) {}
  __attribute__((no_sanitize("undefined"))) Result operator()(Parameters... arguments) const {
    return address(arguments...);
  }

  Result (*address)(Parameters...);
};

struct Interpreter {
  Function<int> is_running{"Py_IsInitialized"};
  Function<void*> this_thread{"PyGILState_GetThisThreadState"};
  Function<int> lock{"PyGILState_Ensure"};
  Function<void, int> unlock{"PyGILState_Release"};
  Function<void, Object*, Object*, Object*> save_error{"PyErr_Fetch"};
  Function<void, Object, Object, Object> restore_error{"PyErr_Restore"};
  Function<Object> innermost{"PyEval_GetFrame"};
  Function<int, Object> line_of{"PyFrame_GetLineNumber"};
  Function<Object, Object> caller_of{"PyFrame_GetBack"};
  Function<Object, Object> code_of{"PyFrame_GetCode"};
  Function<Object, Object, const char*> attribute{"PyObject_GetAttrString"};
  Function<Object, Object> to_bytes{"PyUnicode_EncodeFSDefault"};
  Function<const char*, Object> characters{"PyBytes_AsString"};
  Function<void, Object> keep{"Py_IncRef"};
  Function<void, Object> drop{"Py_DecRef"};

  /// A reference to each code object is kept, so that no other object gets its address.
  std::map<Object, Frame> codes;
  std::mutex codes_mutex;  // for builds without a global lock

  [[nodiscard]] std::string text_of(Object code, const char* name) const {
    Object value = attribute(code, name);
    Object bytes = value != nullptr ? to_bytes(value) : nullptr;
    std::string text = bytes != nullptr ? characters(bytes) : "";
    drop(bytes);
    drop(value);
    return text;
  }

  const Frame* describe(Object code) {
    {
      const std::scoped_lock guard(codes_mutex);
      if (const auto known = codes.find(code); known != codes.end()) return &known->second;
    }
    Frame frame{text_of(code, "co_name"), text_of(code, "co_filename")};
    frame.is_library = is_in_library(frame);
    keep(code);
    const std::scoped_lock guard(codes_mutex);
    return &codes.emplace(code, std::move(frame)).first->second;
  }
};

Interpreter* interpreter() {
  static Interpreter* const only =
      process.find<void>("PyFrame_GetCode") != nullptr ? new Interpreter : nullptr;
  return only;
}

plan::Bounds segment_that_holds(plan::Address address) {
  plan::Bounds found{address, address};
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t /*size*/, void* argument) {
        auto& bounds = *static_cast<plan::Bounds*>(argument);
        for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
          const plan::Address start = object->dlpi_addr + segment.p_vaddr;
          if (segment.p_type != PT_LOAD || bounds.low - start >= segment.p_memsz) continue;
          bounds = {start, start + segment.p_memsz};
          return 1;
        }
        return 0;
      },
      &found);
  return found;
}

// The outermost code is the user's even if it was made from text, as by `python -c`.
void mark_generated(std::span<PythonLine> lines) {
  for (std::size_t level = lines.size(); level-- > 1;) {
    const PythonLine& caller = lines[level];
    PythonLine& callee = lines[level - 1];
    callee.is_library |= is_made_from_text(*callee.code) &&
                         (caller.is_library || caller.code->file != callee.code->file);
  }
}

void shorten(std::vector<PythonLine>& lines) {
  if (lines.size() <= innermost_lines) return;
  lines.erase(std::remove_if(lines.begin() + innermost_lines, lines.end(),
                             [](const PythonLine& line) { return line.is_library; }),
              lines.end());
  if (lines.size() <= innermost_lines + (2 * own_lines_at_each_end)) return;
  lines.erase(lines.begin() + innermost_lines + own_lines_at_each_end,
              lines.end() - own_lines_at_each_end);
}

}  // namespace

std::vector<PythonLine> python_stack() {
  Interpreter* const python = interpreter();
  if (python == nullptr || python->is_running() == 0 || python->this_thread() == nullptr) return {};
  const int state = python->lock();
  std::array<Object, 3> error{};
  python->save_error(error.data(), &error[1], &error[2]);
  std::vector<PythonLine> lines;
  Object frame = python->innermost();
  python->keep(frame);
  while (frame != nullptr) {
    Object code = python->code_of(frame);
    const Frame* described = python->describe(code);
    // Finding a line takes time, and shorten() drops these.
    const bool is_dropped = described->is_library && lines.size() >= innermost_lines;
    lines.push_back({described, is_dropped ? 0 : python->line_of(frame), described->is_library});
    python->drop(code);
    python->drop(std::exchange(frame, python->caller_of(frame)));
  }
  python->restore_error(error[0], error[1], error[2]);
  python->unlock(state);
  mark_generated(lines);
  shorten(lines);
  return lines;
}

bool is_in_python(std::uintptr_t address) {
  static const plan::Bounds code =
      segment_that_holds(reinterpret_cast<plan::Address>(interpreter()->innermost.address));
  return address >= code.low && address < code.high;
}

}  // namespace pitchwise::observers
