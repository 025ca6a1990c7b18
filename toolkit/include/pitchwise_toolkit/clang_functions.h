/* The device functions of clang's headers. Those of warp.h are renamed away: HIP's masks are wider,
   clang cannot compile the forms without a mask for newer devices, and clang 19's reductions have
   their operands the wrong way round. */
#pragma once

// clang-format off
#define __all __clang_all
#define __any __clang_any
#define __ballot __clang_ballot
#define __shfl __clang_shfl
#define __shfl_up __clang_shfl_up
#define __shfl_down __clang_shfl_down
#define __shfl_xor __clang_shfl_xor
#define __all_sync __clang_all_sync
#define __any_sync __clang_any_sync
#define __ballot_sync __clang_ballot_sync
#define __shfl_sync __clang_shfl_sync
#define __shfl_up_sync __clang_shfl_up_sync
#define __shfl_down_sync __clang_shfl_down_sync
#define __shfl_xor_sync __clang_shfl_xor_sync
#define __activemask __clang_activemask
#define __syncwarp __clang_syncwarp
#define __reduce_add_sync __clang_reduce_add_sync
#define __reduce_min_sync __clang_reduce_min_sync
#define __reduce_max_sync __clang_reduce_max_sync
#define __reduce_and_sync __clang_reduce_and_sync
#define __reduce_or_sync __clang_reduce_or_sync
#define __reduce_xor_sync __clang_reduce_xor_sync
#define uint32_t __UINT32_TYPE__
#define cuuint32_t __UINT32_TYPE__

#include <__clang_cuda_device_functions.h>
#include <__clang_cuda_math.h>
/* With no lines of their own, findings name the callers of __ldg() and its like. */
#define inline PITCHWISE_INLINE
#include <__clang_cuda_intrinsics.h>
#undef inline

#undef cuuint32_t
#undef uint32_t
#undef __all
#undef __any
#undef __ballot
#undef __shfl
#undef __shfl_up
#undef __shfl_down
#undef __shfl_xor
#undef __all_sync
#undef __any_sync
#undef __ballot_sync
#undef __shfl_sync
#undef __shfl_up_sync
#undef __shfl_down_sync
#undef __shfl_xor_sync
#undef __activemask
#undef __syncwarp
#undef __reduce_add_sync
#undef __reduce_min_sync
#undef __reduce_max_sync
#undef __reduce_and_sync
#undef __reduce_or_sync
#undef __reduce_xor_sync
// clang-format on
