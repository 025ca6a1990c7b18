#include "gpu/implementations.hpp"

#define PITCHWISE_WITHOUT_CUDA_H
#include <pitchwise/cuda.h>

#include "gpu/catalog.hpp"

namespace bench::gpu {
namespace {

constexpr cuda::CUmemcpyAttributes in_order{cuda::CU_MEMCPY_SRC_ACCESS_ORDER_STREAM, {}, {}, 0};
constexpr std::size_t first_entry = 0;

// A workload in each of the driver's forms, so that only calls are timed.
struct Descriptors {
  Descriptors(const Workload& workload, const std::byte* src, std::byte* dst) {
    for (const Box& box : workload.boxes) {
      const std::optional<Pitched> pitched = box.pitched();
      if (!pitched) return;
      srcs.push_back(number_of(src + box.from));
      dsts.push_back(number_of(dst + box.to));
      sizes.push_back(box.width);
      const auto operand = [](cuda::CUdeviceptr start, Pitched::End end) {
        return cuda::CUmemcpy3DOperand{cuda::CU_MEMCPY_OPERAND_TYPE_POINTER,
                                       {.ptr = {start, end.pitch, end.height, {}}}};
      };
      ops.push_back({operand(srcs.back(), pitched->from),
                     operand(dsts.back(), pitched->to),
                     {box.width, pitched->height, pitched->depth},
                     in_order.srcAccessOrder,
                     0});
      in_2d.push_back(as<cuda::CUDA_MEMCPY2D>(ops.back()));
      in_3d.push_back(as<cuda::CUDA_MEMCPY3D>(ops.back()));
    }
  }

  template <class T>
  static T as(const cuda::CUDA_MEMCPY3D_BATCH_OP& op) {
    T copy{};
    copy.srcMemoryType = copy.dstMemoryType = cuda::CU_MEMORYTYPE_UNIFIED;
    copy.srcDevice = op.src.op.ptr.ptr;
    copy.srcPitch = op.src.op.ptr.rowLength;
    copy.dstDevice = op.dst.op.ptr.ptr;
    copy.dstPitch = op.dst.op.ptr.rowLength;
    copy.WidthInBytes = op.extent.width;
    copy.Height = op.extent.height;
    if constexpr (requires { T::Depth; }) {
      copy.srcHeight = op.src.op.ptr.layerHeight;
      copy.dstHeight = op.dst.op.ptr.layerHeight;
      copy.Depth = op.extent.depth;
    }
    return copy;
  }

  std::vector<cuda::CUdeviceptr> srcs;
  std::vector<cuda::CUdeviceptr> dsts;
  std::vector<std::size_t> sizes;
  std::vector<cuda::CUDA_MEMCPY3D_BATCH_OP> ops;
  std::vector<cuda::CUDA_MEMCPY2D> in_2d;
  std::vector<cuda::CUDA_MEMCPY3D> in_3d;
};

bool is_pitched(const Workload& workload) {
  return std::ranges::all_of(workload.boxes,
                             [](const Box& box) { return box.pitched().has_value(); });
}

int call_pitchwise(const Descriptors& all, bool spans, CUstream_st* stream) {
  if (spans) {
    return pitchwise_cuMemcpyBatchAsync(all.dsts.data(), all.srcs.data(), all.sizes.data(),
                                        all.sizes.size(), &in_order, &first_entry, 1, stream);
  }
  if (all.ops.size() > 1) {
    return pitchwise_cuMemcpy3DBatchAsync(all.ops.size(), all.ops.data(), 0, stream);
  }
  return all.in_3d[0].Depth > 1 ? pitchwise_cuMemcpy3DAsync(all.in_3d.data(), stream)
                                : pitchwise_cuMemcpy2DAsync(all.in_2d.data(), stream);
}

Runner pitchwise_call_runner(const Gpu& gpu, const Workload& workload, const std::byte* src,
                             std::byte* dst) {
  if (!is_pitched(workload)) {
    return repeating([&gpu, batch = workload.batch(src, dst)] { gpu.stream.copy(batch); });
  }
  return repeating([&gpu, all = Descriptors(workload, src, dst), spans = workload.is_spans()] {
    if (call_pitchwise(all, spans, gpu.handle) != 0) {
      throw std::runtime_error(pitchwise_last_error());
    }
  });
}

Runner pitchwise_plan_runner(const Gpu& gpu, const Workload& workload, const std::byte* src,
                             std::byte* dst) {
  return repeating(
      [&gpu, plan = pitchwise::Plan(workload.batch(src, dst))] { gpu.stream.copy(plan); });
}

Runner driver_batch(const Gpu& gpu, const Workload& workload, const std::byte* src,
                    std::byte* dst) {
  return repeating([&gpu, all = Descriptors(workload, src, dst), spans = workload.is_spans()] {
    std::size_t failed = 0;
    spans ? gpu.copy_batch(all.dsts.data(), all.srcs.data(), all.sizes.data(), all.sizes.size(),
                           &in_order, &first_entry, 1, &failed, gpu.handle)
          : gpu.copy_3d_batch(all.ops.size(), all.ops.data(), &failed, 0, gpu.handle);
  });
}

Runner driver_loop(const Gpu& gpu, const Workload& workload, const std::byte* src, std::byte* dst) {
  return repeating([&gpu, all = Descriptors(workload, src, dst)] {
    for (std::size_t i = 0; i < all.ops.size(); ++i) {
      if (all.in_3d[i].Depth > 1) {
        gpu.copy_3d(&all.in_3d[i], gpu.handle);
      } else if (all.in_3d[i].Height > 1) {
        gpu.copy_2d(&all.in_2d[i], gpu.handle);
      } else {
        gpu.copy(all.dsts[i], all.srcs[i], all.sizes[i], gpu.handle);
      }
    }
  });
}

// NOLINTNEXTLINE(readability-non-const-parameter): the driver writes it
Runner contiguous(const Gpu& gpu, const Workload& workload, const std::byte* src, std::byte* dst) {
  return repeating([&gpu, src, dst, size = workload.payload()] {
    gpu.copy(number_of(dst), number_of(src), size, gpu.handle);
  });
}

}  // namespace

std::vector<Implementation> standard_implementations(const Gpu& gpu) {
  const auto implementation = [&gpu](std::string name, decltype(&pitchwise_call_runner) bind,
                                     bool (*takes)(const Workload&)) {
    return Implementation{std::move(name), 1,
                          [&gpu, bind, takes](const Workload& workload) -> Binder {
                            if (!takes(workload)) return {};
                            return std::bind_front(bind, std::cref(gpu), std::cref(workload));
                          }};
  };
  const auto any = [](const Workload&) { return true; };
  const auto batches = [](const Workload& workload) { return workload.boxes.size() > 1; };
  return {implementation(pitchwise_name, pitchwise_call_runner, any),
          implementation(planned_name, pitchwise_plan_runner, batches),
          implementation(std::string(driver_name) + " batch", driver_batch, is_pitched),
          implementation(std::string(driver_name) + " loop", driver_loop, is_pitched),
          implementation(contiguous_name, contiguous, any)};
}

}  // namespace bench::gpu
