// Copies and memsets. Each form has a function that checks its arguments and gives the command,
// or nothing for no bytes. queued<> makes an entry of it, and graphs.hpp makes nodes.
#pragma once

#include <optional>

#include "abi/common/state.hpp"
#include "abi/common/types.hpp"
#include "runtime/operands.hpp"

namespace pitchwise::abi {

using runtime::DeclaredMemory;
using MaybeCopy = std::optional<runtime::Copy>;
using MaybeFill = std::optional<runtime::Fill>;

/// These make the host wait where the vendor's do; docs/drop-in.md has the table.
void submit(MaybeCopy copy, Handle stream);
void submit(MaybeFill fill, Handle stream);
/// Always makes it wait.
void submit_and_wait(MaybeCopy copy, Handle stream);
/// A plain copy between two contexts is ordered with the legacy streams of both.
void submit_between(MaybeCopy copy, Context& source, Context& destination, Handle stream);

template <auto Lower>
struct Queued;

template <class Command, class... Parameters, Command (*Lower)(Parameters...)>
struct Queued<Lower> {
  static void entry(Parameters... arguments, Handle stream) { submit(Lower(arguments...), stream); }
};

/// The entry with the parameters of `Lower`, and then a stream.
template <auto Lower>
inline constexpr auto& queued = Queued<Lower>::entry;

MaybeCopy linear_copy(Address dst, DeclaredMemory dst_claim, Address src, DeclaredMemory src_claim,
                      std::size_t size);
MaybeCopy copy_unified(Address dst, Address src, std::size_t size);
MaybeCopy copy_to_device(Address dst, Address src, std::size_t size);
MaybeCopy copy_to_host(Address dst, Address src, std::size_t size);
MaybeCopy copy_on_device(Address dst, Address src, std::size_t size);

/// Within the first row of the arrays. Offsets count bytes.
MaybeCopy copy_host_to_array(Handle dst, std::size_t offset, Address src, std::size_t size);
MaybeCopy copy_device_to_array(Handle dst, std::size_t offset, Address src, std::size_t size);
MaybeCopy copy_array_to_host(Address dst, Handle src, std::size_t offset, std::size_t size);
MaybeCopy copy_array_to_device(Address dst, Handle src, std::size_t offset, std::size_t size);
MaybeCopy copy_array_to_array(Handle dst, std::size_t dst_offset, Handle src,
                              std::size_t src_offset, std::size_t size);

/// A box of elements of 1, 2 or 4 bytes. The extent's width counts elements.
MaybeFill box_fill(const plan::PitchedEnd& end, plan::Extent extent, std::uint32_t value,
                   std::size_t element_size);

template <class Element>
MaybeFill fill_2d(Address dst, std::size_t pitch, Element value, std::size_t width,
                  std::size_t height) {
  return box_fill({dst, 0, 0, 0, pitch, height}, {width, height, 1}, value, sizeof(Element));
}

template <class Element>
MaybeFill fill_1d(Address dst, Element value, std::size_t count) {
  return fill_2d(dst, 0, value, count, 1);
}

}  // namespace pitchwise::abi
