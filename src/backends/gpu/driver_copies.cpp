#include "backends/gpu/driver_copies.hpp"

#include "backends/gpu/choice.hpp"

namespace pitchwise::gpu {
namespace {

cuda::CUmemcpy3DOperand operand_of(const plan::RegionRef& region, plan::Side side) {
  cuda::CUmemcpy3DOperand operand{};
  operand.type = cuda::CU_MEMCPY_OPERAND_TYPE_POINTER;
  auto& pointer = operand.op.ptr;
  pointer.ptr = region.start(side);
  pointer.rowLength = base::magnitude(region.axes[0].stride(side));
  if (region.axes.size() == 2) {
    pointer.layerHeight = base::magnitude(region.axes[1].stride(side)) / pointer.rowLength;
  }
  return operand;
}

// One end of a CUDA_MEMCPY3D.
struct End {
  cuda::CUmemorytype type = cuda::CU_MEMORYTYPE_UNIFIED;
  cuda::CUdeviceptr pointer = 0;
  cuda::CUarray array = nullptr;
  cuda::CUoffset3D offset = {};
  std::size_t pitch = 0;
  std::size_t height = 0;
};

End end_of(const cuda::CUmemcpy3DOperand& operand, const cuda::CUextent3D& extent,
           std::size_t element_size) {
  if (operand.type == cuda::CU_MEMCPY_OPERAND_TYPE_ARRAY) {
    const cuda::CUoffset3D& offset = operand.op.array.offset;
    return {.type = cuda::CU_MEMORYTYPE_ARRAY,
            .array = operand.op.array.array,
            .offset = {offset.x * element_size, offset.y, offset.z}};
  }
  const auto& pointer = operand.op.ptr;
  return {.pointer = pointer.ptr,
          .pitch = std::max(pointer.rowLength, extent.width) * element_size,
          .height = std::max(pointer.layerHeight, extent.height)};
}

cuda::CUDA_MEMCPY3D descriptor_of(const cuda::CUDA_MEMCPY3D_BATCH_OP& entry,
                                  std::size_t element_size) {
  const End src = end_of(entry.src, entry.extent, element_size);
  const End dst = end_of(entry.dst, entry.extent, element_size);
  // clang-format off
  return {src.offset.x, src.offset.y, src.offset.z, 0, src.type, nullptr, src.pointer, src.array,
          nullptr, src.pitch, src.height,
          dst.offset.x, dst.offset.y, dst.offset.z, 0, dst.type, nullptr, dst.pointer, dst.array,
          nullptr, dst.pitch, dst.height,
          entry.extent.width * element_size, entry.extent.height, entry.extent.depth};
  // clang-format on
}

}  // namespace

void DriverCopies::add(const plan::RegionRef& region) {
  if (region.axes.empty()) {
    dsts_.push_back(region.dst);
    srcs_.push_back(region.src);
    sizes_.push_back(region.width);
  } else if (is_pitched(region)) {
    const std::size_t depth = region.axes.size() == 2 ? region.axes[1].extent : 1;
    add({operand_of(region, plan::Side::source),
         operand_of(region, plan::Side::destination),
         {region.width, region.axes[0].extent, depth},
         cuda::CU_MEMCPY_SRC_ACCESS_ORDER_STREAM,
         flags_},
        1);
  } else {
    // The shortest axis leaves the fewest copies.
    const auto shortest = std::ranges::min_element(region.axes, {}, &plan::Axis::extent);
    plan::Region rest(region);
    const plan::Axis axis = rest.remove(static_cast<std::size_t>(shortest - region.axes.begin()));
    for (std::size_t step = 0; step < axis.extent; ++step) {
      add({plan::stepped(rest.src, step, axis.src), plan::stepped(rest.dst, step, axis.dst),
           rest.width, rest.axes()});
    }
  }
}

void DriverCopies::add(const cuda::CUDA_MEMCPY3D_BATCH_OP& entry, std::size_t element_size) {
  boxes_.push_back(entry);
  element_sizes_.push_back(element_size);
}

void DriverCopies::submit(const Target& target, bool prefers_batch) const {
  const bool is_bridged = is_legacy(target.stream);
  if (target.graph != nullptr || (is_bridged && size() < tuning::bridged_copies) ||
      (size() == 1 && !prefers_batch && flags_ == 0)) {
    return submit_one_by_one(target.stream);
  }
  if (!is_bridged) return submit_batches(target.stream);
  // Threads need no lock here: another's record can only move an event to later work.
  const auto order = [](StreamHandle first, EventHandle event, StreamHandle second) {
    driver().cuEventRecord(event, first);
    driver().cuStreamWaitEvent(second, event, 0);
  };
  const Card& card = target.card;
  order(target.stream, card.bridge_ends[0], card.legacy_bridge);
  submit_batches(card.legacy_bridge);
  order(card.legacy_bridge, card.bridge_ends[1], target.stream);
}

void DriverCopies::submit_batches(StreamHandle stream) const {
  std::size_t failed = 0;
  if (!sizes_.empty()) {
    const cuda::CUmemcpyAttributes attributes{
        cuda::CU_MEMCPY_SRC_ACCESS_ORDER_STREAM, {}, {}, flags_};
    const std::size_t first = 0;
    driver().cuMemcpyBatchAsync(dsts_.data(), srcs_.data(), sizes_.data(), sizes_.size(),
                                &attributes, &first, 1, &failed, stream);
  }
  if (!boxes_.empty()) {
    driver().cuMemcpy3DBatchAsync(boxes_.size(), boxes_.data(), &failed, 0, stream);
  }
}

void DriverCopies::submit_one_by_one(StreamHandle stream) const {
  for (std::size_t index = 0; index < sizes_.size(); ++index) {
    driver().cuMemcpyAsync(dsts_[index], srcs_[index], sizes_[index], stream);
  }
  for (std::size_t index = 0; index < boxes_.size(); ++index) {
    const cuda::CUDA_MEMCPY3D descriptor = descriptor_of(boxes_[index], element_sizes_[index]);
    driver().cuMemcpy3DAsync(&descriptor, stream);
  }
}

}  // namespace pitchwise::gpu
