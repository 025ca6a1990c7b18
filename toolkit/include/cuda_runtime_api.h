/* The calls of the CUDA runtime, for C and C++. One that Pitchwise does not have is not declared.
 */
#pragma once

#include <driver_types.h>

#define CUDART_VERSION 12080

PITCHWISE_C const char* cudaGetErrorName(cudaError_t error);
PITCHWISE_C const char* cudaGetErrorString(cudaError_t error);
PITCHWISE_C cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                        cudaChannelFormatKind kind);
PITCHWISE_C cudaError_t cudaGetLastError(void);
PITCHWISE_C cudaError_t cudaPeekAtLastError(void);
PITCHWISE_C cudaError_t cudaDriverGetVersion(int* version);
PITCHWISE_C cudaError_t cudaRuntimeGetVersion(int* version);
PITCHWISE_C cudaError_t
cudaGetDriverEntryPoint(const char* name, void** address, unsigned long long flags,
                        cudaDriverEntryPointQueryResult* status PITCHWISE_DEFAULT(NULL))
    PITCHWISE_PTSZ(cudaGetDriverEntryPoint);
PITCHWISE_C cudaError_t cudaGetDriverEntryPointByVersion(
    const char* name, void** address, unsigned version, unsigned long long flags,
    cudaDriverEntryPointQueryResult* status PITCHWISE_DEFAULT(NULL))
    PITCHWISE_PTSZ(cudaGetDriverEntryPointByVersion);

/* Devices */
PITCHWISE_C cudaError_t cudaGetDeviceCount(int* count);
PITCHWISE_C cudaError_t cudaGetDevice(int* device);
PITCHWISE_C cudaError_t cudaSetDevice(int device);
PITCHWISE_C cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags);
PITCHWISE_C cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* properties);
PITCHWISE_C cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device)
    PITCHWISE_AS(cudaGetDeviceProperties_v2);
PITCHWISE_C cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device);
PITCHWISE_C cudaError_t cudaGetDeviceFlags(unsigned* flags);
PITCHWISE_C cudaError_t cudaSetDeviceFlags(unsigned flags);
PITCHWISE_C cudaError_t cudaDeviceSynchronize(void);
PITCHWISE_C cudaError_t cudaDeviceReset(void);
PITCHWISE_C cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit);
PITCHWISE_C cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value);
PITCHWISE_C cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* config);
PITCHWISE_C cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config);
PITCHWISE_C cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* config);
PITCHWISE_C cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig config);
PITCHWISE_C cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest);
PITCHWISE_C cudaError_t cudaDeviceGetPCIBusId(char* text, int length, int device);
PITCHWISE_C cudaError_t cudaDeviceGetByPCIBusId(int* device, const char* text);
PITCHWISE_C cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer);
PITCHWISE_C cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags);
PITCHWISE_C cudaError_t cudaDeviceDisablePeerAccess(int peer);
PITCHWISE_C cudaError_t cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attribute,
                                                  int source, int destination);
PITCHWISE_C cudaError_t cudaThreadSynchronize(void);
PITCHWISE_C cudaError_t cudaThreadExit(void);
PITCHWISE_C cudaError_t cudaThreadGetLimit(size_t* value, cudaLimit limit);
PITCHWISE_C cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value);
PITCHWISE_C cudaError_t cudaThreadGetCacheConfig(cudaFuncCache* config);
PITCHWISE_C cudaError_t cudaThreadSetCacheConfig(cudaFuncCache config);

/* Allocations */
PITCHWISE_C cudaError_t cudaMalloc(void** pointer, size_t size);
PITCHWISE_C cudaError_t cudaMallocManaged(void** pointer, size_t size,
                                          unsigned flags PITCHWISE_DEFAULT(cudaMemAttachGlobal));
PITCHWISE_C cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height);
PITCHWISE_C cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent);
PITCHWISE_C cudaError_t cudaFree(void* pointer);
PITCHWISE_C cudaError_t cudaMallocHost(void** pointer, size_t size);
PITCHWISE_C cudaError_t cudaHostAlloc(void** pointer, size_t size, unsigned flags);
PITCHWISE_C cudaError_t cudaFreeHost(void* pointer);
PITCHWISE_C cudaError_t cudaHostRegister(void* pointer, size_t size, unsigned flags);
PITCHWISE_C cudaError_t cudaHostUnregister(void* pointer);
PITCHWISE_C cudaError_t cudaHostGetDevicePointer(void** device_pointer, void* pointer,
                                                 unsigned flags);
