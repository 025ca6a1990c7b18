// The Python stack of a caller, through the interpreter's stable ABI if the process has one.
#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "observers/sites/frame.hpp"

namespace pitchwise::observers {

struct PythonLine {
  /// The function and its file. Never freed.
  const Frame* code;
  int line;
  bool is_library;

  friend auto operator<=>(const PythonLine&, const PythonLine&) = default;
};

/// Innermost first; empty unless this thread is one of Python's. Takes the interpreter's lock.
/// Of a deep stack it keeps the innermost lines, and beyond them only the user's own.
std::vector<PythonLine> python_stack();

/// Whether an address lies in the interpreter's own code.
bool is_in_python(std::uintptr_t address);

inline Frame frame_of(const PythonLine& line) {
  return {line.code->function, line.code->file, line.line, {}, line.is_library};
}

}  // namespace pitchwise::observers
