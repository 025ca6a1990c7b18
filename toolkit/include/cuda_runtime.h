/* The CUDA runtime, with its typed forms for C++. */
#pragma once

#include <vector_types.h>
#ifndef PITCHWISE_AT_RUN_TIME
#include <cuda_runtime_api.h>
#endif

#if defined(__cplusplus) && !defined(PITCHWISE_AT_RUN_TIME)
#define PITCHWISE_NAME(name) cuda##name
#define PITCHWISE_PROCESSOR_COUNT cudaDevAttrMultiProcessorCount
#define PITCHWISE_CACHE_CONFIG cudaFuncCache
#include <pitchwise_toolkit/typed_calls.h>

PITCHWISE_HOST cudaError_t cudaMallocHost(void** pointer, size_t size, unsigned flags) {
  return ::cudaHostAlloc(pointer, size, flags);
}

PITCHWISE_HOST cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags) {
  return ::cudaEventCreateWithFlags(event, flags);
}

/* The forms of CUDA 11. */
PITCHWISE_HOST cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                                cudaGraphNode_t* /*error_node*/, char* /*log*/,
                                                size_t /*log_size*/) {
  return ::cudaGraphInstantiate(executable, graph, 0);
}

PITCHWISE_HOST cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                               cudaGraphNode_t* error_node,
                                               cudaGraphExecUpdateResult* result) {
  cudaGraphExecUpdateResultInfo info = {};
  const cudaError_t error = ::cudaGraphExecUpdate(executable, graph, &info);
  if (error_node != nullptr) *error_node = info.errorNode;
  if (result != nullptr) *result = info.result;
  return error;
}

#endif