PITCHWISE_C cudaError_t cudaHostGetFlags(unsigned* flags, void* pointer);
PITCHWISE_C cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format,
                                        size_t width, size_t height PITCHWISE_DEFAULT(0),
                                        unsigned flags PITCHWISE_DEFAULT(0));
PITCHWISE_C cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format,
                                          cudaExtent extent, unsigned flags PITCHWISE_DEFAULT(0));
PITCHWISE_C cudaError_t cudaFreeArray(cudaArray_t array);
PITCHWISE_C cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent,
                                         unsigned* flags, cudaArray_t array);
PITCHWISE_C cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array);
PITCHWISE_C cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes);
PITCHWISE_C cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes,
                                                 const void* pointer);
PITCHWISE_C cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t size, int device,
                                             cudaStream_t stream PITCHWISE_DEFAULT(0))
    PITCHWISE_PTSZ(cudaMemPrefetchAsync);
PITCHWISE_C cudaError_t cudaMemPrefetchAsync_v2(const void* pointer, size_t size,
                                                cudaMemLocation location, unsigned flags,
                                                cudaStream_t stream PITCHWISE_DEFAULT(0))
    PITCHWISE_PTSZ(cudaMemPrefetchAsync_v2);
PITCHWISE_C cudaError_t cudaMemAdvise(const void* pointer, size_t size, cudaMemoryAdvise advice,
                                      int device);
PITCHWISE_C cudaError_t cudaMemAdvise_v2(const void* pointer, size_t size, cudaMemoryAdvise advice,
                                         cudaMemLocation location);
PITCHWISE_C cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol);
PITCHWISE_C cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol);

/* Pools */
PITCHWISE_C cudaError_t cudaMallocAsync(void** pointer, size_t size, cudaStream_t stream)
    PITCHWISE_PTSZ(cudaMallocAsync);
PITCHWISE_C cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t size, cudaMemPool_t pool,
                                                cudaStream_t stream)
    PITCHWISE_PTSZ(cudaMallocFromPoolAsync);
PITCHWISE_C cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream)
    PITCHWISE_PTSZ(cudaFreeAsync);
PITCHWISE_C cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties);
PITCHWISE_C cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool);
PITCHWISE_C cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytes_to_keep);
PITCHWISE_C cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute,
                                                void* value);
PITCHWISE_C cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute,
                                                void* value);
PITCHWISE_C cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool,
                                             cudaMemLocation* location);
PITCHWISE_C cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* list,
                                             size_t count);
PITCHWISE_C cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device);
PITCHWISE_C cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device);
PITCHWISE_C cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool);

/* Copies and memsets */
PITCHWISE_C cudaError_t cudaMemcpy(void* dst, const void* src, size_t size, cudaMemcpyKind kind)
    PITCHWISE_PTDS(cudaMemcpy);
PITCHWISE_C cudaError_t cudaMemcpyAsync(void* dst, const void* src, size_t size,
                                        cudaMemcpyKind kind,
                                        cudaStream_t stream PITCHWISE_DEFAULT(0))
    PITCHWISE_PTSZ(cudaMemcpyAsync);
PITCHWISE_C cudaError_t cudaMemcpy2D(void* dst, size_t dst_pitch, const void* src, size_t src_pitch,
                                     size_t width, size_t height, cudaMemcpyKind kind)
    PITCHWISE_PTDS(cudaMemcpy2D);
PITCHWISE_C cudaError_t cudaMemcpy2DAsync(void* dst, size_t dst_pitch, const void* src,
                                          size_t src_pitch, size_t width, size_t height,
                                          cudaMemcpyKind kind,
                                          cudaStream_t stream PITCHWISE_DEFAULT(0))
    PITCHWISE_PTSZ(cudaMemcpy2DAsync);
PITCHWISE_C cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) PITCHWISE_PTDS(cudaMemcpy3D);
PITCHWISE_C cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy,
                                          cudaStream_t stream PITCHWISE_DEFAULT(0))
    PITCHWISE_PTSZ(cudaMemcpy3DAsync);
PITCHWISE_C cudaError_t cudaMemcpyPeer(void* dst, int dst_device, const void* src, int src_device,
                                       size_t size);
PITCHWISE_C cudaError_t cudaMemcpyPeerAsync(void* dst, int dst_device, const void* src,
                                            int src_device, size_t size,
                                            cudaStream_t stream PITCHWISE_DEFAULT(0));
