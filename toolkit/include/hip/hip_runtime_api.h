/* The calls of HIP, for C and C++. One that Pitchwise does not have is not declared. */
#pragma once

#include <hip/driver_types.h>
#include <hip/hip_version.h>

/* Devices and contexts */
PITCHWISE_C hipError_t hipChooseDevice(int* device, const hipDeviceProp_t* properties)
    PITCHWISE_AS(hipChooseDeviceR0600);
PITCHWISE_C hipError_t hipCtxCreate(hipCtx_t* context, unsigned flags, hipDevice_t device);
PITCHWISE_C hipError_t hipCtxDestroy(hipCtx_t context);
PITCHWISE_C hipError_t hipCtxDisablePeerAccess(hipCtx_t peer);
PITCHWISE_C hipError_t hipCtxEnablePeerAccess(hipCtx_t peer, unsigned flags);
PITCHWISE_C hipError_t hipCtxGetCacheConfig(hipFuncCache_t* config);
PITCHWISE_C hipError_t hipCtxGetCurrent(hipCtx_t* context);
PITCHWISE_C hipError_t hipCtxGetDevice(hipDevice_t* device);
PITCHWISE_C hipError_t hipCtxGetFlags(unsigned* flags);
PITCHWISE_C hipError_t hipCtxGetSharedMemConfig(hipSharedMemConfig* config);
PITCHWISE_C hipError_t hipCtxPopCurrent(hipCtx_t* context);
PITCHWISE_C hipError_t hipCtxPushCurrent(hipCtx_t context);
PITCHWISE_C hipError_t hipCtxSetCacheConfig(hipFuncCache_t config);
PITCHWISE_C hipError_t hipCtxSetCurrent(hipCtx_t context);
PITCHWISE_C hipError_t hipCtxSetSharedMemConfig(hipSharedMemConfig config);
PITCHWISE_C hipError_t hipCtxSynchronize(void);
PITCHWISE_C hipError_t hipDeviceCanAccessPeer(int* can, int device, int peer);
PITCHWISE_C hipError_t hipDeviceComputeCapability(int* major, int* minor, hipDevice_t device);
PITCHWISE_C hipError_t hipDeviceDisablePeerAccess(int peer);
PITCHWISE_C hipError_t hipDeviceEnablePeerAccess(int peer, unsigned flags);
PITCHWISE_C hipError_t hipDeviceGet(hipDevice_t* device, int ordinal);
PITCHWISE_C hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute,
                                             int device);
PITCHWISE_C hipError_t hipDeviceGetByPCIBusId(int* device, const char* text);
PITCHWISE_C hipError_t hipDeviceGetCacheConfig(hipFuncCache_t* config);
PITCHWISE_C hipError_t hipDeviceGetLimit(size_t* value, hipLimit_t limit);
PITCHWISE_C hipError_t hipDeviceGetName(char* name, int length, hipDevice_t device);
PITCHWISE_C hipError_t hipDeviceGetP2PAttribute(int* value, hipDeviceP2PAttr attribute, int source,
                                                int destination);
PITCHWISE_C hipError_t hipDeviceGetPCIBusId(char* text, int length, int device);
PITCHWISE_C hipError_t hipDeviceGetSharedMemConfig(hipSharedMemConfig* config);
PITCHWISE_C hipError_t hipDeviceGetUuid(hipUUID* uuid, hipDevice_t device);
PITCHWISE_C hipError_t hipDevicePrimaryCtxGetState(hipDevice_t device, unsigned* flags,
                                                   int* active);
PITCHWISE_C hipError_t hipDevicePrimaryCtxRelease(hipDevice_t device);
PITCHWISE_C hipError_t hipDevicePrimaryCtxReset(hipDevice_t device);
PITCHWISE_C hipError_t hipDevicePrimaryCtxRetain(hipCtx_t* context, hipDevice_t device);
PITCHWISE_C hipError_t hipDevicePrimaryCtxSetFlags(hipDevice_t device, unsigned flags);
PITCHWISE_C hipError_t hipDeviceReset(void);
PITCHWISE_C hipError_t hipDeviceSetCacheConfig(hipFuncCache_t config);
PITCHWISE_C hipError_t hipDeviceSetLimit(hipLimit_t limit, size_t value);
PITCHWISE_C hipError_t hipDeviceSetSharedMemConfig(hipSharedMemConfig config);
PITCHWISE_C hipError_t hipDeviceSynchronize(void);
PITCHWISE_C hipError_t hipDriverGetVersion(int* version);
PITCHWISE_C hipError_t hipDrvGetErrorName(hipError_t code, const char** name);
PITCHWISE_C hipError_t hipDrvGetErrorString(hipError_t code, const char** text);
PITCHWISE_C hipError_t hipExtGetLastError(void);
PITCHWISE_C hipError_t hipGetDevice(int* device);
PITCHWISE_C hipError_t hipGetDeviceCount(int* count);
PITCHWISE_C hipError_t hipGetDeviceFlags(unsigned* flags);
PITCHWISE_C hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device)
    PITCHWISE_AS(hipGetDevicePropertiesR0600);
PITCHWISE_C hipError_t hipGetDriverEntryPoint(const char* name, void** address,
                                              unsigned long long flags,
                                              hipDriverEntryPointQueryResult* status)
    PITCHWISE_SPT(hipGetDriverEntryPoint);
PITCHWISE_C const char* hipGetErrorName(hipError_t error);
PITCHWISE_C const char* hipGetErrorString(hipError_t error);
PITCHWISE_C hipError_t hipGetLastError(void);
PITCHWISE_C hipError_t hipGetProcAddress(const char* name, void** address, int version,
                                         uint64_t flags, hipDriverProcAddressQueryResult* status);
PITCHWISE_C hipError_t hipInit(unsigned flags);
PITCHWISE_C hipError_t hipPeekAtLastError(void);
PITCHWISE_C hipError_t hipRuntimeGetVersion(int* version);
PITCHWISE_C hipError_t hipSetDevice(int device);
PITCHWISE_C hipError_t hipSetDeviceFlags(unsigned flags);

/* Allocations */
PITCHWISE_C hipError_t hipArray3DCreate(hipArray_t* array,
                                        const HIP_ARRAY3D_DESCRIPTOR* descriptor);
PITCHWISE_C hipError_t hipArray3DGetDescriptor(HIP_ARRAY3D_DESCRIPTOR* descriptor,
                                               hipArray_t array);
PITCHWISE_C hipError_t hipArrayCreate(hipArray_t* array, const HIP_ARRAY_DESCRIPTOR* descriptor);
PITCHWISE_C hipError_t hipArrayDestroy(hipArray_t array);
PITCHWISE_C hipError_t hipArrayGetDescriptor(HIP_ARRAY_DESCRIPTOR* descriptor, hipArray_t array);
PITCHWISE_C hipError_t hipArrayGetInfo(hipChannelFormatDesc* format, hipExtent* extent,
                                       unsigned* flags, hipArray_t array);
PITCHWISE_C hipChannelFormatDesc hipCreateChannelDesc(int x, int y, int z, int w,
                                                      hipChannelFormatKind kind);
