// hipMemcpy3DParms.
#pragma once

#include "rules/common.hpp"

// NOLINTBEGIN(misc-const-correctness): only some instantiations change their variables
namespace pitchwise::rules {

/// What a kind says of one end. Throws Error for a number that is no kind.
inline DeclaredMemory claim_of(hip::hipMemcpyKind kind, plan::Side side) {
  if (kind > hip::hipMemcpyDefault && kind != hip::hipMemcpyDeviceToDeviceNoCU) {
    base::fail(ErrorCode::invalid_direction, "kind ({}) is not a hipMemcpyKind",
               static_cast<unsigned>(kind));
  }
  const auto other_end_only =
      side == plan::Side::source ? hip::hipMemcpyHostToDevice : hip::hipMemcpyDeviceToHost;
  if (kind == hip::hipMemcpyDefault) return DeclaredMemory::anything;
  return kind == hip::hipMemcpyHostToHost || kind == other_end_only
             ? DeclaredMemory::host
             : DeclaredMemory::device_or_mapped;
}

template <class Operands>
plan::Placed place(Operands& operands, plan::Side side, const hip::hipMemcpy3DParms& copy,
                   const plan::Extent& extent) {
  static constexpr plan::FieldNames src_names{"srcPtr.pitch", "srcPtr.ysize", "srcPos.x",
                                              "srcPos.y",     "extent.width", "extent.height"};
  static constexpr plan::FieldNames dst_names{"dstPtr.pitch", "dstPtr.ysize", "dstPos.x",
                                              "dstPos.y",     "extent.width", "extent.height"};
  const bool source = side == plan::Side::source;
  const plan::FieldNames& names = source ? src_names : dst_names;
  const void* handle = source ? copy.srcArray : copy.dstArray;
  const hip::hipPitchedPtr& pitched = source ? copy.srcPtr : copy.dstPtr;
  const hip::hipPos& pos = source ? copy.srcPos : copy.dstPos;
  const char* prefix = prefix_of(side);
  if (handle != nullptr && pitched.ptr != nullptr) {
    base::fail(ErrorCode::invalid_value, "{0}Array and {0}Ptr.ptr are both set", prefix);
  }
  if (handle != nullptr) {
    if constexpr (on_device<Operands>) {
      const runtime::Array& array = array_of(side, handle, operands);
      return operands.bind(side, array, in_bytes(pos.x, array.element_size), pos.y, pos.z, extent);
    }
    refuse_operand(side, "Array", "an array");
  }
  const plan::Address base = not_null(to_address(pitched.ptr), side, "Ptr.ptr");
  if (pitched.pitch < pitched.xsize) {
    runtime::refuse(runtime::Status::invalid_pitch,
                    "{0}Ptr.pitch ({1}) is less than {0}Ptr.xsize ({2})", prefix, pitched.pitch,
                    pitched.xsize);
  }
  if (pitched.ysize == 0 && pos.y != 0) {
    base::fail(ErrorCode::invalid_pitch,
               "{0}Ptr.ysize is 0, which leaves no room for {0}Pos.y ({1})", prefix, pos.y);
  }
  if constexpr (on_device<Operands>) check_max_pitch(pitched.pitch, names.pitch);
  const std::size_t slice_height = pitched.ysize != 0 ? pitched.ysize : extent.height;
  return place(operands, side, claim_of(copy.kind, side),
               {base, pos.x, pos.y, pos.z, pitched.pitch, slice_height}, extent,
               plan::Offsets::within_pitch, names);
}

template <class Operands>
plan::Region lower(const hip::hipMemcpy3DParms& copy, Operands& operands) {
  const bool needs_device = names_device(claim_of(copy.kind, plan::Side::source)) ||
                            names_device(claim_of(copy.kind, plan::Side::destination));
  if (needs_device && !on_device<Operands>) {
    base::fail(ErrorCode::not_supported,
               "kind ({}) names device memory, and this call copies host memory only",
               static_cast<unsigned>(copy.kind));
  }
  plan::Extent extent{copy.extent.width, copy.extent.height, copy.extent.depth};
  if (extent.width == 0 || extent.height == 0 || extent.depth == 0) return {};
  if constexpr (on_device<Operands>) {
    extent.width = in_bytes(extent.width, element_size_of(copy.srcArray, copy.dstArray, operands));
  }
  const plan::Placed src = place(operands, plan::Side::source, copy, extent);
  return plan::lower(src, place(operands, plan::Side::destination, copy, extent), extent);
}

}  // namespace pitchwise::rules
// NOLINTEND(misc-const-correctness)
