/* Four of CUDA's copy calls, on the caller's own stream, context and memory. For C and C++.
 *
 * Each takes the arguments of CUDA 13's call of the same name and returns its CUresult. A batch
 * takes one launch of Pitchwise's kernel, but for the entries that the driver's copy engine moves
 * better. The calls wait for the caller's work only where the driver's would, allocate nothing once
 * they have seen their largest load, and can be captured in a graph. Any thread may use them.
 *
 * A call that is refused has queued nothing. Beyond CUDA's promises, two entries that write the
 * same byte are refused, and a batch that overwrites its own sources reads them first.
 */
#pragma once

/* NOLINTBEGIN(modernize-*): this is C too */
#include <stddef.h>

#include <pitchwise/export.hpp>

/* The types are those of NVIDIA's cuda.h if it is at hand. If not, C++ gets those of
 * <pitchwise/vendor.hpp>, and C declares the structs under NVIDIA's tags itself. */
#if !defined(PITCHWISE_WITHOUT_CUDA_H) && __has_include(<cuda.h>)
#include <cuda.h>
#define PITCHWISE_CUDA_RESULT CUresult
#define PITCHWISE_CUDA_STRUCT(name) struct name##_st
#elif defined(__cplusplus)
#include <pitchwise/vendor.hpp>
#define PITCHWISE_CUDA_RESULT int
#define PITCHWISE_CUDA_STRUCT(name) struct pitchwise::vendor::cuda::name
#else
#define PITCHWISE_CUDA_RESULT int
#define PITCHWISE_CUDA_STRUCT(name) struct name##_st
#endif

struct CUstream_st;
typedef PITCHWISE_CUDA_STRUCT(CUDA_MEMCPY2D) pitchwise_CUDA_MEMCPY2D;
typedef PITCHWISE_CUDA_STRUCT(CUDA_MEMCPY3D) pitchwise_CUDA_MEMCPY3D;
typedef PITCHWISE_CUDA_STRUCT(CUDA_MEMCPY3D_BATCH_OP) pitchwise_CUDA_MEMCPY3D_BATCH_OP;
typedef PITCHWISE_CUDA_STRUCT(CUmemcpyAttributes) pitchwise_CUmemcpyAttributes;
typedef PITCHWISE_CUDA_RESULT pitchwise_CUresult;
#undef PITCHWISE_CUDA_STRUCT
#undef PITCHWISE_CUDA_RESULT

#ifdef __cplusplus
extern "C" {
#endif

PITCHWISE_API pitchwise_CUresult pitchwise_cuMemcpy2DAsync(const pitchwise_CUDA_MEMCPY2D* copy,
                                                           struct CUstream_st* stream);
PITCHWISE_API pitchwise_CUresult pitchwise_cuMemcpy3DAsync(const pitchwise_CUDA_MEMCPY3D* copy,
                                                           struct CUstream_st* stream);

/* As in CUDA, the two batch calls refuse the legacy stream. */
PITCHWISE_API pitchwise_CUresult pitchwise_cuMemcpyBatchAsync(
    const unsigned long long* dsts, const unsigned long long* srcs, const size_t* sizes,
    size_t count, const pitchwise_CUmemcpyAttributes* attrs, const size_t* attrsIdxs,
    size_t numAttrs, struct CUstream_st* stream);
PITCHWISE_API pitchwise_CUresult
pitchwise_cuMemcpy3DBatchAsync(size_t numOps, const pitchwise_CUDA_MEMCPY3D_BATCH_OP* opList,
                               unsigned long long flags, struct CUstream_st* stream);

/* Why the last of these calls to fail on this thread did so, or "". Valid until the next failure.
 */
PITCHWISE_API const char* pitchwise_last_error(void);

#ifdef __cplusplus
}
#endif

/* With this macro, as for CUDA's own calls, the null stream is the thread's own. */
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
static inline struct CUstream_st* pitchwise_per_thread(struct CUstream_st* stream) {
  return stream ? stream : (struct CUstream_st*)2;
}
#define pitchwise_cuMemcpy2DAsync(copy, stream) \
  pitchwise_cuMemcpy2DAsync(copy, pitchwise_per_thread(stream))
#define pitchwise_cuMemcpy3DAsync(copy, stream) \
  pitchwise_cuMemcpy3DAsync(copy, pitchwise_per_thread(stream))
#define pitchwise_cuMemcpyBatchAsync(dsts, srcs, sizes, count, attrs, starts, attr_count, stream) \
  pitchwise_cuMemcpyBatchAsync(dsts, srcs, sizes, count, attrs, starts, attr_count,               \
                               pitchwise_per_thread(stream))
#define pitchwise_cuMemcpy3DBatchAsync(count, entries, flags, stream) \
  pitchwise_cuMemcpy3DBatchAsync(count, entries, flags, pitchwise_per_thread(stream))
#endif
/* NOLINTEND(modernize-*) */