PITCHWISE_C cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms* copy)
    PITCHWISE_PTDS(cudaMemcpy3DPeer);
PITCHWISE_C cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms* copy,
                                              cudaStream_t stream PITCHWISE_DEFAULT(0))
    PITCHWISE_PTSZ(cudaMemcpy3DPeerAsync);
PITCHWISE_C cudaError_t cudaMemcpyToSymbol(
    const void* symbol, const void* src, size_t size, size_t offset PITCHWISE_DEFAULT(0),
    cudaMemcpyKind kind PITCHWISE_DEFAULT(cudaMemcpyHostToDevice))
    PITCHWISE_PTDS(cudaMemcpyToSymbol);
PITCHWISE_C cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* src, size_t size,
                                                size_t offset, cudaMemcpyKind kind,
                                                cudaStream_t stream PITCHWISE_DEFAULT(0))
    PITCHWISE_PTSZ(cudaMemcpyToSymbolAsync);
PITCHWISE_C cudaError_t
cudaMemcpyFromSymbol(void* dst, const void* symbol, size_t size, size_t offset PITCHWISE_DEFAULT(0),
                     cudaMemcpyKind kind PITCHWISE_DEFAULT(cudaMemcpyDeviceToHost))
    PITCHWISE_PTDS(cudaMemcpyFromSymbol);
PITCHWISE_C cudaError_t cudaMemcpyFromSymbolAsync(void* dst, const void* symbol, size_t size,
                                                  size_t offset, cudaMemcpyKind kind,
                                                  cudaStream_t stream PITCHWISE_DEFAULT(0))
    PITCHWISE_PTSZ(cudaMemcpyFromSymbolAsync);
PITCHWISE_C cudaError_t cudaMemcpyToArray(cudaArray_t dst, size_t x, size_t y, const void* src,
                                          size_t size, cudaMemcpyKind kind)
    PITCHWISE_PTDS(cudaMemcpyToArray);
PITCHWISE_C cudaError_t cudaMemcpyToArrayAsync(cudaArray_t dst, size_t x, size_t y, const void* src,
                                               size_t size, cudaMemcpyKind kind,
                                               cudaStream_t stream PITCHWISE_DEFAULT(0))
    PITCHWISE_PTSZ(cudaMemcpyToArrayAsync);
PITCHWISE_C cudaError_t cudaMemcpyFromArray(void* dst, cudaArray_const_t src, size_t x, size_t y,
                                            size_t size, cudaMemcpyKind kind)
    PITCHWISE_PTDS(cudaMemcpyFromArray);
PITCHWISE_C cudaError_t cudaMemcpyFromArrayAsync(void* dst, cudaArray_const_t src, size_t x,
                                                 size_t y, size_t size, cudaMemcpyKind kind,
                                                 cudaStream_t stream PITCHWISE_DEFAULT(0))
    PITCHWISE_PTSZ(cudaMemcpyFromArrayAsync);
PITCHWISE_C cudaError_t cudaMemcpy2DToArray(cudaArray_t dst, size_t x, size_t y, const void* src,
                                            size_t pitch, size_t width, size_t height,
                                            cudaMemcpyKind kind)
    PITCHWISE_PTDS(cudaMemcpy2DToArray);
PITCHWISE_C cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t dst, size_t x, size_t y,
                                                 const void* src, size_t pitch, size_t width,
                                                 size_t height, cudaMemcpyKind kind,
                                                 cudaStream_t stream PITCHWISE_DEFAULT(0))
    PITCHWISE_PTSZ(cudaMemcpy2DToArrayAsync);
PITCHWISE_C cudaError_t cudaMemcpy2DFromArray(void* dst, size_t pitch, cudaArray_const_t src,
                                              size_t x, size_t y, size_t width, size_t height,
                                              cudaMemcpyKind kind)
    PITCHWISE_PTDS(cudaMemcpy2DFromArray);
PITCHWISE_C cudaError_t cudaMemcpy2DFromArrayAsync(void* dst, size_t pitch, cudaArray_const_t src,
                                                   size_t x, size_t y, size_t width, size_t height,
                                                   cudaMemcpyKind kind,
                                                   cudaStream_t stream PITCHWISE_DEFAULT(0))
    PITCHWISE_PTSZ(cudaMemcpy2DFromArrayAsync);
