#include "observers/sites/python.hpp"

#include <link.h>

#include <map>
#include <mutex>
#include <utility>

#include "base/shared_library.hpp"
#include "plan/region.hpp"

namespace pitchwise::observers {
namespace {

constexpr std::size_t most_lines = 12;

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
  Function<Object, Object> code_of{"PyFrame_GetCode"};
  Function<Object, Object, const char*> attribute{"PyObject_GetAttrString"};
  Function<Object, Object> to_bytes{"PyUnicode_EncodeFSDefault"};
  Function<const char*, Object> characters{"PyBytes_AsString"};
  Function<void, Object> keep{"Py_IncRef"};
  Function<void, Object> drop{"Py_DecRef"};
  Object none = process.find<void>("_Py_NoneStruct");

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
  while (frame != nullptr && frame != python->none && lines.size() < most_lines) {
    Object code = python->code_of(frame);
    lines.push_back({python->describe(code), python->line_of(frame)});
    python->drop(code);
    python->drop(std::exchange(frame, python->attribute(frame, "f_back")));
  }
  python->drop(frame);
  python->restore_error(error[0], error[1], error[2]);
  python->unlock(state);
  return lines;
}

bool is_in_python(std::uintptr_t address) {
  static const plan::Bounds code =
      segment_that_holds(reinterpret_cast<plan::Address>(interpreter()->innermost.address));
  return address >= code.low && address < code.high;
}

}  // namespace pitchwise::observers
