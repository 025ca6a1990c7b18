// One set of names for CUDA and HIP.
#pragma once

#if defined(__HIPCC__)
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
#define PLATFORM "HIP"
#define BALLOT(vote) __ballot(vote)
#elif defined(__CUDACC__)
#include <cuda_runtime.h>
#define GPU(name) cuda##name
#define PLATFORM "CUDA"
#define BALLOT(vote) __ballot_sync(0xffffffff, vote)
#else
#error "Build this with nvcc or hipcc"
#endif