PITCHWISE_C cudaError_t cudaMemcpy2DArrayToArray(
    cudaArray_t dst, size_t dst_x, size_t dst_y, cudaArray_const_t src, size_t x, size_t y,
    size_t width, size_t height, cudaMemcpyKind kind PITCHWISE_DEFAULT(cudaMemcpyDeviceToDevice))
    PITCHWISE_PTDS(cudaMemcpy2DArrayToArray);
PITCHWISE_C cudaError_t cudaMemcpyBatchAsync(void** dsts, void** srcs, size_t* sizes, size_t count,
                                             cudaMemcpyAttributes* attributes,
                                             size_t* attribute_starts, size_t attribute_count,
                                             size_t* failed, cudaStream_t stream)
    PITCHWISE_PTSZ(cudaMemcpyBatchAsync);
PITCHWISE_C cudaError_t cudaMemcpy3DBatchAsync(size_t count, cudaMemcpy3DBatchOp* copies,
                                               size_t* failed, unsigned long long flags,
                                               cudaStream_t stream)
    PITCHWISE_PTSZ(cudaMemcpy3DBatchAsync);
PITCHWISE_C cudaError_t cudaMemset(void* dst, int value, size_t size) PITCHWISE_PTDS(cudaMemset);
PITCHWISE_C cudaError_t cudaMemsetAsync(void* dst, int value, size_t size,
                                        cudaStream_t stream PITCHWISE_DEFAULT(0))
    PITCHWISE_PTSZ(cudaMemsetAsync);
PITCHWISE_C cudaError_t cudaMemset2D(void* dst, size_t pitch, int value, size_t width,
                                     size_t height) PITCHWISE_PTDS(cudaMemset2D);
PITCHWISE_C cudaError_t cudaMemset2DAsync(void* dst, size_t pitch, int value, size_t width,
                                          size_t height, cudaStream_t stream PITCHWISE_DEFAULT(0))
    PITCHWISE_PTSZ(cudaMemset2DAsync);
PITCHWISE_C cudaError_t cudaMemset3D(cudaPitchedPtr dst, int value, cudaExtent extent)
    PITCHWISE_PTDS(cudaMemset3D);
PITCHWISE_C cudaError_t cudaMemset3DAsync(cudaPitchedPtr dst, int value, cudaExtent extent,
                                          cudaStream_t stream PITCHWISE_DEFAULT(0))
    PITCHWISE_PTSZ(cudaMemset3DAsync);
PITCHWISE_C cudaError_t cudaMemcpyArrayToArray(
    cudaArray_t dst, size_t dst_x, size_t dst_y, cudaArray_const_t src, size_t src_x, size_t src_y,
    size_t size, cudaMemcpyKind kind PITCHWISE_DEFAULT(cudaMemcpyDeviceToDevice))
    PITCHWISE_PTDS(cudaMemcpyArrayToArray);

/* Streams and events */
PITCHWISE_C cudaError_t cudaStreamCreate(cudaStream_t* stream);
PITCHWISE_C cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
PITCHWISE_C cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags,
                                                     int priority);
PITCHWISE_C cudaError_t cudaStreamDestroy(cudaStream_t stream);
PITCHWISE_C cudaError_t cudaStreamQuery(cudaStream_t stream) PITCHWISE_PTSZ(cudaStreamQuery);
PITCHWISE_C cudaError_t cudaStreamSynchronize(cudaStream_t stream)
    PITCHWISE_PTSZ(cudaStreamSynchronize);
PITCHWISE_C cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event,
                                            unsigned flags PITCHWISE_DEFAULT(0))
    PITCHWISE_PTSZ(cudaStreamWaitEvent);
PITCHWISE_C cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags)
    PITCHWISE_PTSZ(cudaStreamGetFlags);
PITCHWISE_C cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority)
    PITCHWISE_PTSZ(cudaStreamGetPriority);
PITCHWISE_C cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id)
    PITCHWISE_PTSZ(cudaStreamGetId);
PITCHWISE_C cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device)
    PITCHWISE_PTSZ(cudaStreamGetDevice);
PITCHWISE_C cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                              void* data, unsigned flags)
    PITCHWISE_PTSZ(cudaStreamAddCallback);
PITCHWISE_C cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data)
    PITCHWISE_PTSZ(cudaLaunchHostFunc);
PITCHWISE_C cudaError_t cudaStreamAttachMemAsync(
    cudaStream_t stream, void* pointer, size_t size PITCHWISE_DEFAULT(0),
    unsigned flags PITCHWISE_DEFAULT(cudaMemAttachSingle)) PITCHWISE_PTSZ(cudaStreamAttachMemAsync);
