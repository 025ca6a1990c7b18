// The vendors' opaque arrays. Their elements lie packed, in rows and then slices or layers.
#pragma once

#include "runtime/allocation.hpp"
#include "runtime/handles.hpp"

namespace pitchwise::abi::runtime_api {
struct PublicArray;
}  // namespace pitchwise::abi::runtime_api

namespace pitchwise::runtime {

struct Array {
  std::size_t element_size = 0;
  /// In elements. As in the vendors' descriptors, an axis that the array lacks is 0.
  std::size_t width = 0;
  std::size_t height = 0;
  std::size_t depth = 0;
  /// The vendors' numbers, for queries.
  unsigned format = 0;
  unsigned channels = 0;
  unsigned flags = 0;

  std::shared_ptr<Allocation> allocation = {};
  Handle handle = 0;
  /// What the handle points to, where the ABI makes that public.
  std::shared_ptr<abi::runtime_api::PublicArray> public_struct = {};

  [[nodiscard]] std::size_t row_bytes() const { return width * element_size; }
  [[nodiscard]] std::size_t rows() const { return std::max<std::size_t>(height, 1); }
  [[nodiscard]] std::size_t slices() const { return std::max<std::size_t>(depth, 1); }
};

/// Each API knows only its own.
Handles<Array>& arrays(Api api);

/// Allocates an array of the given shape. It has no handle yet.
std::shared_ptr<Array> make_array(Array shape, Device& device, const Context* context,
                                  std::string label = {});

}  // namespace pitchwise::runtime