PITCHWISE_C hipError_t hipDeviceTotalMem(size_t* bytes, hipDevice_t device);
PITCHWISE_C hipError_t hipDrvPointerGetAttributes(unsigned count, hipPointer_attribute* attributes,
                                                  void** values, hipDeviceptr_t pointer);
PITCHWISE_C hipError_t hipExtMallocWithFlags(void** pointer, size_t size, unsigned flags);
PITCHWISE_C hipError_t hipFree(void* pointer);
PITCHWISE_C hipError_t hipFreeArray(hipArray_t array);
PITCHWISE_C hipError_t hipFreeHost(void* pointer);
PITCHWISE_C hipError_t hipGetChannelDesc(hipChannelFormatDesc* format, hipArray_const_t array);
PITCHWISE_C hipError_t hipGetSymbolAddress(void** pointer, const void* symbol);
PITCHWISE_C hipError_t hipGetSymbolSize(size_t* size, const void* symbol);
PITCHWISE_C hipError_t hipHostAlloc(void** pointer, size_t size, unsigned flags);
PITCHWISE_C hipError_t hipHostFree(void* pointer);
PITCHWISE_C hipError_t hipHostGetDevicePointer(void** device_pointer, void* pointer,
                                               unsigned flags);
PITCHWISE_C hipError_t hipHostGetFlags(unsigned* flags, void* pointer);
PITCHWISE_C hipError_t hipHostMalloc(void** pointer, size_t size, unsigned flags);
PITCHWISE_C hipError_t hipHostRegister(void* pointer, size_t size, unsigned flags);
PITCHWISE_C hipError_t hipHostUnregister(void* pointer);
PITCHWISE_C hipError_t hipMalloc(void** pointer, size_t size);
PITCHWISE_C hipError_t hipMalloc3D(hipPitchedPtr* pointer, hipExtent extent);
PITCHWISE_C hipError_t hipMalloc3DArray(hipArray_t* array, const hipChannelFormatDesc* format,
                                        hipExtent extent, unsigned flags);
PITCHWISE_C hipError_t hipMallocArray(hipArray_t* array, const hipChannelFormatDesc* format,
                                      size_t width, size_t height PITCHWISE_DEFAULT(0),
                                      unsigned flags PITCHWISE_DEFAULT(0));
PITCHWISE_C hipError_t hipMallocHost(void** pointer, size_t size);
PITCHWISE_C hipError_t hipMallocManaged(void** pointer, size_t size,
                                        unsigned flags PITCHWISE_DEFAULT(1));
PITCHWISE_C hipError_t hipMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height);
PITCHWISE_C hipError_t hipMemAdvise(const void* pointer, size_t size, hipMemoryAdvise advice,
                                    int device);
PITCHWISE_C hipError_t hipMemAdvise_v2(const void* pointer, size_t size, hipMemoryAdvise advice,
                                       hipMemLocation location);
PITCHWISE_C hipError_t hipMemAllocHost(void** pointer, size_t size);
PITCHWISE_C hipError_t hipMemAllocPitch(hipDeviceptr_t* pointer, size_t* pitch, size_t width,
                                        size_t height, unsigned element_size);
PITCHWISE_C hipError_t hipMemGetAddressRange(hipDeviceptr_t* start, size_t* size,
                                             hipDeviceptr_t address);
PITCHWISE_C hipError_t hipMemGetInfo(size_t* free_bytes, size_t* total_bytes);
PITCHWISE_C hipError_t hipMemPrefetchAsync(const void* pointer, size_t size, int device,
                                           hipStream_t stream PITCHWISE_DEFAULT(0));
PITCHWISE_C hipError_t hipMemPrefetchAsync_v2(const void* pointer, size_t size,
                                              hipMemLocation location, unsigned flags,
                                              hipStream_t stream PITCHWISE_DEFAULT(0));
PITCHWISE_C hipError_t hipMemPtrGetInfo(void* pointer, size_t* size);
PITCHWISE_C hipError_t hipPointerGetAttribute(void* value, hipPointer_attribute attribute,
                                              hipDeviceptr_t address);
PITCHWISE_C hipError_t hipPointerGetAttributes(hipPointerAttribute_t* attributes,
                                               const void* pointer);
PITCHWISE_C hipError_t hipPointerSetAttribute(const void* value, hipPointer_attribute attribute,
                                              hipDeviceptr_t pointer);

/* Streams and events */
PITCHWISE_C hipError_t hipDeviceGetStreamPriorityRange(int* least, int* greatest);
PITCHWISE_C hipError_t hipEventCreate(hipEvent_t* event);
PITCHWISE_C hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned flags);
PITCHWISE_C hipError_t hipEventDestroy(hipEvent_t event);
PITCHWISE_C hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t end);
PITCHWISE_C hipError_t hipEventQuery(hipEvent_t event);
PITCHWISE_C hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream PITCHWISE_DEFAULT(0))
    PITCHWISE_SPT(hipEventRecord);
PITCHWISE_C hipError_t hipEventRecordWithFlags(hipEvent_t event,
                                               hipStream_t stream PITCHWISE_DEFAULT(0),
                                               unsigned flags PITCHWISE_DEFAULT(0));
PITCHWISE_C hipError_t hipEventSynchronize(hipEvent_t event);
PITCHWISE_C int hipGetStreamDeviceId(hipStream_t stream);
PITCHWISE_C hipError_t hipLaunchHostFunc(hipStream_t stream, hipHostFn_t function, void* data)
    PITCHWISE_SPT(hipLaunchHostFunc);
PITCHWISE_C hipError_t hipStreamAddCallback(hipStream_t stream, hipStreamCallback_t callback,
                                            void* data, unsigned flags)
    PITCHWISE_SPT(hipStreamAddCallback);
PITCHWISE_C hipError_t hipStreamAttachMemAsync(hipStream_t stream, void* pointer,
                                               size_t size PITCHWISE_DEFAULT(0),
                                               unsigned flags PITCHWISE_DEFAULT(4));
PITCHWISE_C hipError_t hipStreamBatchMemOp(hipStream_t stream, unsigned count,
                                           hipStreamBatchMemOpParams* operations, unsigned flags);
PITCHWISE_C hipError_t hipStreamCreate(hipStream_t* stream);
PITCHWISE_C hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned flags);
PITCHWISE_C hipError_t hipStreamCreateWithPriority(hipStream_t* stream, unsigned flags,
                                                   int priority);
PITCHWISE_C hipError_t hipStreamDestroy(hipStream_t stream);
PITCHWISE_C hipError_t hipStreamGetDevice(hipStream_t stream, hipDevice_t* device);
PITCHWISE_C hipError_t hipStreamGetFlags(hipStream_t stream, unsigned* flags)
    PITCHWISE_SPT(hipStreamGetFlags);
PITCHWISE_C hipError_t hipStreamGetId(hipStream_t stream, unsigned long long* id);
PITCHWISE_C hipError_t hipStreamGetPriority(hipStream_t stream, int* priority)
    PITCHWISE_SPT(hipStreamGetPriority);