PITCHWISE_C cudaError_t cudaEventCreate(cudaEvent_t* event);
PITCHWISE_C cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags);
PITCHWISE_C cudaError_t cudaEventDestroy(cudaEvent_t event);
PITCHWISE_C cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream PITCHWISE_DEFAULT(0))
    PITCHWISE_PTSZ(cudaEventRecord);
PITCHWISE_C cudaError_t cudaEventRecordWithFlags(cudaEvent_t event,
                                                 cudaStream_t stream PITCHWISE_DEFAULT(0),
                                                 unsigned flags PITCHWISE_DEFAULT(0))
    PITCHWISE_PTSZ(cudaEventRecordWithFlags);
PITCHWISE_C cudaError_t cudaEventQuery(cudaEvent_t event);
PITCHWISE_C cudaError_t cudaEventSynchronize(cudaEvent_t event);
PITCHWISE_C cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start,
                                             cudaEvent_t end);
PITCHWISE_C cudaError_t cudaEventElapsedTime_v2(float* milliseconds, cudaEvent_t start,
                                                cudaEvent_t end);

/* Sharing between processes */
PITCHWISE_C cudaError_t cudaIpcCloseMemHandle(void* pointer);
PITCHWISE_C cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t* handle, cudaEvent_t event);
PITCHWISE_C cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t* handle, void* pointer);
PITCHWISE_C cudaError_t cudaIpcOpenEventHandle(cudaEvent_t* event, cudaIpcEventHandle_t handle);
PITCHWISE_C cudaError_t cudaIpcOpenMemHandle(void** pointer, cudaIpcMemHandle_t handle,
                                             unsigned flags);

/* Allocations in graphs */
PITCHWISE_C cudaError_t cudaDeviceGetGraphMemAttribute(int device,
                                                       cudaGraphMemAttributeType attribute,
                                                       void* value);
PITCHWISE_C cudaError_t cudaDeviceGraphMemTrim(int device);
PITCHWISE_C cudaError_t cudaDeviceSetGraphMemAttribute(int device,
                                                       cudaGraphMemAttributeType attribute,
                                                       void* value);
PITCHWISE_C cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                 const cudaGraphNode_t* dependencies, size_t count,
                                                 cudaMemAllocNodeParams* parameters);
PITCHWISE_C cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                const cudaGraphNode_t* dependencies, size_t count,
                                                void* pointer);
PITCHWISE_C cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node,
                                                       cudaMemAllocNodeParams* parameters);
PITCHWISE_C cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* pointer);

/* Textures and surfaces */
PITCHWISE_C cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface,
                                                const cudaResourceDesc* resource);
PITCHWISE_C cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture,
                                                const cudaResourceDesc* resource,
                                                const cudaTextureDesc* sampling,
                                                const cudaResourceViewDesc* view);
PITCHWISE_C cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface);
PITCHWISE_C cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture);
PITCHWISE_C cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t* elements,
                                                             const cudaChannelFormatDesc* format,
                                                             int device);
PITCHWISE_C cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource,
                                                         cudaTextureObject_t texture);
PITCHWISE_C cudaError_t cudaGetTextureObjectResourceViewDesc(cudaResourceViewDesc* view,
                                                             cudaTextureObject_t texture);
PITCHWISE_C cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* sampling,
                                                        cudaTextureObject_t texture);
PITCHWISE_C cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource,
                                                         cudaSurfaceObject_t surface);

/* Kernels */
PITCHWISE_C cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block,
                                         void** arguments, size_t shared_bytes, cudaStream_t stream)
    PITCHWISE_PTSZ(cudaLaunchKernel);
PITCHWISE_C cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block,
                                                    void** arguments, size_t shared_bytes,
                                                    cudaStream_t stream)
    PITCHWISE_PTSZ(cudaLaunchCooperativeKernel);
PITCHWISE_C cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                                            void** arguments) PITCHWISE_PTSZ(cudaLaunchKernelExC);
PITCHWISE_C cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel);
PITCHWISE_C cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute,
                                             int value);
PITCHWISE_C cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache config);
PITCHWISE_C cudaError_t cudaFuncSetSharedMemConfig(const void* kernel, cudaSharedMemConfig config);
PITCHWISE_C cudaError_t cudaFuncGetName(const char** name, const void* kernel);
PITCHWISE_C cudaError_t cudaFuncGetParamInfo(const void* kernel, size_t index, size_t* offset,
                                             size_t* size);
