// Copies that a vendor's struct describes, and batches.
#pragma once

#include <bit>

#include "abi/common/transfers.hpp"
#include "rules/descriptors.hpp"

namespace pitchwise::abi {

template <class Descriptor>
MaybeCopy described_copy(const Descriptor* descriptor) {
  runtime::Operands operands(backend().allocations);
  const plan::Region region = rules::lower(required(descriptor, "the descriptor"), operands);
  if (region.empty()) return std::nullopt;
  return std::move(operands).into_copy(region);
}

/// A copy as pitches, for a graph node that has no descriptor of the type that is asked for.
struct PitchedCopy {
  struct End {
    Address address;
    std::size_t pitch;
    std::size_t slice_height;
  } src, dst;
  plan::Extent extent;
};
/// Throws Error if the node is not one copy.
PitchedCopy pitched_copy_of(const runtime::Work& work);

/// Fills in a CUDA_MEMCPY3D or HIP_MEMCPY3D. `unified` is its memory type for any address.
template <class Descriptor, class MemoryType>
Descriptor descriptor_for(const runtime::Work& work, MemoryType unified) {
  if (const auto* given = std::any_cast<Descriptor>(&work.parameters)) return *given;
  const auto [src, dst, extent] = pitched_copy_of(work);
  Descriptor copy{};
  using Size = decltype(copy.Depth);
  copy.srcMemoryType = copy.dstMemoryType = unified;
  copy.srcDevice = std::bit_cast<decltype(copy.srcDevice)>(src.address);
  copy.dstDevice = std::bit_cast<decltype(copy.dstDevice)>(dst.address);
  copy.srcPitch = static_cast<Size>(src.pitch);
  copy.dstPitch = static_cast<Size>(dst.pitch);
  copy.srcHeight = static_cast<Size>(src.slice_height);
  copy.dstHeight = static_cast<Size>(dst.slice_height);
  copy.WidthInBytes = static_cast<Size>(extent.width);
  copy.Height = static_cast<Size>(extent.height);
  copy.Depth = static_cast<Size>(extent.depth);
  return copy;
}

/// `failed` may be null. It gets the entry at fault, and else SIZE_MAX. A batch that is refused
/// queues nothing.
void copy_batch(const Address* dsts, const Address* srcs, const std::size_t* sizes,
                std::size_t count, const CopyAttributes* attributes,
                const std::size_t* attribute_starts, std::size_t attribute_count,
                std::size_t* failed, Handle stream);
/// `entries` are the calling vendor's.
void copy_3d_batch(std::size_t count, const void* entries, std::size_t* failed,
                   unsigned long long flags, Handle stream);

}  // namespace pitchwise::abi