PITCHWISE_C hipError_t hipStreamQuery(hipStream_t stream) PITCHWISE_SPT(hipStreamQuery);
PITCHWISE_C hipError_t hipStreamSynchronize(hipStream_t stream) PITCHWISE_SPT(hipStreamSynchronize);
PITCHWISE_C hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event,
                                          unsigned flags PITCHWISE_DEFAULT(0))
    PITCHWISE_SPT(hipStreamWaitEvent);
PITCHWISE_C hipError_t hipStreamWaitValue32(hipStream_t stream, void* address, uint32_t value,
                                            unsigned flags,
                                            uint32_t mask PITCHWISE_DEFAULT(UINT32_MAX));
PITCHWISE_C hipError_t hipStreamWaitValue64(hipStream_t stream, void* address, uint64_t value,
                                            unsigned flags,
                                            uint64_t mask PITCHWISE_DEFAULT(UINT64_MAX));
PITCHWISE_C hipError_t hipStreamWriteValue32(hipStream_t stream, void* address, uint32_t value,
                                             unsigned flags);
PITCHWISE_C hipError_t hipStreamWriteValue64(hipStream_t stream, void* address, uint64_t value,
                                             unsigned flags);

/* Copies and memsets */
PITCHWISE_C hipError_t hipDrvMemcpy2DUnaligned(const hip_Memcpy2D* descriptor);
PITCHWISE_C hipError_t hipDrvMemcpy3D(const HIP_MEMCPY3D* descriptor);
PITCHWISE_C hipError_t hipDrvMemcpy3DAsync(const HIP_MEMCPY3D* descriptor, hipStream_t stream);
PITCHWISE_C hipError_t hipMemcpy(void* dst, const void* src, size_t size, hipMemcpyKind kind)
    PITCHWISE_SPT(hipMemcpy);
PITCHWISE_C hipError_t hipMemcpy2D(void* dst, size_t dst_pitch, const void* src, size_t src_pitch,
                                   size_t width, size_t height, hipMemcpyKind kind)
    PITCHWISE_SPT(hipMemcpy2D);
PITCHWISE_C hipError_t hipMemcpy2DArrayToArray(hipArray_t dst, size_t dst_x, size_t dst_y,
                                               hipArray_const_t src, size_t x, size_t y,
                                               size_t width, size_t height, hipMemcpyKind kind);
PITCHWISE_C hipError_t hipMemcpy2DAsync(void* dst, size_t dst_pitch, const void* src,
                                        size_t src_pitch, size_t width, size_t height,
                                        hipMemcpyKind kind, hipStream_t stream PITCHWISE_DEFAULT(0))
    PITCHWISE_SPT(hipMemcpy2DAsync);
PITCHWISE_C hipError_t hipMemcpy2DFromArray(void* dst, size_t pitch, hipArray_const_t src, size_t x,
                                            size_t y, size_t width, size_t height,
                                            hipMemcpyKind kind) PITCHWISE_SPT(hipMemcpy2DFromArray);
PITCHWISE_C hipError_t hipMemcpy2DFromArrayAsync(void* dst, size_t pitch, hipArray_const_t src,
                                                 size_t x, size_t y, size_t width, size_t height,
                                                 hipMemcpyKind kind,
                                                 hipStream_t stream PITCHWISE_DEFAULT(0))
    PITCHWISE_SPT(hipMemcpy2DFromArrayAsync);
PITCHWISE_C hipError_t hipMemcpy2DToArray(hipArray_t dst, size_t x, size_t y, const void* src,
                                          size_t pitch, size_t width, size_t height,
                                          hipMemcpyKind kind) PITCHWISE_SPT(hipMemcpy2DToArray);
PITCHWISE_C hipError_t hipMemcpy2DToArrayAsync(hipArray_t dst, size_t x, size_t y, const void* src,
                                               size_t pitch, size_t width, size_t height,
                                               hipMemcpyKind kind,
                                               hipStream_t stream PITCHWISE_DEFAULT(0))
    PITCHWISE_SPT(hipMemcpy2DToArrayAsync);
PITCHWISE_C hipError_t hipMemcpy3D(const hipMemcpy3DParms* copy) PITCHWISE_SPT(hipMemcpy3D);
PITCHWISE_C hipError_t hipMemcpy3DAsync(const hipMemcpy3DParms* copy,
                                        hipStream_t stream PITCHWISE_DEFAULT(0))
    PITCHWISE_SPT(hipMemcpy3DAsync);
PITCHWISE_C hipError_t hipMemcpy3DBatchAsync(size_t count, hipMemcpy3DBatchOp* copies,
                                             size_t* failed, unsigned long long flags,
                                             hipStream_t stream PITCHWISE_DEFAULT(0));
PITCHWISE_C hipError_t hipMemcpy3DPeer(hipMemcpy3DPeerParms* copy);
PITCHWISE_C hipError_t hipMemcpy3DPeerAsync(hipMemcpy3DPeerParms* copy,
                                            hipStream_t stream PITCHWISE_DEFAULT(0));
PITCHWISE_C hipError_t hipMemcpyAsync(void* dst, const void* src, size_t size, hipMemcpyKind kind,
                                      hipStream_t stream PITCHWISE_DEFAULT(0))
    PITCHWISE_SPT(hipMemcpyAsync);
PITCHWISE_C hipError_t hipMemcpyAtoA(hipArray_t dst, size_t dst_offset, hipArray_t src,
                                     size_t src_offset, size_t size);
PITCHWISE_C hipError_t hipMemcpyAtoD(hipDeviceptr_t dst, hipArray_t src, size_t offset,
                                     size_t size);
PITCHWISE_C hipError_t hipMemcpyAtoH(void* dst, hipArray_t src, size_t offset, size_t size);
PITCHWISE_C hipError_t hipMemcpyAtoHAsync(void* dst, hipArray_t src, size_t offset, size_t size,
                                          hipStream_t stream);
PITCHWISE_C hipError_t hipMemcpyBatchAsync(void** dsts, void** srcs, size_t* sizes, size_t count,
                                           hipMemcpyAttributes* attributes,
                                           size_t* attribute_starts, size_t attribute_count,
                                           size_t* failed, hipStream_t stream PITCHWISE_DEFAULT(0));
PITCHWISE_C hipError_t hipMemcpyDtoA(hipArray_t dst, size_t offset, hipDeviceptr_t src,
                                     size_t size);
PITCHWISE_C hipError_t hipMemcpyDtoD(hipDeviceptr_t dst, hipDeviceptr_t src, size_t size);
PITCHWISE_C hipError_t hipMemcpyDtoDAsync(hipDeviceptr_t dst, hipDeviceptr_t src, size_t size,
                                          hipStream_t stream);
PITCHWISE_C hipError_t hipMemcpyDtoH(void* dst, hipDeviceptr_t src, size_t size);
PITCHWISE_C hipError_t hipMemcpyDtoHAsync(void* dst, hipDeviceptr_t src, size_t size,
                                          hipStream_t stream);
PITCHWISE_C hipError_t hipMemcpyFromArray(void* dst, hipArray_const_t src, size_t x, size_t y,
                                          size_t size, hipMemcpyKind kind)
    PITCHWISE_SPT(hipMemcpyFromArray);