PITCHWISE_C cudaError_t cudaGetFuncBySymbol(cudaFunction_t* function, const void* kernel);
PITCHWISE_C cudaError_t cudaGetKernel(cudaKernel_t* handle, const void* kernel);
PITCHWISE_C cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks,
                                                                      const void* kernel,
                                                                      int threads,
                                                                      size_t shared_bytes);
PITCHWISE_C cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int* blocks, const void* kernel, int threads, size_t shared_bytes, unsigned flags);
PITCHWISE_C cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* bytes, const void* kernel,
                                                                  int blocks, int threads);

/* Capture and graphs */
PITCHWISE_C cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode)
    PITCHWISE_PTSZ(cudaStreamBeginCapture);
PITCHWISE_C cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph)
    PITCHWISE_PTSZ(cudaStreamEndCapture);
PITCHWISE_C cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status)
    PITCHWISE_PTSZ(cudaStreamIsCapturing);
PITCHWISE_C cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode);
PITCHWISE_C cudaError_t cudaStreamGetCaptureInfo(
    cudaStream_t stream, cudaStreamCaptureStatus* status,
    unsigned long long* id PITCHWISE_DEFAULT(0), cudaGraph_t* graph PITCHWISE_DEFAULT(0),
    const cudaGraphNode_t** dependencies PITCHWISE_DEFAULT(0), size_t* count PITCHWISE_DEFAULT(0))
    PITCHWISE_PTSZ(cudaStreamGetCaptureInfo_v2);
PITCHWISE_C cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream,
                                                            cudaGraphNode_t* dependencies,
                                                            size_t count,
                                                            unsigned flags PITCHWISE_DEFAULT(0))
    PITCHWISE_PTSZ(cudaStreamUpdateCaptureDependencies);
PITCHWISE_C cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags);
PITCHWISE_C cudaError_t cudaGraphDestroy(cudaGraph_t graph);
PITCHWISE_C cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph);
PITCHWISE_C cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* twin, cudaGraphNode_t node,
                                                 cudaGraph_t clone);
PITCHWISE_C cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node);
PITCHWISE_C cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type);
PITCHWISE_C cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count);
PITCHWISE_C cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes,
                                              size_t* count);
PITCHWISE_C cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from,
                                          cudaGraphNode_t* to, size_t* count);
PITCHWISE_C cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                                     size_t* count);
PITCHWISE_C cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                                       size_t* count);
PITCHWISE_C cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                                 const cudaGraphNode_t* to, size_t count);
PITCHWISE_C cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                                    const cudaGraphNode_t* to, size_t count);
PITCHWISE_C cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                              const cudaGraphNode_t* dependencies, size_t count);
PITCHWISE_C cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                   const cudaGraphNode_t* dependencies,
                                                   size_t count, cudaGraph_t child);
PITCHWISE_C cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* graph);
PITCHWISE_C cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t executable,
                                                             cudaGraphNode_t node,
                                                             cudaGraph_t child);
PITCHWISE_C cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                               const cudaGraphNode_t* dependencies, size_t count,
                                               const cudaKernelNodeParams* parameters);
PITCHWISE_C cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node,
                                                     cudaKernelNodeParams* parameters);
PITCHWISE_C cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                                     const cudaKernelNodeParams* parameters);
PITCHWISE_C cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable,
                                                         cudaGraphNode_t node,
                                                         const cudaKernelNodeParams* parameters);
PITCHWISE_C cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                               const cudaGraphNode_t* dependencies, size_t count,
                                               const cudaMemcpy3DParms* parameters);
PITCHWISE_C cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node,
                                                     cudaMemcpy3DParms* parameters);
PITCHWISE_C cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node,
                                                     const cudaMemcpy3DParms* parameters);
PITCHWISE_C cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t executable,
                                                         cudaGraphNode_t node,
                                                         const cudaMemcpy3DParms* parameters);
PITCHWISE_C cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                               const cudaGraphNode_t* dependencies, size_t count,
                                               const cudaMemsetParams* parameters);
PITCHWISE_C cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node,
                                                     cudaMemsetParams* parameters);
PITCHWISE_C cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node,
                                                     const cudaMemsetParams* parameters);
PITCHWISE_C cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t executable,
                                                         cudaGraphNode_t node,
                                                         const cudaMemsetParams* parameters);
PITCHWISE_C cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                             const cudaGraphNode_t* dependencies, size_t count,
                                             const cudaHostNodeParams* parameters);
