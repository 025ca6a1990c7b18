/* The CUDA runtime, with its typed forms for C++. */
#pragma once

#include <cuda_runtime_api.h>

#ifdef __cplusplus
#include <type_traits>

#define PITCHWISE_HOST static PITCHWISE_INLINE

template <class T>
PITCHWISE_HOST cudaError_t cudaMalloc(T** pointer, size_t size) {
  return ::cudaMalloc((void**)pointer, size);
}

template <class T>
PITCHWISE_HOST cudaError_t cudaMallocManaged(T** pointer, size_t size,
                                             unsigned flags = cudaMemAttachGlobal) {
  return ::cudaMallocManaged((void**)pointer, size, flags);
}

template <class T>
PITCHWISE_HOST cudaError_t cudaMallocPitch(T** pointer, size_t* pitch, size_t width,
                                           size_t height) {
  return ::cudaMallocPitch((void**)pointer, pitch, width, height);
}

template <class T>
PITCHWISE_HOST cudaError_t cudaHostAlloc(T** pointer, size_t size, unsigned flags) {
  return ::cudaHostAlloc((void**)pointer, size, flags);
}

PITCHWISE_HOST cudaError_t cudaMallocHost(void** pointer, size_t size, unsigned flags) {
  return ::cudaHostAlloc(pointer, size, flags);
}

template <class T>
PITCHWISE_HOST cudaError_t cudaMallocHost(T** pointer, size_t size) {
  return ::cudaMallocHost((void**)pointer, size);
}

template <class T>
PITCHWISE_HOST cudaError_t cudaMallocHost(T** pointer, size_t size, unsigned flags) {
  return ::cudaHostAlloc((void**)pointer, size, flags);
}

template <class T>
PITCHWISE_HOST cudaError_t cudaHostGetDevicePointer(T** pointer, void* host_pointer,
                                                    unsigned flags) {
  return ::cudaHostGetDevicePointer((void**)pointer, host_pointer, flags);
}

template <class T>
PITCHWISE_HOST cudaError_t cudaMallocAsync(T** pointer, size_t size, cudaStream_t stream) {
  return ::cudaMallocAsync((void**)pointer, size, stream);
}

template <class T>
PITCHWISE_HOST cudaError_t cudaMallocFromPoolAsync(T** pointer, size_t size, cudaMemPool_t pool,
                                                   cudaStream_t stream) {
  return ::cudaMallocFromPoolAsync((void**)pointer, size, pool, stream);
}

template <class T>
PITCHWISE_HOST cudaError_t cudaMallocAsync(T** pointer, size_t size, cudaMemPool_t pool,
                                           cudaStream_t stream) {
  return ::cudaMallocFromPoolAsync((void**)pointer, size, pool, stream);
}

template <class T>
PITCHWISE_HOST cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, T* pointer,
                                                    size_t size = 0,
                                                    unsigned flags = cudaMemAttachSingle) {
  return ::cudaStreamAttachMemAsync(stream, (void*)pointer, size, flags);
}

template <class T>
PITCHWISE_HOST cudaError_t cudaMemcpyToSymbol(const T& symbol, const void* src, size_t size,
                                              size_t offset = 0,
                                              cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return ::cudaMemcpyToSymbol((const void*)&symbol, src, size, offset, kind);
}

template <class T>
PITCHWISE_HOST cudaError_t cudaMemcpyToSymbolAsync(const T& symbol, const void* src, size_t size,
                                                   size_t offset = 0,
                                                   cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                                   cudaStream_t stream = 0) {
  return ::cudaMemcpyToSymbolAsync((const void*)&symbol, src, size, offset, kind, stream);
}

template <class T>
PITCHWISE_HOST cudaError_t cudaMemcpyFromSymbol(void* dst, const T& symbol, size_t size,
                                                size_t offset = 0,
                                                cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return ::cudaMemcpyFromSymbol(dst, (const void*)&symbol, size, offset, kind);
}

template <class T>
PITCHWISE_HOST cudaError_t cudaMemcpyFromSymbolAsync(void* dst, const T& symbol, size_t size,
                                                     size_t offset = 0,
                                                     cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                                     cudaStream_t stream = 0) {
  return ::cudaMemcpyFromSymbolAsync(dst, (const void*)&symbol, size, offset, kind, stream);
}

template <class T>
PITCHWISE_HOST cudaError_t cudaGetSymbolAddress(void** pointer, const T& symbol) {
  return ::cudaGetSymbolAddress(pointer, (const void*)&symbol);
}

template <class T>
PITCHWISE_HOST cudaError_t cudaGetSymbolSize(size_t* size, const T& symbol) {
  return ::cudaGetSymbolSize(size, (const void*)&symbol);
}

template <class T>
PITCHWISE_HOST cudaError_t cudaLaunchKernel(T* kernel, dim3 grid, dim3 block, void** arguments,
                                            size_t shared_bytes = 0, cudaStream_t stream = 0) {
  return ::cudaLaunchKernel((const void*)kernel, grid, block, arguments, shared_bytes, stream);
}