PITCHWISE_C hipError_t hipMemcpyFromSymbol(
    void* dst, const void* symbol, size_t size, size_t offset PITCHWISE_DEFAULT(0),
    hipMemcpyKind kind PITCHWISE_DEFAULT(hipMemcpyDeviceToHost)) PITCHWISE_SPT(hipMemcpyFromSymbol);
PITCHWISE_C hipError_t hipMemcpyFromSymbolAsync(void* dst, const void* symbol, size_t size,
                                                size_t offset, hipMemcpyKind kind,
                                                hipStream_t stream PITCHWISE_DEFAULT(0))
    PITCHWISE_SPT(hipMemcpyFromSymbolAsync);
PITCHWISE_C hipError_t hipMemcpyHtoA(hipArray_t dst, size_t offset, const void* src, size_t size);
PITCHWISE_C hipError_t hipMemcpyHtoAAsync(hipArray_t dst, size_t offset, const void* src,
                                          size_t size, hipStream_t stream);
PITCHWISE_C hipError_t hipMemcpyHtoD(hipDeviceptr_t dst, const void* src, size_t size);
PITCHWISE_C hipError_t hipMemcpyHtoDAsync(hipDeviceptr_t dst, const void* src, size_t size,
                                          hipStream_t stream);
PITCHWISE_C hipError_t hipMemcpyParam2D(const hip_Memcpy2D* descriptor);
PITCHWISE_C hipError_t hipMemcpyParam2DAsync(const hip_Memcpy2D* descriptor,
                                             hipStream_t stream PITCHWISE_DEFAULT(0));
PITCHWISE_C hipError_t hipMemcpyPeer(void* dst, int dst_device, const void* src, int src_device,
                                     size_t size);
PITCHWISE_C hipError_t hipMemcpyPeerAsync(void* dst, int dst_device, const void* src,
                                          int src_device, size_t size,
                                          hipStream_t stream PITCHWISE_DEFAULT(0));
PITCHWISE_C hipError_t hipMemcpyToArray(hipArray_t dst, size_t x, size_t y, const void* src,
                                        size_t size, hipMemcpyKind kind);
PITCHWISE_C hipError_t hipMemcpyToSymbol(
    const void* symbol, const void* src, size_t size, size_t offset PITCHWISE_DEFAULT(0),
    hipMemcpyKind kind PITCHWISE_DEFAULT(hipMemcpyHostToDevice)) PITCHWISE_SPT(hipMemcpyToSymbol);
PITCHWISE_C hipError_t hipMemcpyToSymbolAsync(const void* symbol, const void* src, size_t size,
                                              size_t offset, hipMemcpyKind kind,
                                              hipStream_t stream PITCHWISE_DEFAULT(0))
    PITCHWISE_SPT(hipMemcpyToSymbolAsync);
PITCHWISE_C hipError_t hipMemcpyWithStream(void* dst, const void* src, size_t size,
                                           hipMemcpyKind kind, hipStream_t stream);
PITCHWISE_C hipError_t hipMemset(void* dst, int value, size_t size) PITCHWISE_SPT(hipMemset);
PITCHWISE_C hipError_t hipMemset2D(void* dst, size_t pitch, int value, size_t width, size_t height)
    PITCHWISE_SPT(hipMemset2D);
PITCHWISE_C hipError_t hipMemset2DAsync(void* dst, size_t pitch, int value, size_t width,
                                        size_t height, hipStream_t stream PITCHWISE_DEFAULT(0))
    PITCHWISE_SPT(hipMemset2DAsync);
PITCHWISE_C hipError_t hipMemset3D(hipPitchedPtr dst, int value, hipExtent extent)
    PITCHWISE_SPT(hipMemset3D);
PITCHWISE_C hipError_t hipMemset3DAsync(hipPitchedPtr dst, int value, hipExtent extent,
                                        hipStream_t stream PITCHWISE_DEFAULT(0))
    PITCHWISE_SPT(hipMemset3DAsync);
PITCHWISE_C hipError_t hipMemsetAsync(void* dst, int value, size_t size,
                                      hipStream_t stream PITCHWISE_DEFAULT(0))
    PITCHWISE_SPT(hipMemsetAsync);
PITCHWISE_C hipError_t hipMemsetD16(hipDeviceptr_t dst, unsigned short value, size_t count);
PITCHWISE_C hipError_t hipMemsetD16Async(hipDeviceptr_t dst, unsigned short value, size_t count,
                                         hipStream_t stream PITCHWISE_DEFAULT(0));
PITCHWISE_C hipError_t hipMemsetD2D16(hipDeviceptr_t dst, size_t pitch, unsigned short value,
                                      size_t width, size_t height);
PITCHWISE_C hipError_t hipMemsetD2D16Async(hipDeviceptr_t dst, size_t pitch, unsigned short value,
                                           size_t width, size_t height,
                                           hipStream_t stream PITCHWISE_DEFAULT(0));
PITCHWISE_C hipError_t hipMemsetD2D32(hipDeviceptr_t dst, size_t pitch, unsigned value,
                                      size_t width, size_t height);
PITCHWISE_C hipError_t hipMemsetD2D32Async(hipDeviceptr_t dst, size_t pitch, unsigned value,
                                           size_t width, size_t height,
                                           hipStream_t stream PITCHWISE_DEFAULT(0));
PITCHWISE_C hipError_t hipMemsetD2D8(hipDeviceptr_t dst, size_t pitch, unsigned char value,
                                     size_t width, size_t height);
PITCHWISE_C hipError_t hipMemsetD2D8Async(hipDeviceptr_t dst, size_t pitch, unsigned char value,
                                          size_t width, size_t height,
                                          hipStream_t stream PITCHWISE_DEFAULT(0));
PITCHWISE_C hipError_t hipMemsetD32(hipDeviceptr_t dst, int value, size_t count);
PITCHWISE_C hipError_t hipMemsetD32Async(hipDeviceptr_t dst, int value, size_t count,
                                         hipStream_t stream PITCHWISE_DEFAULT(0));
PITCHWISE_C hipError_t hipMemsetD8(hipDeviceptr_t dst, unsigned char value, size_t count);
PITCHWISE_C hipError_t hipMemsetD8Async(hipDeviceptr_t dst, unsigned char value, size_t count,
                                        hipStream_t stream PITCHWISE_DEFAULT(0));

/* Pools */
PITCHWISE_C hipError_t hipDeviceGetDefaultMemPool(hipMemPool_t* pool, int device);
PITCHWISE_C hipError_t hipDeviceGetMemPool(hipMemPool_t* pool, int device);
PITCHWISE_C hipError_t hipDeviceSetMemPool(int device, hipMemPool_t pool);
PITCHWISE_C hipError_t hipFreeAsync(void* pointer, hipStream_t stream);
PITCHWISE_C hipError_t hipMallocAsync(void** pointer, size_t size, hipStream_t stream);
PITCHWISE_C hipError_t hipMallocFromPoolAsync(void** pointer, size_t size, hipMemPool_t pool,
                                              hipStream_t stream);
