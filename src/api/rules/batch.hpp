// CUDA_MEMCPY3D_BATCH_OP and hipMemcpy3DBatchOp, which share their numbers.
#pragma once

#include "api/rules/common.hpp"

// NOLINTBEGIN(misc-const-correctness): only some instantiations change their variables
namespace pitchwise::api {

template <class Operand>
bool is_array(const Operand& operand) {
  return static_cast<unsigned>(operand.type) == cuda::CU_MEMCPY_OPERAND_TYPE_ARRAY;
}

template <class Operands, class Operand>
plan::Placed place(Operands& operands, plan::Side side, const Operand& operand,
                   std::size_t element_size, const plan::Extent& extent) {
  static constexpr plan::FieldNames src_names{
      "src.op.ptr.rowLength", "src.op.ptr.layerHeight", "", "", "extent.width", "extent.height"};
  static constexpr plan::FieldNames dst_names{
      "dst.op.ptr.rowLength", "dst.op.ptr.layerHeight", "", "", "extent.width", "extent.height"};
  if (is_array(operand)) {
    if constexpr (on_device<Operands>) {
      const void* handle = operand.op.array.array;
      const auto& offset = operand.op.array.offset;
      return operands.bind(side, array_of(side, handle, operands), in_bytes(offset.x, element_size),
                           offset.y, offset.z, extent);
    }
    refuse_operand(side, ".type", "an array");
  }
  const auto type = static_cast<unsigned>(operand.type);
  if (type != cuda::CU_MEMCPY_OPERAND_TYPE_POINTER) {
    base::fail(ErrorCode::invalid_value, "{}.type ({}) is neither pointer (1) nor array (2)",
               prefix_of(side), type);
  }
  const auto& pointer = operand.op.ptr;
  return place(operands, side, Claim::anything,
               {not_null(to_address(pointer.ptr), side, ".op.ptr.ptr"), 0, 0, 0,
                pointer.rowLength != 0 ? in_bytes(pointer.rowLength, element_size) : extent.width,
                pointer.layerHeight != 0 ? pointer.layerHeight : extent.height},
               extent, plan::Offsets::free, side == plan::Side::source ? src_names : dst_names);
}

[[noreturn]] inline void refuse_flags(unsigned flags, unsigned known) {
  if ((flags & ~known) != 0) {
    base::fail(ErrorCode::invalid_value, "flags ({:#x}) has unknown bits ({:#x})", flags,
               flags & ~known);
  }
  base::fail(ErrorCode::not_supported,
             "flags ({:#x}) asks for a swap or an indirect copy, which are not supported", flags);
}

/// The two members that a 3D entry shares with the attributes of a 1D batch.
template <class T>
void check_attributes(const T& copy, bool is_cuda) {
  const unsigned hints =
      hip::hipMemcpyFlagPreferOverlapWithCompute | (is_cuda ? 0U : hip::hipMemcpyFlagExtPreferCE);
  const unsigned operations = is_cuda ? 0U
                                      : hip::hipMemcpyFlagExtOpSwap |
                                            hip::hipMemcpyFlagExtOpIndirectSrc |
                                            hip::hipMemcpyFlagExtOpIndirectDst;
  const auto order = static_cast<unsigned>(copy.srcAccessOrder);
  if (order == 0 || order > cuda::CU_MEMCPY_SRC_ACCESS_ORDER_ANY) {
    base::fail(ErrorCode::invalid_value,
               "srcAccessOrder ({}) is not stream (1), during the call (2) or any (3)", order);
  }
  if ((copy.flags & ~hints) != 0) refuse_flags(copy.flags, hints | operations);
}

/// Of a descriptor that has been checked.
template <class T>
runtime::SourceRead source_read_of(const T& copy) {
  if constexpr (requires { T::srcAccessOrder; }) {
    return static_cast<runtime::SourceRead>(static_cast<unsigned>(copy.srcAccessOrder) -
                                            cuda::CU_MEMCPY_SRC_ACCESS_ORDER_STREAM);
  }
  return runtime::SourceRead::in_order;
}

/// Whether the source must have been read when the call returns.
template <class T>
bool reads_during_call(const T& copy) {
  return source_read_of(copy) == runtime::SourceRead::during_call;
}

template <class T>
std::size_t element_size_of(const T& copy, const runtime::Operands& operands) {
  return element_size_of(is_array(copy.src) ? copy.src.op.array.array : nullptr,
                         is_array(copy.dst) ? copy.dst.op.array.array : nullptr, operands);
}

template <class T, class Operands>
  requires requires { T::srcAccessOrder; }
plan::Region lower(const T& copy, Operands& operands) {
  constexpr bool is_cuda = std::same_as<T, cuda::CUDA_MEMCPY3D_BATCH_OP>;
  check_attributes(copy, is_cuda);
  plan::Extent extent{copy.extent.width, copy.extent.height, copy.extent.depth};
  if (extent.width == 0 || extent.height == 0 || extent.depth == 0) {
    if (!is_cuda) return {};
    base::fail(ErrorCode::invalid_value, "extent ({}, {}, {}) has a zero, which CUDA forbids",
               extent.width, extent.height, extent.depth);
  }
  std::size_t element = 1;
  if constexpr (on_device<Operands>) {
    element = element_size_of(copy, operands);
    extent.width = in_bytes(extent.width, element);
  }
  const plan::Placed src = place(operands, plan::Side::source, copy.src, element, extent);
  return plan::lower(src, place(operands, plan::Side::destination, copy.dst, element, extent),
                     extent);
}

inline void check_array(const void* array, const char* name, std::size_t count) {
  if (array == nullptr && count > 0) {
    base::fail(ErrorCode::invalid_value, "{} is null, but count is {}", name, count);
  }
}

/// The first entry of each set of attributes of a 1D batch.
inline void check_attribute_indices(const std::size_t* starts, std::size_t attribute_count,
                                    std::size_t count, bool is_cuda) {
  if (attribute_count > count || (attribute_count == 0 && is_cuda)) {
    base::fail(ErrorCode::invalid_value, "{} attributes do not suit {} entries", attribute_count,
               count);
  }
  check_array(starts, "attrsIdxs", attribute_count);
  for (std::size_t index = 0; index < attribute_count; ++index) {
    const std::size_t start = starts[index];
    if (start >= count || (index == 0 ? start != 0 : start <= starts[index - 1])) {
      base::fail(ErrorCode::invalid_value,
                 "attrsIdxs[{}] is {}, but they must start at 0, rise, and stay below {}", index,
                 start, count);
    }
  }
}

// One entry of a 1D batch.

[[gnu::always_inline]] inline plan::RegionRef lower_span(plan::Address dst, plan::Address src,
                                                         std::size_t size) {
  if (size == 0) return {};
  not_null(src, plan::Side::source, "s[entry]");
  not_null(dst, plan::Side::destination, "s[entry]");
  if (!plan::fits_after(std::max(src, dst), size)) {
    base::fail(ErrorCode::overflow, "sizes[entry] ({}) at {:#x} overflows the address space", size,
               std::max(src, dst));
  }
  return {src, dst, size, {}};
}

}  // namespace pitchwise::api
// NOLINTEND(misc-const-correctness)
