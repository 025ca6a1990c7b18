#define PITCHWISE_WITHOUT_CUDA_H
#include <pitchwise/cuda.h>

#include <cstdio>

#include "base/settings.hpp"
#include "gpu_api/cuda_call.hpp"
#include "rules/descriptors.hpp"

namespace pitchwise::gpu_api {
namespace {

using gpu::driver;
using runtime::Status;

// Not a string, so that a lack of memory can be reported too.
constinit thread_local std::array<char, 1024> last_error{};

int failed(const char* name, Status status, const char* reason) {
  std::snprintf(last_error.data(), last_error.size(), "%s: %s", name, reason);
  if (base::flag_setting("PITCHWISE_VERBOSE")) {
    std::fprintf(stderr, "pitchwise: %s\n", last_error.data());
  }
  return static_cast<int>(status);
}

// `forward` makes the same call of the driver.
template <class Forward, class Body>
int run(const char* name, CUstream_st* handle, const Forward& forward, const Body& body) try {
  auto* const stream = reinterpret_cast<gpu::StreamHandle>(handle);
  const auto forward_here = [&] { forward(stream); };
  try {
    CudaCall call(stream);
    body(call, forward_here);
  } catch (const gpu::OpaqueArray&) {
    forward_here();
  }
  return 0;
} catch (const Error& error) {
  return failed(name, runtime::status_of(error), error.what());
} catch (const std::bad_alloc&) {
  return failed(name, Status::out_of_memory, "the host is out of memory");
} catch (const std::exception& error) {
  return failed(name, Status::unknown, error.what());
}

// False for bad attributes too.
bool reads_later(const cuda::CUmemcpyAttributes& attributes) {
  return (attributes.flags & ~rules::cuda_batches.hints) == 0 &&
         (attributes.srcAccessOrder == cuda::CU_MEMCPY_SRC_ACCESS_ORDER_STREAM ||
          attributes.srcAccessOrder == cuda::CU_MEMCPY_SRC_ACCESS_ORDER_ANY);
}

// Looking a small copy's operands up would take as long as the driver's whole call, which checks
// them too. False if the driver has queued nothing, whatever the reason.
template <class T>
[[gnu::flatten]] bool driver_takes_small(
    const T* descriptor, CUstream_st* stream,
    const gpu::Function<const T*, gpu::StreamHandle> gpu::Driver::* function) try {
  static const bool is_allowed = gpu::with_settings({}).engine != gpu::GpuOptions::Engine::kernel;
  if (!is_allowed || descriptor == nullptr ||
      descriptor->WidthInBytes > gpu::tuning::small_copy_bytes ||
      descriptor->srcMemoryType == cuda::CU_MEMORYTYPE_ARRAY ||
      descriptor->dstMemoryType == cuda::CU_MEMORYTYPE_ARRAY) {
    return false;
  }
  rules::AnyAddress operands;
  const plan::Region lowered = rules::lower(*descriptor, operands);
  const plan::RegionRef region = lowered;
  return region.width != 0 && region.rows() <= gpu::tuning::small_copy_rows &&
         region.bytes() <= gpu::tuning::small_copy_bytes &&
         !region.bounds(plan::Side::source).meets(region.bounds(plan::Side::destination)) &&
         (driver().*function).attempt(descriptor, reinterpret_cast<gpu::StreamHandle>(stream)) ==
             Status::success;
} catch (const std::exception&) {
  return false;
}

template <class T>
int copy_one(const char* name, const T* descriptor, CUstream_st* stream,
             const gpu::Function<const T*, gpu::StreamHandle> gpu::Driver::* function) {
  if (driver_takes_small(descriptor, stream, function)) return 0;
  const auto forward = [&](gpu::StreamHandle on) { (driver().*function)(descriptor, on); };
  return run(name, stream, forward, [&](CudaCall& call, CudaCall::Forward forward_here) {
    if (descriptor == nullptr) base::fail(ErrorCode::invalid_value, "the descriptor is null");
    call.copy(rules::lower(*descriptor, call.operands()), forward_here);
  });
}

}  // namespace
}  // namespace pitchwise::gpu_api

using namespace pitchwise;
using namespace pitchwise::gpu_api;

int pitchwise_cuMemcpy2DAsync(const pitchwise_CUDA_MEMCPY2D* copy, CUstream_st* stream) {
  return copy_one(__func__, copy, stream, &gpu::Driver::cuMemcpy2DAsync);
}

int pitchwise_cuMemcpy3DAsync(const pitchwise_CUDA_MEMCPY3D* copy, CUstream_st* stream) {
  return copy_one(__func__, copy, stream, &gpu::Driver::cuMemcpy3DAsync);
}

int pitchwise_cuMemcpyBatchAsync(const unsigned long long* dsts, const unsigned long long* srcs,
                                 const size_t* sizes, size_t count,
                                 const pitchwise_CUmemcpyAttributes* attrs, const size_t* attrsIdxs,
                                 size_t numAttrs, CUstream_st* stream) {
  const auto forward = [&](gpu::StreamHandle on) {
    std::size_t failed = 0;
    driver().cuMemcpyBatchAsync(dsts, srcs, sizes, count, attrs, attrsIdxs, numAttrs, &failed, on);
  };
  return run(__func__, stream, forward, [&](CudaCall& call, CudaCall::Forward forward_here) {
    rules::SpanBatch batch(dsts, srcs, sizes, count, attrs, attrsIdxs, numAttrs,
                           rules::cuda_batches);
    const std::span attributes(attrs, count > 0 ? numAttrs : 0);
    if (std::ranges::any_of(attributes, rules::prefers_overlap<cuda::CUmemcpyAttributes>))
      call.prefer_overlap();
    if (std::ranges::all_of(attributes, reads_later) &&
        call.try_copy_spans({dsts, srcs, sizes, count}, forward_here))
      return;
    const auto entry = [&](std::size_t index) {
      const auto [region, read] = batch.lower(index, call.operands());
      return Lowered{plan::Region(region), read};
    };
    call.copy_batch(count, entry, forward_here);
  });
}

int pitchwise_cuMemcpy3DBatchAsync(size_t numOps, const pitchwise_CUDA_MEMCPY3D_BATCH_OP* opList,
                                   unsigned long long flags, CUstream_st* stream) {
  const auto forward = [&](gpu::StreamHandle on) {
    std::size_t failed = 0;
    driver().cuMemcpy3DBatchAsync(numOps, opList, &failed, flags, on);
  };
  return run(__func__, stream, forward, [&](CudaCall& call, CudaCall::Forward forward_here) {
    rules::check_array(opList, "opList", numOps);
    if (flags != 0) base::fail(ErrorCode::invalid_value, "flags ({:#x}) must be 0", flags);
    const auto entry = [&](std::size_t index) {
      const auto& op = opList[index];
      if (rules::prefers_overlap(op)) call.prefer_overlap();
      return Lowered{rules::lower(op, call.operands()), rules::source_read_of(op),
                     rules::is_array(op.src) || rules::is_array(op.dst) ? &op : nullptr};
    };
    call.copy_batch(numOps, entry, forward_here);
  });
}

const char* pitchwise_last_error() { return last_error.data(); }