PITCHWISE_C hipError_t hipMemPoolCreate(hipMemPool_t* pool, const hipMemPoolProps* properties);
PITCHWISE_C hipError_t hipMemPoolDestroy(hipMemPool_t pool);
PITCHWISE_C hipError_t hipMemPoolGetAccess(hipMemAccessFlags* flags, hipMemPool_t pool,
                                           hipMemLocation* location);
PITCHWISE_C hipError_t hipMemPoolGetAttribute(hipMemPool_t pool, hipMemPoolAttr attribute,
                                              void* value);
PITCHWISE_C hipError_t hipMemPoolSetAccess(hipMemPool_t pool, const hipMemAccessDesc* list,
                                           size_t count);
PITCHWISE_C hipError_t hipMemPoolSetAttribute(hipMemPool_t pool, hipMemPoolAttr attribute,
                                              void* value);
PITCHWISE_C hipError_t hipMemPoolTrimTo(hipMemPool_t pool, size_t bytes_to_keep);

/* Virtual memory */
PITCHWISE_C hipError_t hipMemAddressFree(void* start, size_t size);
PITCHWISE_C hipError_t hipMemAddressReserve(void** start, size_t size, size_t alignment,
                                            void* wanted, unsigned long long flags);
PITCHWISE_C hipError_t hipMemCreate(hipMemGenericAllocationHandle_t* memory, size_t size,
                                    const hipMemAllocationProp* properties,
                                    unsigned long long flags);
PITCHWISE_C hipError_t hipMemExportToShareableHandle(void* descriptor,
                                                     hipMemGenericAllocationHandle_t memory,
                                                     hipMemAllocationHandleType type,
                                                     unsigned long long flags);
PITCHWISE_C hipError_t hipMemGetAccess(unsigned long long* flags, const hipMemLocation* location,
                                       void* pointer);
PITCHWISE_C hipError_t hipMemGetAllocationGranularity(size_t* granularity,
                                                      const hipMemAllocationProp* properties,
                                                      hipMemAllocationGranularity_flags option);
PITCHWISE_C hipError_t hipMemGetAllocationPropertiesFromHandle(
    hipMemAllocationProp* properties, hipMemGenericAllocationHandle_t memory);
PITCHWISE_C hipError_t hipMemImportFromShareableHandle(hipMemGenericAllocationHandle_t* memory,
                                                       void* descriptor,
                                                       hipMemAllocationHandleType type);
PITCHWISE_C hipError_t hipMemMap(void* start, size_t size, size_t offset,
                                 hipMemGenericAllocationHandle_t memory, unsigned long long flags);
PITCHWISE_C hipError_t hipMemRelease(hipMemGenericAllocationHandle_t memory);
PITCHWISE_C hipError_t hipMemRetainAllocationHandle(hipMemGenericAllocationHandle_t* memory,
                                                    void* pointer);
PITCHWISE_C hipError_t hipMemSetAccess(void* start, size_t size, const hipMemAccessDesc* list,
                                       size_t count);
PITCHWISE_C hipError_t hipMemUnmap(void* start, size_t size);

/* Sharing between processes */
PITCHWISE_C hipError_t hipIpcCloseMemHandle(void* pointer);
PITCHWISE_C hipError_t hipIpcGetEventHandle(hipIpcEventHandle_t* handle, hipEvent_t event);
PITCHWISE_C hipError_t hipIpcGetMemHandle(hipIpcMemHandle_t* handle, void* pointer);
PITCHWISE_C hipError_t hipIpcOpenEventHandle(hipEvent_t* event, hipIpcEventHandle_t handle);
PITCHWISE_C hipError_t hipIpcOpenMemHandle(void** pointer, hipIpcMemHandle_t handle,
                                           unsigned flags);

/* Allocations in graphs */
PITCHWISE_C hipError_t hipDeviceGetGraphMemAttribute(int device, hipGraphMemAttributeType attribute,
                                                     void* value);
PITCHWISE_C hipError_t hipDeviceGraphMemTrim(int device);
PITCHWISE_C hipError_t hipDeviceSetGraphMemAttribute(int device, hipGraphMemAttributeType attribute,
                                                     void* value);
PITCHWISE_C hipError_t hipGraphAddMemAllocNode(hipGraphNode_t* node, hipGraph_t graph,
                                               const hipGraphNode_t* dependencies, size_t count,
                                               hipMemAllocNodeParams* parameters);
PITCHWISE_C hipError_t hipGraphAddMemFreeNode(hipGraphNode_t* node, hipGraph_t graph,
                                              const hipGraphNode_t* dependencies, size_t count,
                                              void* pointer);
PITCHWISE_C hipError_t hipGraphMemAllocNodeGetParams(hipGraphNode_t node,
                                                     hipMemAllocNodeParams* parameters);
PITCHWISE_C hipError_t hipGraphMemFreeNodeGetParams(hipGraphNode_t node, void* pointer);

/* Textures and surfaces */
PITCHWISE_C hipError_t hipCreateSurfaceObject(hipSurfaceObject_t* surface,
                                              const hipResourceDesc* resource);
PITCHWISE_C hipError_t hipCreateTextureObject(hipTextureObject_t* texture,
                                              const hipResourceDesc* resource,
                                              const hipTextureDesc* sampling,
                                              const hipResourceViewDesc* view);
PITCHWISE_C hipError_t hipDestroySurfaceObject(hipSurfaceObject_t surface);
PITCHWISE_C hipError_t hipDestroyTextureObject(hipTextureObject_t texture);
PITCHWISE_C hipError_t hipDeviceGetTexture1DLinearMaxWidth(size_t* elements,
                                                           const hipChannelFormatDesc* format,
                                                           int device);
PITCHWISE_C hipError_t hipGetTextureObjectResourceDesc(hipResourceDesc* resource,
                                                       hipTextureObject_t texture);
PITCHWISE_C hipError_t hipGetTextureObjectResourceViewDesc(hipResourceViewDesc* view,
                                                           hipTextureObject_t texture);
PITCHWISE_C hipError_t hipGetTextureObjectTextureDesc(hipTextureDesc* sampling,
                                                      hipTextureObject_t texture);
PITCHWISE_C hipError_t hipTexObjectCreate(hipTextureObject_t* texture,
                                          const HIP_RESOURCE_DESC* resource,
                                          const HIP_TEXTURE_DESC* sampling,
                                          const HIP_RESOURCE_VIEW_DESC* view);
PITCHWISE_C hipError_t hipTexObjectDestroy(hipTextureObject_t texture);
PITCHWISE_C hipError_t hipTexObjectGetResourceDesc(HIP_RESOURCE_DESC* resource,
                                                   hipTextureObject_t texture);
PITCHWISE_C hipError_t hipTexObjectGetResourceViewDesc(HIP_RESOURCE_VIEW_DESC* view,
                                                       hipTextureObject_t texture);
PITCHWISE_C hipError_t hipTexObjectGetTextureDesc(HIP_TEXTURE_DESC* sampling,
                                                  hipTextureObject_t texture);

/* Kernels */
PITCHWISE_C hipError_t hipDrvLaunchKernelEx(const HIP_LAUNCH_CONFIG* config, hipFunction_t function,
                                            void** arguments, void** extra);
