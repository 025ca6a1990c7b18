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

template <class T, class Forward>
int copy_one(const char* name, const T* descriptor, CUstream_st* stream, const Forward& forward) {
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
  return copy_one(__func__, copy, stream,
                  [&](gpu::StreamHandle on) { driver().cuMemcpy2DAsync(copy, on); });
}

int pitchwise_cuMemcpy3DAsync(const pitchwise_CUDA_MEMCPY3D* copy, CUstream_st* stream) {
  return copy_one(__func__, copy, stream,
                  [&](gpu::StreamHandle on) { driver().cuMemcpy3DAsync(copy, on); });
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
      return Lowered{rules::lower(op, call.operands()), rules::source_read_of(op),
                     rules::is_array(op.src) || rules::is_array(op.dst) ? &op : nullptr};
    };
    call.copy_batch(numOps, entry, forward_here);
  });
}

const char* pitchwise_last_error() { return last_error.data(); }
