// The entries of batches: 1D ones, and CUDA_MEMCPY3D_BATCH_OP and hipMemcpy3DBatchOp, which share
// their numbers.
#pragma once

#include "rules/common.hpp"
#include "runtime/queue.hpp"

// NOLINTBEGIN(misc-const-correctness): only some instantiations change their variables
namespace pitchwise::rules {

/// What one vendor accepts in a batch.
struct BatchRules {
  /// Flags that change nothing here, and flags that ask for what we lack.
  unsigned hints;
  unsigned unsupported_flags;
  bool needs_attributes;
  bool allows_empty_spans;
  bool allows_empty_boxes;
};

inline constexpr BatchRules cuda_batches{.hints = hip::hipMemcpyFlagPreferOverlapWithCompute,
                                         .unsupported_flags = 0,
                                         .needs_attributes = true,
                                         .allows_empty_spans = true,
                                         .allows_empty_boxes = false};
inline constexpr BatchRules hip_batches{
    .hints = hip::hipMemcpyFlagPreferOverlapWithCompute | hip::hipMemcpyFlagExtPreferCE,
    .unsupported_flags = hip::hipMemcpyFlagExtOpSwap | hip::hipMemcpyFlagExtOpIndirectSrc |
                         hip::hipMemcpyFlagExtOpIndirectDst,
    .needs_attributes = false,
    .allows_empty_spans = false,
    .allows_empty_boxes = true};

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
  return place(operands, side, DeclaredMemory::anything,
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
void check_attributes(const T& copy, const BatchRules& rules) {
  const auto order = static_cast<unsigned>(copy.srcAccessOrder);
  if (order == 0 || order > cuda::CU_MEMCPY_SRC_ACCESS_ORDER_ANY) {
    base::fail(ErrorCode::invalid_value,
               "srcAccessOrder ({}) is not stream (1), during the call (2) or any (3)", order);
  }
  if ((copy.flags & ~rules.hints) != 0) {
    refuse_flags(copy.flags, rules.hints | rules.unsupported_flags);
  }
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

template <class T>
bool prefers_overlap(const T& copy) {
  if constexpr (requires { T::srcAccessOrder; }) {
    return (copy.flags & cuda::CU_MEMCPY_FLAG_PREFER_OVERLAP_WITH_COMPUTE) != 0;
  }
  return false;
}

template <class T>
std::size_t element_size_of(const T& copy, const runtime::Operands& operands) {
  return element_size_of(is_array(copy.src) ? copy.src.op.array.array : nullptr,
                         is_array(copy.dst) ? copy.dst.op.array.array : nullptr, operands);
}

template <class T, class Operands>
  requires requires { T::srcAccessOrder; }
plan::Region lower(const T& copy, Operands& operands) {
  constexpr BatchRules rules =
      std::same_as<T, cuda::CUDA_MEMCPY3D_BATCH_OP> ? cuda_batches : hip_batches;
  check_attributes(copy, rules);
  plan::Extent extent{copy.extent.width, copy.extent.height, copy.extent.depth};
  if (extent.width == 0 || extent.height == 0 || extent.depth == 0) {
    if (rules.allows_empty_boxes) return {};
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
                                    std::size_t count, const BatchRules& rules) {
  if (attribute_count > count || (attribute_count == 0 && rules.needs_attributes)) {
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

/// One entry of a 1D batch.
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

/// A checked entry of a batch whose operands may be on a device.
template <class Region>
struct Entry {
  Region region;
  runtime::SourceRead read;
};

/// The arguments of cuMemcpyBatchAsync or hipMemcpyBatchAsync.
template <class Address, class Attributes>
class SpanBatch {
 public:
  /// Throws Error for the lists themselves.
  SpanBatch(const Address* dsts, const Address* srcs, const std::size_t* sizes, std::size_t count,
            const Attributes* attributes, const std::size_t* attribute_starts,
            std::size_t attribute_count, const BatchRules& rules)
      : dsts_(dsts),
        srcs_(srcs),
        sizes_(sizes),
        attributes_(attributes),
        starts_(attribute_starts, attribute_count),
        rules_(rules) {
    check_array(dsts, "dsts", count);
    check_array(srcs, "srcs", count);
    check_array(sizes, "sizes", count);
    check_array(attributes, "attrs", attribute_count);
    if (count > 0) check_attribute_indices(attribute_starts, attribute_count, count, rules);
  }

  /// Checks an entry, and binds its operands. Indices count up from 0, and may start again.
  Entry<plan::RegionRef> lower(std::size_t index, runtime::Operands& operands) {
    if (index == 0) next_ = 0;
    if (next_ < starts_.size() && starts_[next_] == index) {
      check_attributes(attributes_[next_], rules_);
      read_ = source_read_of(attributes_[next_++]);
    }
    const plan::RegionRef region = lower_span(dsts_[index], srcs_[index], sizes_[index]);
    if (region.width != 0) {
      operands.bind(region);
    } else if (!rules_.allows_empty_spans) {
      base::fail(ErrorCode::invalid_value, "its size is 0");
    }
    return {region, read_};
  }

 private:
  const Address* dsts_;
  const Address* srcs_;
  const std::size_t* sizes_;
  const Attributes* attributes_;
  std::span<const std::size_t> starts_;
  BatchRules rules_;
  std::size_t next_ = 0;
  runtime::SourceRead read_ = runtime::SourceRead::in_order;
};

}  // namespace pitchwise::rules
// NOLINTEND(misc-const-correctness)
