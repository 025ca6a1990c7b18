// Python's own exceptions, from C++.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>

#include <cstddef>
#include <optional>
#include <string>

namespace binding {

namespace nb = nanobind;

/// What messages call an argument. It becomes text only when there is a message.
struct Name {
  const char* argument;
  std::optional<std::size_t> pair = {};
  std::optional<std::size_t> item = {};

  [[nodiscard]] std::string text() const {
    if (item) return std::string(argument) + "[" + std::to_string(*item) + "]";
    return pair ? std::string(argument) + " of pair " + std::to_string(*pair) : argument;
  }
};

/// The pattern is that of `str.format`.
template <class... Values>
[[noreturn, gnu::cold]] void fail(PyObject* type, const char* pattern, const Values&... values) {
  PyErr_SetObject(type, nb::str(pattern).format(values...).ptr());
  throw nb::python_error();
}

}  // namespace binding