PITCHWISE_C hipError_t hipExtLaunchKernel(const void* function, dim3 grid, dim3 block,
                                          void** arguments, size_t shared_bytes, hipStream_t stream,
                                          hipEvent_t start, hipEvent_t stop, int flags);
PITCHWISE_C hipError_t hipFuncGetAttribute(int* value, hipFunction_attribute attribute,
                                           hipFunction_t function);
PITCHWISE_C hipError_t hipFuncGetAttributes(hipFuncAttributes* attributes, const void* kernel);
PITCHWISE_C hipError_t hipFuncSetAttribute(const void* kernel, hipFuncAttribute attribute,
                                           int value);
PITCHWISE_C hipError_t hipFuncSetCacheConfig(const void* kernel, hipFuncCache_t config);
PITCHWISE_C hipError_t hipFuncSetSharedMemConfig(const void* kernel, hipSharedMemConfig config);
PITCHWISE_C hipError_t hipGetFuncBySymbol(hipFunction_t* function, const void* kernel);
PITCHWISE_C hipError_t hipLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block,
                                                  void** arguments, unsigned shared_bytes,
                                                  hipStream_t stream)
    PITCHWISE_SPT(hipLaunchCooperativeKernel);
PITCHWISE_C hipError_t hipLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                       size_t shared_bytes PITCHWISE_DEFAULT(0),
                                       hipStream_t stream PITCHWISE_DEFAULT(0))
    PITCHWISE_SPT(hipLaunchKernel);
PITCHWISE_C hipError_t hipLaunchKernelExC(const hipLaunchConfig_t* config, const void* kernel,
                                          void** arguments);
PITCHWISE_C hipError_t hipModuleLaunchCooperativeKernel(hipFunction_t function, unsigned grid_x,
                                                        unsigned grid_y, unsigned grid_z,
                                                        unsigned block_x, unsigned block_y,
                                                        unsigned block_z, unsigned shared_bytes,
                                                        hipStream_t stream, void** arguments);
PITCHWISE_C hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned grid_x,
                                             unsigned grid_y, unsigned grid_z, unsigned block_x,
                                             unsigned block_y, unsigned block_z,
                                             unsigned shared_bytes, hipStream_t stream,
                                             void** arguments, void** extra);
PITCHWISE_C hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks,
                                                                          hipFunction_t function,
                                                                          int threads,
                                                                          size_t shared_bytes);
PITCHWISE_C hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int* blocks, hipFunction_t function, int threads, size_t shared_bytes, unsigned flags);
PITCHWISE_C hipError_t hipModuleOccupancyMaxPotentialBlockSize(int* grid, int* block,
                                                               hipFunction_t function,
                                                               size_t shared_bytes, int limit);
PITCHWISE_C hipError_t hipModuleOccupancyMaxPotentialBlockSizeWithFlags(int* grid, int* block,
                                                                        hipFunction_t function,
                                                                        size_t shared_bytes,
                                                                        int limit, unsigned flags);
PITCHWISE_C hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
                                                                    int threads,
                                                                    size_t shared_bytes);
PITCHWISE_C hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int* blocks, const void* kernel, int threads, size_t shared_bytes,
    unsigned flags PITCHWISE_DEFAULT(0));
PITCHWISE_C hipError_t hipOccupancyMaxPotentialBlockSize(int* grid, int* block,
                                                         const void* function, size_t shared_bytes,
                                                         int limit);

/* Modules, libraries and linking */
PITCHWISE_C hipError_t hipLibraryGetKernel(hipKernel_t* kernel, hipLibrary_t library,
                                           const char* name);
PITCHWISE_C hipError_t hipLibraryGetKernelCount(unsigned* count, hipLibrary_t library);
PITCHWISE_C hipError_t hipLibraryLoadData(hipLibrary_t* library, const void* image,
                                          hipJitOption** jit_options, void** jit_values,
                                          unsigned jit_count, hipLibraryOption** options,
                                          void** values, unsigned count);
PITCHWISE_C hipError_t hipLibraryLoadFromFile(hipLibrary_t* library, const char* path,
                                              hipJitOption** jit_options, void** jit_values,
                                              unsigned jit_count, hipLibraryOption** options,
                                              void** values, unsigned count);
PITCHWISE_C hipError_t hipLibraryUnload(hipLibrary_t library);
PITCHWISE_C hipError_t hipLinkAddData(hipLinkState_t link, hipJitInputType type, void* data,
                                      size_t size, const char* name, unsigned, hipJitOption*,
                                      void**);
PITCHWISE_C hipError_t hipLinkAddFile(hipLinkState_t link, hipJitInputType type, const char* path,
                                      unsigned, hipJitOption*, void**);
PITCHWISE_C hipError_t hipLinkComplete(hipLinkState_t link, void** image, size_t* size);
PITCHWISE_C hipError_t hipLinkCreate(unsigned count, hipJitOption* options, void** values,
                                     hipLinkState_t* link);
PITCHWISE_C hipError_t hipLinkDestroy(hipLinkState_t link);
PITCHWISE_C hipError_t hipModuleGetFunction(hipFunction_t* function, hipModule_t module,
                                            const char* name);
PITCHWISE_C hipError_t hipModuleGetFunctionCount(unsigned* count, hipModule_t module);
PITCHWISE_C hipError_t hipModuleGetGlobal(hipDeviceptr_t* pointer, size_t* size, hipModule_t module,
                                          const char* name);
PITCHWISE_C hipError_t hipModuleLoad(hipModule_t* module, const char* path);
PITCHWISE_C hipError_t hipModuleLoadData(hipModule_t* module, const void* image);
PITCHWISE_C hipError_t hipModuleLoadDataEx(hipModule_t* module, const void* image, unsigned count,
                                           hipJitOption* options, void** values);
PITCHWISE_C hipError_t hipModuleLoadFatBinary(hipModule_t* module, const void* image);
PITCHWISE_C hipError_t hipModuleUnload(hipModule_t module);

/* Capture and graphs */
PITCHWISE_C hipError_t hipDrvGraphAddMemcpyNode(hipGraphNode_t* node, hipGraph_t graph,
                                                const hipGraphNode_t* dependencies, size_t count,
                                                const HIP_MEMCPY3D* descriptor, hipCtx_t context);
PITCHWISE_C hipError_t hipDrvGraphAddMemsetNode(hipGraphNode_t* node, hipGraph_t graph,
                                                const hipGraphNode_t* dependencies, size_t count,
                                                const hipMemsetParams* parameters,
                                                hipCtx_t context);
PITCHWISE_C hipError_t hipDrvGraphExecMemcpyNodeSetParams(hipGraphExec_t executable,
                                                          hipGraphNode_t node,
                                                          const HIP_MEMCPY3D* descriptor,
                                                          hipCtx_t context);
PITCHWISE_C hipError_t hipDrvGraphExecMemsetNodeSetParams(hipGraphExec_t executable,
                                                          hipGraphNode_t node,
                                                          const hipMemsetParams* parameters,
                                                          hipCtx_t context);
PITCHWISE_C hipError_t hipDrvGraphMemcpyNodeGetParams(hipGraphNode_t node,
                                                      HIP_MEMCPY3D* descriptor);