PITCHWISE_C cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node,
                                                   cudaHostNodeParams* parameters);
PITCHWISE_C cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node,
                                                   const cudaHostNodeParams* parameters);
PITCHWISE_C cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t executable,
                                                       cudaGraphNode_t node,
                                                       const cudaHostNodeParams* parameters);
PITCHWISE_C cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph,
                                                 const cudaGraphNode_t* dependencies, size_t count,
                                                 void* dst, const void* src, size_t size,
                                                 cudaMemcpyKind kind);
PITCHWISE_C cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* dst,
                                                       const void* src, size_t size,
                                                       cudaMemcpyKind kind);
PITCHWISE_C cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable,
                                                           cudaGraphNode_t node, void* dst,
                                                           const void* src, size_t size,
                                                           cudaMemcpyKind kind);
PITCHWISE_C cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                                       const cudaGraphNode_t* dependencies,
                                                       size_t count, const void* symbol,
                                                       const void* src, size_t size, size_t offset,
                                                       cudaMemcpyKind kind);
PITCHWISE_C cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node,
                                                             const void* symbol, const void* src,
                                                             size_t size, size_t offset,
                                                             cudaMemcpyKind kind);
PITCHWISE_C cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(
    cudaGraphExec_t executable, cudaGraphNode_t node, const void* symbol, const void* src,
    size_t size, size_t offset, cudaMemcpyKind kind);
PITCHWISE_C cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                                         const cudaGraphNode_t* dependencies,
                                                         size_t count, void* dst,
                                                         const void* symbol, size_t size,
                                                         size_t offset, cudaMemcpyKind kind);
PITCHWISE_C cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void* dst,
                                                               const void* symbol, size_t size,
                                                               size_t offset, cudaMemcpyKind kind);
PITCHWISE_C cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t executable,
                                                                   cudaGraphNode_t node, void* dst,
                                                                   const void* symbol, size_t size,
                                                                   size_t offset,
                                                                   cudaMemcpyKind kind);
PITCHWISE_C cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                    const cudaGraphNode_t* dependencies,
                                                    size_t count, cudaEvent_t event);
PITCHWISE_C cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event);
PITCHWISE_C cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event);
PITCHWISE_C cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t executable,
                                                             cudaGraphNode_t node,
                                                             cudaEvent_t event);
PITCHWISE_C cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                  const cudaGraphNode_t* dependencies, size_t count,
                                                  cudaEvent_t event);
PITCHWISE_C cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event);
PITCHWISE_C cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event);
PITCHWISE_C cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t executable,
                                                           cudaGraphNode_t node, cudaEvent_t event);
PITCHWISE_C cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                             unsigned long long flags PITCHWISE_DEFAULT(0));
PITCHWISE_C cudaError_t cudaGraphInstantiateWithFlags(
    cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags PITCHWISE_DEFAULT(0));
PITCHWISE_C cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* executable,
                                                       cudaGraph_t graph,
                                                       cudaGraphInstantiateParams* parameters)
    PITCHWISE_PTSZ(cudaGraphInstantiateWithParams);
PITCHWISE_C cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable,
                                              unsigned long long* flags);
PITCHWISE_C cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                            cudaGraphExecUpdateResultInfo* result);
PITCHWISE_C cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable);
PITCHWISE_C cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream)
    PITCHWISE_PTSZ(cudaGraphUpload);
PITCHWISE_C cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream)
    PITCHWISE_PTSZ(cudaGraphLaunch);
PITCHWISE_C cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                unsigned enabled);
PITCHWISE_C cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                unsigned* enabled);
PITCHWISE_C cudaError_t cudaUserObjectCreate(cudaUserObject_t* object, void* data,
                                             cudaHostFn_t destroy, unsigned count, unsigned flags);
PITCHWISE_C cudaError_t cudaUserObjectRetain(cudaUserObject_t object,
                                             unsigned count PITCHWISE_DEFAULT(1));
PITCHWISE_C cudaError_t cudaUserObjectRelease(cudaUserObject_t object,
                                              unsigned count PITCHWISE_DEFAULT(1));
PITCHWISE_C cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object,
                                                  unsigned count PITCHWISE_DEFAULT(1),
                                                  unsigned flags PITCHWISE_DEFAULT(0));
PITCHWISE_C cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object,
                                                   unsigned count PITCHWISE_DEFAULT(1));
