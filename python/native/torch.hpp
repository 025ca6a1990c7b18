// A quick way to PyTorch's tensors in host memory: DLPack's table of C functions.
#pragma once

#include <nanobind/ndarray.h>

#include <optional>

namespace binding {

/// Nothing, and no exception, unless `object` is a plain tensor on the host whose `__dlpack__`
/// would lend its memory. The shape and strides last only until Python code runs.
std::optional<nanobind::dlpack::dltensor> host_tensor_of(nanobind::handle object);

}  // namespace binding