PITCHWISE_C hipError_t hipDrvGraphMemcpyNodeSetParams(hipGraphNode_t node,
                                                      const HIP_MEMCPY3D* descriptor);
PITCHWISE_C hipError_t hipGraphAddBatchMemOpNode(hipGraphNode_t* node, hipGraph_t graph,
                                                 const hipGraphNode_t* dependencies, size_t count,
                                                 const hipBatchMemOpNodeParams* parameters);
PITCHWISE_C hipError_t hipGraphAddChildGraphNode(hipGraphNode_t* node, hipGraph_t graph,
                                                 const hipGraphNode_t* dependencies, size_t count,
                                                 hipGraph_t child);
PITCHWISE_C hipError_t hipGraphAddDependencies(hipGraph_t graph, const hipGraphNode_t* from,
                                               const hipGraphNode_t* to, size_t count);
PITCHWISE_C hipError_t hipGraphAddEmptyNode(hipGraphNode_t* node, hipGraph_t graph,
                                            const hipGraphNode_t* dependencies, size_t count);
PITCHWISE_C hipError_t hipGraphAddEventRecordNode(hipGraphNode_t* node, hipGraph_t graph,
                                                  const hipGraphNode_t* dependencies, size_t count,
                                                  hipEvent_t event);
PITCHWISE_C hipError_t hipGraphAddEventWaitNode(hipGraphNode_t* node, hipGraph_t graph,
                                                const hipGraphNode_t* dependencies, size_t count,
                                                hipEvent_t event);
PITCHWISE_C hipError_t hipGraphAddHostNode(hipGraphNode_t* node, hipGraph_t graph,
                                           const hipGraphNode_t* dependencies, size_t count,
                                           const hipHostNodeParams* parameters);
PITCHWISE_C hipError_t hipGraphAddKernelNode(hipGraphNode_t* node, hipGraph_t graph,
                                             const hipGraphNode_t* dependencies, size_t count,
                                             const hipKernelNodeParams* parameters);
PITCHWISE_C hipError_t hipGraphAddMemcpyNode(hipGraphNode_t* node, hipGraph_t graph,
                                             const hipGraphNode_t* dependencies, size_t count,
                                             const hipMemcpy3DParms* parameters);
PITCHWISE_C hipError_t hipGraphAddMemcpyNode1D(hipGraphNode_t* node, hipGraph_t graph,
                                               const hipGraphNode_t* dependencies, size_t count,
                                               void* dst, const void* src, size_t size,
                                               hipMemcpyKind kind);
PITCHWISE_C hipError_t hipGraphAddMemcpyNodeFromSymbol(hipGraphNode_t* node, hipGraph_t graph,
                                                       const hipGraphNode_t* dependencies,
                                                       size_t count, void* dst, const void* symbol,
                                                       size_t size, size_t offset,
                                                       hipMemcpyKind kind);
PITCHWISE_C hipError_t hipGraphAddMemcpyNodeToSymbol(hipGraphNode_t* node, hipGraph_t graph,
                                                     const hipGraphNode_t* dependencies,
                                                     size_t count, const void* symbol,
                                                     const void* src, size_t size, size_t offset,
                                                     hipMemcpyKind kind);
PITCHWISE_C hipError_t hipGraphAddMemsetNode(hipGraphNode_t* node, hipGraph_t graph,
                                             const hipGraphNode_t* dependencies, size_t count,
                                             const hipMemsetParams* parameters);
PITCHWISE_C hipError_t hipGraphAddNode(hipGraphNode_t* node, hipGraph_t graph,
                                       const hipGraphNode_t* dependencies, size_t count,
                                       hipGraphNodeParams* parameters);
PITCHWISE_C hipError_t hipGraphBatchMemOpNodeGetParams(hipGraphNode_t node,
                                                       hipBatchMemOpNodeParams* parameters);
PITCHWISE_C hipError_t hipGraphBatchMemOpNodeSetParams(hipGraphNode_t node,
                                                       hipBatchMemOpNodeParams* parameters);
PITCHWISE_C hipError_t hipGraphChildGraphNodeGetGraph(hipGraphNode_t node, hipGraph_t* graph);
PITCHWISE_C hipError_t hipGraphClone(hipGraph_t* clone, hipGraph_t graph);
PITCHWISE_C hipError_t hipGraphCreate(hipGraph_t* graph, unsigned flags);
PITCHWISE_C hipError_t hipGraphDestroy(hipGraph_t graph);
PITCHWISE_C hipError_t hipGraphDestroyNode(hipGraphNode_t node);
PITCHWISE_C hipError_t hipGraphEventRecordNodeGetEvent(hipGraphNode_t node, hipEvent_t* event);
PITCHWISE_C hipError_t hipGraphEventRecordNodeSetEvent(hipGraphNode_t node, hipEvent_t event);
PITCHWISE_C hipError_t hipGraphEventWaitNodeGetEvent(hipGraphNode_t node, hipEvent_t* event);
PITCHWISE_C hipError_t hipGraphEventWaitNodeSetEvent(hipGraphNode_t node, hipEvent_t event);
PITCHWISE_C hipError_t hipGraphExecBatchMemOpNodeSetParams(
    hipGraphExec_t executable, hipGraphNode_t node, const hipBatchMemOpNodeParams* parameters);
PITCHWISE_C hipError_t hipGraphExecChildGraphNodeSetParams(hipGraphExec_t executable,
                                                           hipGraphNode_t node, hipGraph_t child);
PITCHWISE_C hipError_t hipGraphExecDestroy(hipGraphExec_t executable);
PITCHWISE_C hipError_t hipGraphExecEventRecordNodeSetEvent(hipGraphExec_t executable,
                                                           hipGraphNode_t node, hipEvent_t event);
PITCHWISE_C hipError_t hipGraphExecEventWaitNodeSetEvent(hipGraphExec_t executable,
                                                         hipGraphNode_t node, hipEvent_t event);
PITCHWISE_C hipError_t hipGraphExecGetFlags(hipGraphExec_t executable, unsigned long long* flags);
PITCHWISE_C hipError_t hipGraphExecHostNodeSetParams(hipGraphExec_t executable, hipGraphNode_t node,
                                                     const hipHostNodeParams* parameters);
PITCHWISE_C hipError_t hipGraphExecKernelNodeSetParams(hipGraphExec_t executable,
                                                       hipGraphNode_t node,
                                                       const hipKernelNodeParams* parameters);
PITCHWISE_C hipError_t hipGraphExecMemcpyNodeSetParams(hipGraphExec_t executable,
                                                       hipGraphNode_t node,
                                                       hipMemcpy3DParms* parameters);
PITCHWISE_C hipError_t hipGraphExecMemcpyNodeSetParams1D(hipGraphExec_t executable,
                                                         hipGraphNode_t node, void* dst,
                                                         const void* src, size_t size,
                                                         hipMemcpyKind kind);
PITCHWISE_C hipError_t hipGraphExecMemcpyNodeSetParamsFromSymbol(hipGraphExec_t executable,
                                                                 hipGraphNode_t node, void* dst,
                                                                 const void* symbol, size_t size,
                                                                 size_t offset, hipMemcpyKind kind);