template <class T>
PITCHWISE_HOST cudaError_t cudaLaunchCooperativeKernel(T* kernel, dim3 grid, dim3 block,
                                                       void** arguments, size_t shared_bytes = 0,
                                                       cudaStream_t stream = 0) {
  return ::cudaLaunchCooperativeKernel((const void*)kernel, grid, block, arguments, shared_bytes,
                                       stream);
}

template <class T>
PITCHWISE_HOST cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, T* kernel) {
  return ::cudaFuncGetAttributes(attributes, (const void*)kernel);
}

template <class T>
PITCHWISE_HOST cudaError_t cudaFuncSetAttribute(T* kernel, cudaFuncAttribute attribute, int value) {
  return ::cudaFuncSetAttribute((const void*)kernel, attribute, value);
}

template <class T>
PITCHWISE_HOST cudaError_t cudaFuncSetCacheConfig(T* kernel, cudaFuncCache config) {
  return ::cudaFuncSetCacheConfig((const void*)kernel, config);
}

template <class T>
PITCHWISE_HOST cudaError_t cudaFuncSetSharedMemConfig(T* kernel, cudaSharedMemConfig config) {
  return ::cudaFuncSetSharedMemConfig((const void*)kernel, config);
}

template <class T>
PITCHWISE_HOST cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, T kernel,
                                                                         int threads,
                                                                         size_t shared_bytes) {
  return ::cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void*)kernel, threads,
                                                         shared_bytes);
}

template <class T>
PITCHWISE_HOST cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int* blocks, T kernel, int threads, size_t shared_bytes, unsigned flags) {
  return ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void*)kernel,
                                                                  threads, shared_bytes, flags);
}

/* The largest block that keeps the most threads resident, and the grid that fills the device. */
template <class T, class SharedBytesFor>
PITCHWISE_HOST cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(
    int* grid, int* block, T kernel, SharedBytesFor shared_bytes_for, int limit = 0) {
  if (grid == nullptr || block == nullptr) return cudaErrorInvalidValue;
  cudaFuncAttributes attributes;
  int device = 0;
  int processors = 0;
  cudaError_t error = ::cudaFuncGetAttributes(&attributes, (const void*)kernel);
  if (error == cudaSuccess) error = cudaGetDevice(&device);
  if (error == cudaSuccess)
    error = cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device);
  if (error != cudaSuccess) return error;
  if (limit <= 0 || limit > attributes.maxThreadsPerBlock) limit = attributes.maxThreadsPerBlock;
  *grid = *block = 0;
  for (int threads = limit; threads > 0; threads = (threads - 1) / 32 * 32) {
    int blocks = 0;
    error = ::cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, (const void*)kernel, threads,
                                                            shared_bytes_for(threads));
    if (error != cudaSuccess) return error;
    if (blocks * processors * threads <= *grid * *block) continue;
    *grid = blocks * processors;
    *block = threads;
  }
  return cudaSuccess;
}

template <class T>
PITCHWISE_HOST cudaError_t cudaOccupancyMaxPotentialBlockSize(int* grid, int* block, T kernel,
                                                              size_t shared_bytes = 0,
                                                              int limit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMem(
      grid, block, kernel, [=](int) { return shared_bytes; }, limit);
}

namespace pitchwise_toolkit {

template <class... Parameters>
PITCHWISE_HOST cudaError_t launch_converted(const cudaLaunchConfig_t* config, const void* kernel,
                                            Parameters... arguments) {
  void* pointers[] = {(void*)&arguments..., nullptr};
  return ::cudaLaunchKernelExC(config, kernel, pointers);
}

template <class Channel>
PITCHWISE_HOST cudaChannelFormatDesc channels(int count) {
  const int bits = 8 * sizeof(Channel);
  const cudaChannelFormatKind kind =
      std::is_floating_point<Channel>::value ? cudaChannelFormatKindFloat
      : std::is_signed<Channel>::value       ? cudaChannelFormatKindSigned
                                             : cudaChannelFormatKindUnsigned;
  return cudaCreateChannelDesc(bits, count > 1 ? bits : 0, count > 2 ? bits : 0,
                               count > 3 ? bits : 0, kind);
}

template <class T, class Channel = decltype(T::x)>
PITCHWISE_HOST cudaChannelFormatDesc channels_of(int) {
  return channels<Channel>(sizeof(T) / sizeof(Channel));
}

template <class T>
PITCHWISE_HOST cudaChannelFormatDesc channels_of(long) {
  return channels<T>(1);
}

}  // namespace pitchwise_toolkit

template <class... Parameters, class... Arguments>
PITCHWISE_HOST cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config,
                                              void (*kernel)(Parameters...),
                                              Arguments&&... arguments) {
  return pitchwise_toolkit::launch_converted<Parameters...>(config, (const void*)kernel,
                                                            static_cast<Arguments&&>(arguments)...);
}

template <class T>
PITCHWISE_HOST cudaChannelFormatDesc cudaCreateChannelDesc() {
  return pitchwise_toolkit::channels_of<T>(0);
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
