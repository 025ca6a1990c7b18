// Pitchwise as an implementation, called as a user would: by the vendors' descriptors where they
// can describe the work, else by views.
#include <optional>

#include "harness/implementation.hpp"

namespace bench {
namespace {

namespace cuda = pitchwise::vendor::cuda;
namespace hip = pitchwise::vendor::hip;

std::optional<hip::hipMemcpy3DBatchOp> as_batch_op(const Box& box, const std::byte* src,
                                                   std::byte* dst) {
  const std::optional<Pitched> pitched = box.pitched();
  if (!pitched) return std::nullopt;
  const auto operand = [](const std::byte* start, Pitched::End end) {
    return hip::hipMemcpy3DOperand{
        hip::hipMemcpyOperandTypePointer,
        {.ptr = {const_cast<std::byte*>(start), end.pitch, end.height, {}}}};
  };
  return hip::hipMemcpy3DBatchOp{operand(src + box.from, pitched->from),
                                 operand(dst + box.to, pitched->to),
                                 {box.width, pitched->height, pitched->depth},
                                 hip::hipMemcpySrcAccessOrderStream,
                                 0};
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
  if (workload.is_spans()) {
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
    if (!op) return repeating([batch = workload.batch(src, dst)] { pitchwise::copy(batch); });
    ops.push_back(*op);
  }
  return repeating([ops] { pitchwise::copy_batch(ops.data(), ops.size()); });
}

}  // namespace

Implementation pitchwise_call(std::size_t threads) {
  return {pitchwise_name, threads, [threads](const Workload& workload) -> Binder {
            return [threads, &workload](const std::byte* src, std::byte* dst) {
              pitchwise::set_thread_count(threads);
              if (workload.fill_size != 0) return fill_runner(workload, src, dst);
              if (workload.boxes.size() == 1) return box_runner(workload.boxes.front(), src, dst);
              return batch_runner(workload, src, dst);
            };
          }};
}

Implementation pitchwise_plan(std::size_t threads) {
  return {planned_name, threads, [threads](const Workload& workload) -> Binder {
            if (workload.boxes.size() == 1) return {};
            return [threads, &workload](const std::byte* src, std::byte* dst) {
              pitchwise::set_thread_count(threads);
              const pitchwise::Plan plan(workload.batch(src, dst));
              return repeating([plan] { pitchwise::copy(plan); });
            };
          }};
}

}  // namespace bench
