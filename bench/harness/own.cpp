// Pitchwise as a contestant, called as a user would: by the vendors' descriptors where they can
// describe the work, else by views.
#include <optional>

#include "harness/contestant.hpp"

namespace bench {
namespace {

namespace cuda = pitchwise::vendor::cuda;
namespace hip = pitchwise::vendor::hip;

std::optional<hip::hipMemcpy3DBatchOp> as_batch_op(const Box& box, const std::byte* src,
                                                   std::byte* dst) {
  if (box.dims.size() > 2) return std::nullopt;
  const auto width = static_cast<std::ptrdiff_t>(box.width);
  const Dim rows = box.dims.empty() ? Dim{1, width, width} : box.dims.back();
  const auto height = static_cast<std::ptrdiff_t>(rows.extent);
  const Dim slices =
      box.dims.size() == 2 ? box.dims[0] : Dim{1, rows.from * height, rows.to * height};
  bool pitched = true;
  const auto operand = [&](const std::byte* start, std::ptrdiff_t pitch, std::ptrdiff_t slice) {
    hip::hipMemcpy3DOperand result{hip::hipMemcpyOperandTypePointer, {}};
    pitched = pitched && pitch >= width && slice % pitch == 0 && slice / pitch >= height;
    if (!pitched) return result;
    result.op.ptr = {const_cast<std::byte*>(start),
                     static_cast<std::size_t>(pitch),
                     static_cast<std::size_t>(slice / pitch),
                     {}};
    return result;
  };
  const hip::hipMemcpy3DBatchOp op{operand(src + box.from, rows.from, slices.from),
                                   operand(dst + box.to, rows.to, slices.to),
                                   {box.width, rows.extent, slices.extent},
                                   hip::hipMemcpySrcAccessOrderStream,
                                   0};
  return pitched ? std::optional(op) : std::nullopt;
}

pitchwise::Batch as_batch(const Workload& workload, const std::byte* src, std::byte* dst) {
  pitchwise::Batch batch;
  for (const Box& box : workload.boxes) batch.add(box.views(src, dst));
  return batch;
}

Runner fill_runner(const Workload& workload, const std::byte* src, std::byte* dst) {
  Box box = workload.boxes.front();
  const auto size = static_cast<std::ptrdiff_t>(workload.fill_size);
  box.dims.push_back({box.width / workload.fill_size, size, size});
  box.width = workload.fill_size;
  return repeating([to = box.views(src, dst).to, src] { fill(to, src, to.element_size()); });
}

Runner box_runner(const Box& box, const std::byte* src, std::byte* dst) {
  const auto op = as_batch_op(box, src, dst);
  if (!op) return repeating([ends = box.views(src, dst)] { pitchwise::copy(ends); });
  if (op->extent.depth > 1) return repeating([op = *op] { pitchwise::copy(op); });
  cuda::CUDA_MEMCPY2D copy{};
  copy.srcMemoryType = copy.dstMemoryType = cuda::CU_MEMORYTYPE_HOST;
  copy.srcHost = op->src.op.ptr.ptr;
  copy.srcPitch = op->src.op.ptr.rowLength;
  copy.dstHost = op->dst.op.ptr.ptr;
  copy.dstPitch = op->dst.op.ptr.rowLength;
  copy.WidthInBytes = op->extent.width;
  copy.Height = op->extent.height;
  return repeating([copy] { pitchwise::copy(copy); });
}

Runner batch_runner(const Workload& workload, const std::byte* src, std::byte* dst) {
  if (std::ranges::all_of(workload.boxes, [](const Box& box) { return box.dims.empty(); })) {
    std::vector<void*> dsts;
    std::vector<const void*> srcs;
    std::vector<std::size_t> sizes;
    for (const Box& box : workload.boxes) {
      dsts.push_back(dst + box.to);
      srcs.push_back(src + box.from);
      sizes.push_back(box.width);
    }
    return repeating(
        [=] { pitchwise::copy_batch(dsts.data(), srcs.data(), sizes.data(), sizes.size()); });
  }
  std::vector<hip::hipMemcpy3DBatchOp> ops;
  for (const Box& box : workload.boxes) {
    const auto op = as_batch_op(box, src, dst);
    if (!op) return repeating([batch = as_batch(workload, src, dst)] { pitchwise::copy(batch); });
    ops.push_back(*op);
  }
  return repeating([ops] { pitchwise::copy_batch(ops.data(), ops.size()); });
}

}  // namespace

Contestant pitchwise_call(std::size_t threads) {
  return {pitchwise_name, threads, [threads](const Workload& workload) -> Binder {
            return [threads, &workload](const std::byte* src, std::byte* dst) {
              pitchwise::set_thread_count(threads);
              if (workload.fill_size != 0) return fill_runner(workload, src, dst);
              if (workload.boxes.size() == 1) return box_runner(workload.boxes.front(), src, dst);
              return batch_runner(workload, src, dst);
            };
          }};
}

Contestant pitchwise_plan(std::size_t threads) {
  return {planned_name, threads, [threads](const Workload& workload) -> Binder {
            if (workload.boxes.size() == 1) return {};
            return [threads, &workload](const std::byte* src, std::byte* dst) {
              pitchwise::set_thread_count(threads);
              const pitchwise::Plan plan(as_batch(workload, src, dst));
              return repeating([plan] { pitchwise::copy(plan); });
            };
          }};
}

}  // namespace bench
