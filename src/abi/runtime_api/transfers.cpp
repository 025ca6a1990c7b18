#include "abi/runtime_api/transfers.hpp"

#include "abi/common/arrays.hpp"

namespace pitchwise::abi::runtime_api {

namespace {

using plan::Side;

// Pitched memory, or a place in an array.
struct End {
  Address address = 0;
  std::size_t pitch = 0;
  std::optional<Handle> array = {};
  std::size_t x = 0;
  std::size_t y = 0;
};

End in_array(Handle array, std::size_t x, std::size_t y) {
  return {.array = array, .x = x, .y = y};
}

plan::Placed place(runtime::Operands& operands, Side side, const End& end,
                   const plan::Extent& extent, hipMemcpyKind kind) {
  if (end.array) return operands.bind(side, *array_for(*end.array), end.x, end.y, 0, extent);
  const char* name = side == Side::source ? "spitch" : "dpitch";
  if (end.pitch < extent.width) {
    refuse(Status::invalid_pitch, "{} ({}) is less than width ({})", name, end.pitch, extent.width);
  }
  rules::check_max_pitch(end.pitch, name);
  return rules::place(operands, side, rules::claim_of(kind, side),
                      {rules::not_null(end.address, side, ""), 0, 0, 0, end.pitch, extent.height},
                      extent, plan::Offsets::free, {name, "height", "", "", "width", "height"});
}

MaybeCopy copy_rows(const End& dst, const End& src, std::size_t width, std::size_t height,
                    hipMemcpyKind kind) {
  rules::claim_of(kind, Side::source);  // a bad kind is refused even for no bytes
  if (width == 0 || height == 0) return std::nullopt;
  const plan::Extent extent{width, height, 1};
  runtime::Operands operands(backend().allocations);
  const plan::Placed from = place(operands, Side::source, src, extent, kind);
  const plan::Placed to = place(operands, Side::destination, dst, extent, kind);
  return std::move(operands).into_copy(plan::lower(from, to, extent));
}

Address address_in(Handle array, Side side, std::size_t x, std::size_t y) {
  return runtime::Operands(backend().allocations)
      .bind(side, *array_for(array), x, y, 0, {1, 1, 1})
      .start;
}

}  // namespace

MaybeCopy copy_1d(Address dst, Address src, std::size_t size, hipMemcpyKind kind) {
  if (size == 0) return std::nullopt;
  return linear_copy(dst, rules::claim_of(kind, Side::destination), src,
                     rules::claim_of(kind, Side::source), size);
}

MaybeCopy copy_2d(Address dst, std::size_t dst_pitch, Address src, std::size_t src_pitch,
                  std::size_t width, std::size_t height, hipMemcpyKind kind) {
  return copy_rows({dst, dst_pitch}, {src, src_pitch}, width, height, kind);
}

MaybeCopy copy_2d_to_array(Handle dst, std::size_t x, std::size_t y, Address src, std::size_t pitch,
                           std::size_t width, std::size_t height, hipMemcpyKind kind) {
  return copy_rows(in_array(dst, x, y), {src, pitch}, width, height, kind);
}

MaybeCopy copy_2d_from_array(Address dst, std::size_t pitch, Handle src, std::size_t x,
                             std::size_t y, std::size_t width, std::size_t height,
                             hipMemcpyKind kind) {
  return copy_rows({dst, pitch}, in_array(src, x, y), width, height, kind);
}

MaybeCopy copy_2d_between_arrays(Handle dst, std::size_t dst_x, std::size_t dst_y, Handle src,
                                 std::size_t src_x, std::size_t src_y, std::size_t width,
                                 std::size_t height, hipMemcpyKind kind) {
  return copy_rows(in_array(dst, dst_x, dst_y), in_array(src, src_x, src_y), width, height, kind);
}

MaybeCopy copy_to_array(Handle dst, std::size_t x, std::size_t y, Address src, std::size_t size,
                        hipMemcpyKind kind) {
  if (size == 0) return std::nullopt;
  return copy_1d(address_in(dst, Side::destination, x, y), src, size, kind);
}

MaybeCopy copy_from_array(Address dst, Handle src, std::size_t x, std::size_t y, std::size_t size,
                          hipMemcpyKind kind) {
  if (size == 0) return std::nullopt;
  return copy_1d(dst, address_in(src, Side::source, x, y), size, kind);
}

MaybeCopy copy_between_arrays(Handle dst, std::size_t dst_x, std::size_t dst_y, Handle src,
                              std::size_t src_x, std::size_t src_y, std::size_t size,
                              hipMemcpyKind kind) {
  if (size == 0) return std::nullopt;
  return copy_to_array(dst, dst_x, dst_y, address_in(src, Side::source, src_x, src_y), size, kind);
}

MaybeCopy copy_3d(const hipMemcpy3DParms* descriptor) { return described_copy(descriptor); }

void copy_peer(Address dst, int dst_device, Address src, int src_device, std::size_t size,
               Handle stream) {
  Context& source = *primary_context(src_device);
  Context& destination = *primary_context(dst_device);
  submit_between(copy_on_device(dst, src, size), source, destination, stream);
}

void copy_3d_peer(const PeerCopy* descriptor, Handle stream) {
  const PeerCopy& peer = required(descriptor, "the descriptor");
  const hipMemcpy3DParms copy{
      peer.srcArray, peer.srcPos, peer.srcPtr, peer.dstArray,
      peer.dstPos,   peer.dstPtr, peer.extent, vendor::hip::hipMemcpyDeviceToDevice};
  Context& source = *primary_context(peer.srcDevice);
  Context& destination = *primary_context(peer.dstDevice);
  submit_between(copy_3d(&copy), source, destination, stream);
}

MaybeFill set_1d(Address dst, int value, std::size_t size) {
  return fill_1d(dst, static_cast<std::uint8_t>(value), size);
}

MaybeFill set_2d(Address dst, std::size_t pitch, int value, std::size_t width, std::size_t height) {
  return set_3d({reinterpret_cast<void*>(dst), pitch, width, height}, value, {width, height, 1});
}

MaybeFill set_3d(hipPitchedPtr dst, int value, hipExtent extent) {
  const std::size_t slice_height = dst.ysize != 0 ? dst.ysize : extent.height;
  return box_fill({plan::address_of(dst.ptr), 0, 0, 0, dst.pitch, slice_height},
                  {extent.width, extent.height, extent.depth}, static_cast<std::uint8_t>(value), 1);
}

Work copy_1d_work(Address dst, Address src, std::size_t size, hipMemcpyKind kind) {
  return copy_work(copy_1d(dst, src, size, kind));
}

Work copy_3d_work(const hipMemcpy3DParms* descriptor) { return described_work(descriptor); }

void get_copy_parameters(Handle node, hipMemcpy3DParms* descriptor) {
  hipMemcpy3DParms& out = required(descriptor, "the output");
  const Work& work = work_of_node(node, Work::Kind::copy);
  if (const auto* given = std::any_cast<hipMemcpy3DParms>(&work.parameters)) {
    out = *given;
    return;
  }
  const PitchedCopy copy = pitched_copy_of(work);
  const auto pointer_to = [&](const PitchedCopy::End& end) {
    return hipPitchedPtr{reinterpret_cast<void*>(end.address), end.pitch, copy.extent.width,
                         end.slice_height};
  };
  out = {};
  out.srcPtr = pointer_to(copy.src);
  out.dstPtr = pointer_to(copy.dst);
  out.extent = {copy.extent.width, copy.extent.height, copy.extent.depth};
  out.kind = vendor::hip::hipMemcpyDefault;
}

}  // namespace pitchwise::abi::runtime_api