PITCHWISE_C cudaError_t cudaGraphAddDependencies_v2(cudaGraph_t graph, const cudaGraphNode_t* from,
                                                    const cudaGraphNode_t* to,
                                                    const cudaGraphEdgeData* edges, size_t count);
PITCHWISE_C cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                         const cudaGraphNode_t* dependencies, size_t count,
                                         cudaGraphNodeParams* parameters);
PITCHWISE_C cudaError_t cudaGraphAddNode_v2(cudaGraphNode_t* node, cudaGraph_t graph,
                                            const cudaGraphNode_t* dependencies,
                                            const cudaGraphEdgeData* edge_data, size_t count,
                                            cudaGraphNodeParams* parameters);
PITCHWISE_C cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                   cudaGraphNodeParams* parameters);
PITCHWISE_C cudaError_t cudaGraphGetEdges_v2(cudaGraph_t graph, cudaGraphNode_t* from,
                                             cudaGraphNode_t* to, cudaGraphEdgeData* edges,
                                             size_t* count);
PITCHWISE_C cudaError_t cudaGraphNodeGetDependencies_v2(cudaGraphNode_t node,
                                                        cudaGraphNode_t* nodes,
                                                        cudaGraphEdgeData* edges, size_t* count);
PITCHWISE_C cudaError_t cudaGraphNodeGetDependentNodes_v2(cudaGraphNode_t node,
                                                          cudaGraphNode_t* nodes,
                                                          cudaGraphEdgeData* edges, size_t* count);
PITCHWISE_C cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node,
                                               cudaGraphNodeParams* parameters);
PITCHWISE_C cudaError_t cudaGraphRemoveDependencies_v2(cudaGraph_t graph,
                                                       const cudaGraphNode_t* from,
                                                       const cudaGraphNode_t* to,
                                                       const cudaGraphEdgeData* edges,
                                                       size_t count);
PITCHWISE_C cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                                      const cudaGraphNode_t* dependencies,
                                                      const cudaGraphEdgeData* edges, size_t count,
                                                      cudaStreamCaptureMode mode)
    PITCHWISE_PTSZ(cudaStreamBeginCaptureToGraph);
PITCHWISE_C cudaError_t cudaStreamGetCaptureInfo_v3(
    cudaStream_t stream, cudaStreamCaptureStatus* status,
    unsigned long long* id PITCHWISE_DEFAULT(0), cudaGraph_t* graph PITCHWISE_DEFAULT(0),
    const cudaGraphNode_t** dependencies PITCHWISE_DEFAULT(0),
    const cudaGraphEdgeData** edges PITCHWISE_DEFAULT(0), size_t* count PITCHWISE_DEFAULT(0))
    PITCHWISE_PTSZ(cudaStreamGetCaptureInfo_v3);
PITCHWISE_C cudaError_t cudaStreamUpdateCaptureDependencies_v2(cudaStream_t stream,
                                                               cudaGraphNode_t* dependencies,
                                                               const cudaGraphEdgeData* edges,
                                                               size_t count,
                                                               unsigned flags PITCHWISE_DEFAULT(0))
    PITCHWISE_PTSZ(cudaStreamUpdateCaptureDependencies_v2);

/* Modules, libraries and linking */
PITCHWISE_C cudaError_t cudaLibraryEnumerateKernels(cudaKernel_t* kernels, unsigned count,
                                                    cudaLibrary_t library);
PITCHWISE_C cudaError_t cudaLibraryGetGlobal(void** pointer, size_t* size, cudaLibrary_t library,
                                             const char* name);
PITCHWISE_C cudaError_t cudaLibraryGetKernel(cudaKernel_t* kernel, cudaLibrary_t library,
                                             const char* name);
PITCHWISE_C cudaError_t cudaLibraryGetKernelCount(unsigned* count, cudaLibrary_t library);
PITCHWISE_C cudaError_t cudaLibraryGetManaged(void** pointer, size_t* size, cudaLibrary_t library,
                                              const char* name);
PITCHWISE_C cudaError_t cudaLibraryLoadData(cudaLibrary_t* library, const void* image,
                                            cudaJitOption* jit_options, void** jit_values,
                                            unsigned jit_count, cudaLibraryOption* options,
                                            void** values, unsigned count);
PITCHWISE_C cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t* library, const char* path,
                                                cudaJitOption* jit_options, void** jit_values,
                                                unsigned jit_count, cudaLibraryOption* options,
                                                void** values, unsigned count);
PITCHWISE_C cudaError_t cudaLibraryUnload(cudaLibrary_t library);
