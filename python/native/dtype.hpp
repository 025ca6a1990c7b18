// One name for each element type, whichever protocol describes it: NumPy's, such as "float32".
#pragma once

#include <nanobind/ndarray.h>

#include <string>
#include <string_view>

namespace binding {

/// For a buffer's format that is one number in this machine's byte order; else empty.
std::string_view number_name(std::string_view format, std::size_t size);

/// For a DLPack type of whole bytes.
std::string dlpack_name(nanobind::dlpack::dtype type);

}  // namespace binding