PITCHWISE_C hipError_t hipGraphExecMemcpyNodeSetParamsToSymbol(hipGraphExec_t executable,
                                                               hipGraphNode_t node,
                                                               const void* symbol, const void* src,
                                                               size_t size, size_t offset,
                                                               hipMemcpyKind kind);
PITCHWISE_C hipError_t hipGraphExecMemsetNodeSetParams(hipGraphExec_t executable,
                                                       hipGraphNode_t node,
                                                       const hipMemsetParams* parameters);
PITCHWISE_C hipError_t hipGraphExecNodeSetParams(hipGraphExec_t executable, hipGraphNode_t node,
                                                 hipGraphNodeParams* parameters);
PITCHWISE_C hipError_t hipGraphExecUpdate(hipGraphExec_t executable, hipGraph_t graph,
                                          hipGraphNode_t* error_node,
                                          hipGraphExecUpdateResult* result);
PITCHWISE_C hipError_t hipGraphGetEdges(hipGraph_t graph, hipGraphNode_t* from, hipGraphNode_t* to,
                                        size_t* count);
PITCHWISE_C hipError_t hipGraphGetNodes(hipGraph_t graph, hipGraphNode_t* nodes, size_t* count);
PITCHWISE_C hipError_t hipGraphGetRootNodes(hipGraph_t graph, hipGraphNode_t* nodes, size_t* count);
PITCHWISE_C hipError_t hipGraphHostNodeGetParams(hipGraphNode_t node,
                                                 hipHostNodeParams* parameters);
PITCHWISE_C hipError_t hipGraphHostNodeSetParams(hipGraphNode_t node,
                                                 const hipHostNodeParams* parameters);
PITCHWISE_C hipError_t hipGraphInstantiate(hipGraphExec_t* executable, hipGraph_t graph,
                                           hipGraphNode_t* error_node, char* log, size_t log_size);
PITCHWISE_C hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t* executable, hipGraph_t graph,
                                                    unsigned long long flags);
PITCHWISE_C hipError_t hipGraphInstantiateWithParams(hipGraphExec_t* executable, hipGraph_t graph,
                                                     hipGraphInstantiateParams* parameters);
PITCHWISE_C hipError_t hipGraphKernelNodeGetParams(hipGraphNode_t node,
                                                   hipKernelNodeParams* parameters);
PITCHWISE_C hipError_t hipGraphKernelNodeSetParams(hipGraphNode_t node,
                                                   const hipKernelNodeParams* parameters);
PITCHWISE_C hipError_t hipGraphLaunch(hipGraphExec_t executable, hipStream_t stream)
    PITCHWISE_SPT(hipGraphLaunch);
PITCHWISE_C hipError_t hipGraphMemcpyNodeGetParams(hipGraphNode_t node,
                                                   hipMemcpy3DParms* parameters);
PITCHWISE_C hipError_t hipGraphMemcpyNodeSetParams(hipGraphNode_t node,
                                                   const hipMemcpy3DParms* parameters);
PITCHWISE_C hipError_t hipGraphMemcpyNodeSetParams1D(hipGraphNode_t node, void* dst,
                                                     const void* src, size_t size,
                                                     hipMemcpyKind kind);
PITCHWISE_C hipError_t hipGraphMemcpyNodeSetParamsFromSymbol(hipGraphNode_t node, void* dst,
                                                             const void* symbol, size_t size,
                                                             size_t offset, hipMemcpyKind kind);
PITCHWISE_C hipError_t hipGraphMemcpyNodeSetParamsToSymbol(hipGraphNode_t node, const void* symbol,
                                                           const void* src, size_t size,
                                                           size_t offset, hipMemcpyKind kind);
PITCHWISE_C hipError_t hipGraphMemsetNodeGetParams(hipGraphNode_t node,
                                                   hipMemsetParams* parameters);
PITCHWISE_C hipError_t hipGraphMemsetNodeSetParams(hipGraphNode_t node,
                                                   const hipMemsetParams* parameters);
PITCHWISE_C hipError_t hipGraphNodeFindInClone(hipGraphNode_t* twin, hipGraphNode_t node,
                                               hipGraph_t clone);
PITCHWISE_C hipError_t hipGraphNodeGetDependencies(hipGraphNode_t node, hipGraphNode_t* nodes,
                                                   size_t* count);
PITCHWISE_C hipError_t hipGraphNodeGetDependentNodes(hipGraphNode_t node, hipGraphNode_t* nodes,
                                                     size_t* count);
PITCHWISE_C hipError_t hipGraphNodeGetEnabled(hipGraphExec_t executable, hipGraphNode_t node,
                                              unsigned* enabled);
PITCHWISE_C hipError_t hipGraphNodeGetType(hipGraphNode_t node, hipGraphNodeType* type);
PITCHWISE_C hipError_t hipGraphNodeSetEnabled(hipGraphExec_t executable, hipGraphNode_t node,
                                              unsigned enabled);
PITCHWISE_C hipError_t hipGraphNodeSetParams(hipGraphNode_t node, hipGraphNodeParams* parameters);
PITCHWISE_C hipError_t hipGraphRemoveDependencies(hipGraph_t graph, const hipGraphNode_t* from,
                                                  const hipGraphNode_t* to, size_t count);
PITCHWISE_C hipError_t hipGraphUpload(hipGraphExec_t executable, hipStream_t stream);
PITCHWISE_C hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode)
    PITCHWISE_SPT(hipStreamBeginCapture);
PITCHWISE_C hipError_t hipStreamBeginCaptureToGraph(hipStream_t stream, hipGraph_t graph,
                                                    const hipGraphNode_t* dependencies,
                                                    const hipGraphEdgeData* edges, size_t count,
                                                    hipStreamCaptureMode mode);
PITCHWISE_C hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t* graph)
    PITCHWISE_SPT(hipStreamEndCapture);
PITCHWISE_C hipError_t hipStreamGetCaptureInfo(hipStream_t stream, hipStreamCaptureStatus* status,
                                               unsigned long long* id)
    PITCHWISE_SPT(hipStreamGetCaptureInfo);
PITCHWISE_C hipError_t hipStreamGetCaptureInfo_v2(
    hipStream_t stream, hipStreamCaptureStatus* status, unsigned long long* id PITCHWISE_DEFAULT(0),
    hipGraph_t* graph PITCHWISE_DEFAULT(0),
    const hipGraphNode_t** dependencies PITCHWISE_DEFAULT(0), size_t* count PITCHWISE_DEFAULT(0))
    PITCHWISE_SPT(hipStreamGetCaptureInfo_v2);
PITCHWISE_C hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus* status)
    PITCHWISE_SPT(hipStreamIsCapturing);
PITCHWISE_C hipError_t hipStreamUpdateCaptureDependencies(hipStream_t stream,
                                                          hipGraphNode_t* dependencies,
                                                          size_t count,
                                                          unsigned flags PITCHWISE_DEFAULT(0));
PITCHWISE_C hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode* mode);

#ifdef __cplusplus
#include <pitchwise_toolkit/hip_typed_calls.h>
#endif
