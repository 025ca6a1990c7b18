// The copies and memsets that take no descriptor.
#include <bit>

#include "abi/common/transfers.hpp"
#include "rules/descriptors.hpp"

namespace pitchwise::abi {
namespace {

using plan::Side;

DeclaredMemory device_claim() { return dialect().copies.device_operand; }

// Linear memory, or a place in an array's first row.
struct End {
  Address address = 0;
  DeclaredMemory claim = DeclaredMemory::anything;
  std::optional<Handle> array = {};
  std::size_t offset = 0;
};

End in_array(Handle array, std::size_t offset) { return {.array = array, .offset = offset}; }

Address bind(runtime::Operands& operands, Side side, const End& end, std::size_t size) {
  if (end.array) {
    const runtime::Array& array = operands.array(side, *end.array);
    return operands.bind(side, array, end.offset, 0, 0, {size, 1, 1}).start;
  }
  if (!plan::fits_after(rules::not_null(end.address, side, ""), size)) {
    base::fail(ErrorCode::overflow, "{} bytes at {:#x} overflow the address space", size,
               end.address);
  }
  operands.bind_span(side, end.claim, end.address, size);
  return end.address;
}

MaybeCopy copy_between(const End& dst, const End& src, std::size_t size) {
  if (size == 0) return std::nullopt;
  runtime::Operands operands(backend().allocations);
  const Address from = bind(operands, Side::source, src, size);
  const Address to = bind(operands, Side::destination, dst, size);
  return std::move(operands).into_copy({from, to, size, {}});
}

}  // namespace

MaybeCopy linear_copy(Address dst, DeclaredMemory dst_claim, Address src, DeclaredMemory src_claim,
                      std::size_t size) {
  return copy_between({dst, dst_claim}, {src, src_claim}, size);
}

MaybeCopy copy_unified(Address dst, Address src, std::size_t size) {
  return copy_between({dst}, {src}, size);
}

MaybeCopy copy_to_device(Address dst, Address src, std::size_t size) {
  return copy_between({dst, device_claim()}, {src, DeclaredMemory::host}, size);
}

MaybeCopy copy_to_host(Address dst, Address src, std::size_t size) {
  return copy_between({dst, DeclaredMemory::host}, {src, device_claim()}, size);
}

MaybeCopy copy_on_device(Address dst, Address src, std::size_t size) {
  return copy_between({dst, device_claim()}, {src, device_claim()}, size);
}

MaybeCopy copy_host_to_array(Handle dst, std::size_t offset, Address src, std::size_t size) {
  return copy_between(in_array(dst, offset), {src, DeclaredMemory::host}, size);
}

MaybeCopy copy_device_to_array(Handle dst, std::size_t offset, Address src, std::size_t size) {
  return copy_between(in_array(dst, offset), {src, device_claim()}, size);
}

MaybeCopy copy_array_to_host(Address dst, Handle src, std::size_t offset, std::size_t size) {
  return copy_between({dst, DeclaredMemory::host}, in_array(src, offset), size);
}

MaybeCopy copy_array_to_device(Address dst, Handle src, std::size_t offset, std::size_t size) {
  return copy_between({dst, device_claim()}, in_array(src, offset), size);
}

MaybeCopy copy_array_to_array(Handle dst, std::size_t dst_offset, Handle src,
                              std::size_t src_offset, std::size_t size) {
  return copy_between(in_array(dst, dst_offset), in_array(src, src_offset), size);
}

MaybeFill box_fill(const plan::PitchedEnd& end, plan::Extent extent, std::uint32_t value,
                   std::size_t element_size) {
  if (extent.width == 0 || extent.height == 0 || extent.depth == 0) return std::nullopt;
  static constexpr plan::FieldNames names{"the pitch", "the slice height",   "",
                                          "",          "the width in bytes", "the height"};
  extent.width = rules::in_bytes(extent.width, element_size);
  plan::PitchedEnd rows = end;
  if (extent.height == 1 && extent.depth == 1) rows.pitch = extent.width;
  if (dialect().copies.memsets_must_be_aligned && (rows.base | rows.pitch) % element_size != 0) {
    refuse(Status::invalid_value, "the address ({:#x}) and pitch ({}) must be multiples of {}",
           rows.base, rows.pitch, element_size);
  }
  runtime::Operands operands(backend().allocations);
  const plan::Placed placed = rules::place(operands, Side::destination, DeclaredMemory::device,
                                           rows, extent, plan::Offsets::free, names);
  static_assert(std::endian::native == std::endian::little);
  return runtime::Fill{runtime::CompactRegion(plan::lower(placed, placed, extent)),
                       std::string(reinterpret_cast<const char*>(&value), element_size),
                       operands[Side::destination]};
}

}  // namespace pitchwise::abi
