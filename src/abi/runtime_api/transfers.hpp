// Copies that take a direction, memsets, and their graph nodes. Offsets and widths in arrays count
// bytes.
#pragma once

#include "abi/common/nodes.hpp"
#include "abi/runtime_api/types.hpp"

namespace pitchwise::abi::runtime_api {

MaybeCopy copy_1d(Address dst, Address src, std::size_t size, hipMemcpyKind kind);
MaybeCopy copy_2d(Address dst, std::size_t dst_pitch, Address src, std::size_t src_pitch,
                  std::size_t width, std::size_t height, hipMemcpyKind kind);
MaybeCopy copy_2d_to_array(Handle dst, std::size_t x, std::size_t y, Address src, std::size_t pitch,
                           std::size_t width, std::size_t height, hipMemcpyKind kind);
MaybeCopy copy_2d_from_array(Address dst, std::size_t pitch, Handle src, std::size_t x,
                             std::size_t y, std::size_t width, std::size_t height,
                             hipMemcpyKind kind);
MaybeCopy copy_2d_between_arrays(Handle dst, std::size_t dst_x, std::size_t dst_y, Handle src,
                                 std::size_t src_x, std::size_t src_y, std::size_t width,
                                 std::size_t height, hipMemcpyKind kind);
/// These run on from row to row.
MaybeCopy copy_to_array(Handle dst, std::size_t x, std::size_t y, Address src, std::size_t size,
                        hipMemcpyKind kind);
MaybeCopy copy_from_array(Address dst, Handle src, std::size_t x, std::size_t y, std::size_t size,
                          hipMemcpyKind kind);
MaybeCopy copy_between_arrays(Handle dst, std::size_t dst_x, std::size_t dst_y, Handle src,
                              std::size_t src_x, std::size_t src_y, std::size_t size,
                              hipMemcpyKind kind);
MaybeCopy copy_3d(const hipMemcpy3DParms* descriptor);

void copy_peer(Address dst, int dst_device, Address src, int src_device, std::size_t size,
               Handle stream);
void copy_3d_peer(const PeerCopy* descriptor, Handle stream);

/// The value's low byte is used.
MaybeFill set_1d(Address dst, int value, std::size_t size);
MaybeFill set_2d(Address dst, std::size_t pitch, int value, std::size_t width, std::size_t height);
MaybeFill set_3d(hipPitchedPtr dst, int value, hipExtent extent);

Work copy_1d_work(Address dst, Address src, std::size_t size, hipMemcpyKind kind);
Work copy_3d_work(const hipMemcpy3DParms* descriptor);
void get_copy_parameters(Handle node, hipMemcpy3DParms* descriptor);

}  // namespace pitchwise::abi::runtime_api
