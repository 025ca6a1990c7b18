/* The calls of the CUDA driver, as in CUDA 12.8. One that Pitchwise does not have is not declared,
 * apart from those in old_driver_calls.h. */
#pragma once

#include <pitchwise_toolkit/driver_structs.h>
#include <pitchwise_toolkit/old_driver_calls.h>
#include <stdlib.h>

#define CUDA_VERSION 12080
#define CUDAAPI
#define CUDA_CB

/* Devices and contexts */
PITCHWISE_C CUresult cuCtxAttach(CUcontext* context, unsigned flags);
PITCHWISE_C CUresult cuCtxCreate(CUcontext* context, unsigned flags, CUdevice device)
    PITCHWISE_AS(cuCtxCreate_v2);
PITCHWISE_C CUresult cuCtxCreate_v3(CUcontext* context, CUexecAffinityParam* affinities, int count,
                                    unsigned flags, CUdevice device);
PITCHWISE_C CUresult cuCtxCreate_v4(CUcontext* context, CUctxCreateParams* parameters,
                                    unsigned flags, CUdevice device);
PITCHWISE_C CUresult cuCtxDestroy(CUcontext context) PITCHWISE_AS(cuCtxDestroy_v2);
PITCHWISE_C CUresult cuCtxDetach(CUcontext context);
PITCHWISE_C CUresult cuCtxDisablePeerAccess(CUcontext peer);
PITCHWISE_C CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags);
PITCHWISE_C CUresult cuCtxGetApiVersion(CUcontext context, unsigned* version);
PITCHWISE_C CUresult cuCtxGetCacheConfig(CUfunc_cache* config);
PITCHWISE_C CUresult cuCtxGetCurrent(CUcontext* context);
PITCHWISE_C CUresult cuCtxGetDevice(CUdevice* device);
PITCHWISE_C CUresult cuCtxGetFlags(unsigned* flags);
PITCHWISE_C CUresult cuCtxGetId(CUcontext context, unsigned long long* id);
PITCHWISE_C CUresult cuCtxGetLimit(size_t* value, CUlimit limit);
PITCHWISE_C CUresult cuCtxGetSharedMemConfig(CUsharedconfig* config);
PITCHWISE_C CUresult cuCtxPopCurrent(CUcontext* context) PITCHWISE_AS(cuCtxPopCurrent_v2);
PITCHWISE_C CUresult cuCtxPushCurrent(CUcontext context) PITCHWISE_AS(cuCtxPushCurrent_v2);
PITCHWISE_C CUresult cuCtxSetCacheConfig(CUfunc_cache config);
PITCHWISE_C CUresult cuCtxSetCurrent(CUcontext context);
PITCHWISE_C CUresult cuCtxSetFlags(unsigned flags);
PITCHWISE_C CUresult cuCtxSetLimit(CUlimit limit, size_t value);
PITCHWISE_C CUresult cuCtxSetSharedMemConfig(CUsharedconfig config);
PITCHWISE_C CUresult cuCtxSynchronize(void);
PITCHWISE_C CUresult cuDeviceCanAccessPeer(int* can, CUdevice device, CUdevice peer);
PITCHWISE_C CUresult cuDeviceComputeCapability(int* major, int* minor, CUdevice device);
PITCHWISE_C CUresult cuDeviceGet(CUdevice* device, int ordinal);
PITCHWISE_C CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute,
                                          CUdevice device);
PITCHWISE_C CUresult cuDeviceGetByPCIBusId(CUdevice* device, const char* text);
PITCHWISE_C CUresult cuDeviceGetCount(int* count);
PITCHWISE_C CUresult cuDeviceGetName(char* name, int length, CUdevice device);
PITCHWISE_C CUresult cuDeviceGetP2PAttribute(int* value, CUdevice_P2PAttribute attribute,
                                             CUdevice source, CUdevice destination);
PITCHWISE_C CUresult cuDeviceGetPCIBusId(char* text, int length, CUdevice device);
PITCHWISE_C CUresult cuDeviceGetProperties(CUdevprop* properties, CUdevice device);
PITCHWISE_C CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice device);
PITCHWISE_C CUresult cuDeviceGetUuid_v2(CUuuid* uuid, CUdevice device);
PITCHWISE_C CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned* flags, int* active);
PITCHWISE_C CUresult cuDevicePrimaryCtxRelease(CUdevice device)
    PITCHWISE_AS(cuDevicePrimaryCtxRelease_v2);
PITCHWISE_C CUresult cuDevicePrimaryCtxReset(CUdevice device)
    PITCHWISE_AS(cuDevicePrimaryCtxReset_v2);
PITCHWISE_C CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device);
PITCHWISE_C CUresult cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned flags)
    PITCHWISE_AS(cuDevicePrimaryCtxSetFlags_v2);
PITCHWISE_C CUresult cuDriverGetVersion(int* version);
PITCHWISE_C CUresult cuGetErrorName(CUresult error, const char** name);
PITCHWISE_C CUresult cuGetErrorString(CUresult error, const char** text);
PITCHWISE_C CUresult cuGetProcAddress_v2(const char* name, void** address, int version,
                                         cuuint64_t flags, CUdriverProcAddressQueryResult* status);
PITCHWISE_HOST CUresult cuGetProcAddress(const char* name, void** address, int version,
                                         cuuint64_t flags, CUdriverProcAddressQueryResult* status) {
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
  if (flags == CU_GET_PROC_ADDRESS_DEFAULT) flags = CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM;
#endif
  return cuGetProcAddress_v2(name, address, version, flags, status);
}
PITCHWISE_C CUresult cuInit(unsigned flags);

/* Allocations */
PITCHWISE_C CUresult cuArray3DCreate(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* descriptor)
    PITCHWISE_AS(cuArray3DCreate_v2);
PITCHWISE_C CUresult cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR* descriptor, CUarray array)
    PITCHWISE_AS(cuArray3DGetDescriptor_v2);
PITCHWISE_C CUresult cuArrayCreate(CUarray* array, const CUDA_ARRAY_DESCRIPTOR* descriptor)
    PITCHWISE_AS(cuArrayCreate_v2);
PITCHWISE_C CUresult cuArrayDestroy(CUarray array);
PITCHWISE_C CUresult cuArrayGetDescriptor(CUDA_ARRAY_DESCRIPTOR* descriptor, CUarray array)
    PITCHWISE_AS(cuArrayGetDescriptor_v2);
PITCHWISE_C CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device)
    PITCHWISE_AS(cuDeviceTotalMem_v2);
PITCHWISE_C CUresult cuMemAdvise(CUdeviceptr pointer, size_t size, CUmem_advise advice,
                                 CUdevice device);
PITCHWISE_C CUresult cuMemAdvise_v2(CUdeviceptr pointer, size_t size, CUmem_advise advice,
                                    CUmemLocation location);
PITCHWISE_C CUresult cuMemAlloc(CUdeviceptr* pointer, size_t size) PITCHWISE_AS(cuMemAlloc_v2);
PITCHWISE_C CUresult cuMemAllocHost(void** pointer, size_t size) PITCHWISE_AS(cuMemAllocHost_v2);
PITCHWISE_C CUresult cuMemAllocManaged(CUdeviceptr* pointer, size_t size, unsigned flags);
PITCHWISE_C CUresult cuMemAllocPitch(CUdeviceptr* pointer, size_t* pitch, size_t width,
                                     size_t height, unsigned element_size)
    PITCHWISE_AS(cuMemAllocPitch_v2);
PITCHWISE_C CUresult cuMemFree(CUdeviceptr address) PITCHWISE_AS(cuMemFree_v2);
PITCHWISE_C CUresult cuMemFreeHost(void* pointer);
PITCHWISE_C CUresult cuMemGetAddressRange(CUdeviceptr* start, size_t* size, CUdeviceptr address)
    PITCHWISE_AS(cuMemGetAddressRange_v2);
PITCHWISE_C CUresult cuMemGetInfo(size_t* free_bytes, size_t* total_bytes)
    PITCHWISE_AS(cuMemGetInfo_v2);
PITCHWISE_C CUresult cuMemHostAlloc(void** pointer, size_t size, unsigned flags);
PITCHWISE_C CUresult cuMemHostGetDevicePointer(CUdeviceptr* device_pointer, void* pointer,
                                               unsigned flags)
    PITCHWISE_AS(cuMemHostGetDevicePointer_v2);
PITCHWISE_C CUresult cuMemHostGetFlags(unsigned* flags, void* pointer);
PITCHWISE_C CUresult cuMemHostRegister(void* pointer, size_t size, unsigned flags)
    PITCHWISE_AS(cuMemHostRegister_v2);
PITCHWISE_C CUresult cuMemHostUnregister(void* pointer);
PITCHWISE_C CUresult cuMemPrefetchAsync(CUdeviceptr pointer, size_t size, CUdevice device,
                                        CUstream stream) PITCHWISE_PTSZ(cuMemPrefetchAsync);
PITCHWISE_C CUresult cuMemPrefetchAsync_v2(CUdeviceptr pointer, size_t size, CUmemLocation location,
                                           unsigned flags, CUstream stream)
    PITCHWISE_PTSZ(cuMemPrefetchAsync_v2);
PITCHWISE_C CUresult cuPointerGetAttribute(void* value, CUpointer_attribute attribute,
                                           CUdeviceptr address);
PITCHWISE_C CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute* attributes,
                                            void** values, CUdeviceptr pointer);
PITCHWISE_C CUresult cuPointerSetAttribute(const void* value, CUpointer_attribute attribute,
                                           CUdeviceptr pointer);

/* Streams and events */
PITCHWISE_C CUresult cuCtxGetStreamPriorityRange(int* least, int* greatest);
PITCHWISE_C CUresult cuEventCreate(CUevent* event, unsigned flags);
PITCHWISE_C CUresult cuEventDestroy(CUevent event) PITCHWISE_AS(cuEventDestroy_v2);
PITCHWISE_C CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end);
PITCHWISE_C CUresult cuEventElapsedTime_v2(float* milliseconds, CUevent start, CUevent end);
PITCHWISE_C CUresult cuEventQuery(CUevent event);
PITCHWISE_C CUresult cuEventRecord(CUevent event, CUstream stream) PITCHWISE_PTSZ(cuEventRecord);
PITCHWISE_C CUresult cuEventRecordWithFlags(CUevent event, CUstream stream, unsigned flags)
    PITCHWISE_PTSZ(cuEventRecordWithFlags);
PITCHWISE_C CUresult cuEventSynchronize(CUevent event);
PITCHWISE_C CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void* data)
    PITCHWISE_PTSZ(cuLaunchHostFunc);
PITCHWISE_C CUresult cuStreamAddCallback(CUstream stream, CUstreamCallback callback, void* data,
                                         unsigned flags) PITCHWISE_PTSZ(cuStreamAddCallback);
PITCHWISE_C CUresult cuStreamAttachMemAsync(CUstream stream, CUdeviceptr pointer, size_t size,
                                            unsigned flags) PITCHWISE_PTSZ(cuStreamAttachMemAsync);
PITCHWISE_C CUresult cuStreamBatchMemOp(CUstream stream, unsigned count,
                                        CUstreamBatchMemOpParams* operations, unsigned flags)
    PITCHWISE_PTSZ(cuStreamBatchMemOp_v2);
PITCHWISE_C CUresult cuStreamCreate(CUstream* stream, unsigned flags);
PITCHWISE_C CUresult cuStreamCreateWithPriority(CUstream* stream, unsigned flags, int priority);
PITCHWISE_C CUresult cuStreamDestroy(CUstream stream) PITCHWISE_AS(cuStreamDestroy_v2);
PITCHWISE_C CUresult cuStreamGetCtx(CUstream stream, CUcontext* context)
    PITCHWISE_PTSZ(cuStreamGetCtx);
PITCHWISE_C CUresult cuStreamGetCtx_v2(CUstream stream, CUcontext* context,
                                       CUgreenCtx* green_context) PITCHWISE_PTSZ(cuStreamGetCtx_v2);
PITCHWISE_C CUresult cuStreamGetDevice(CUstream stream, CUdevice* device)
    PITCHWISE_PTSZ(cuStreamGetDevice);
PITCHWISE_C CUresult cuStreamGetFlags(CUstream stream, unsigned* flags)
    PITCHWISE_PTSZ(cuStreamGetFlags);
PITCHWISE_C CUresult cuStreamGetId(CUstream stream, unsigned long long* id)
    PITCHWISE_PTSZ(cuStreamGetId);
PITCHWISE_C CUresult cuStreamGetPriority(CUstream stream, int* priority)
    PITCHWISE_PTSZ(cuStreamGetPriority);
PITCHWISE_C CUresult cuStreamQuery(CUstream stream) PITCHWISE_PTSZ(cuStreamQuery);
PITCHWISE_C CUresult cuStreamSynchronize(CUstream stream) PITCHWISE_PTSZ(cuStreamSynchronize);
PITCHWISE_C CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags)
    PITCHWISE_PTSZ(cuStreamWaitEvent);
PITCHWISE_C CUresult cuStreamWaitValue32(CUstream stream, CUdeviceptr address, cuuint32_t value,
                                         unsigned flags) PITCHWISE_PTSZ(cuStreamWaitValue32_v2);
PITCHWISE_C CUresult cuStreamWaitValue64(CUstream stream, CUdeviceptr address, cuuint64_t value,
                                         unsigned flags) PITCHWISE_PTSZ(cuStreamWaitValue64_v2);
PITCHWISE_C CUresult cuStreamWriteValue32(CUstream stream, CUdeviceptr address, cuuint32_t value,
                                          unsigned flags) PITCHWISE_PTSZ(cuStreamWriteValue32_v2);
PITCHWISE_C CUresult cuStreamWriteValue64(CUstream stream, CUdeviceptr address, cuuint64_t value,
                                          unsigned flags) PITCHWISE_PTSZ(cuStreamWriteValue64_v2);

/* Copies and memsets */
PITCHWISE_C CUresult cuMemcpy(CUdeviceptr dst, CUdeviceptr src, size_t size)
    PITCHWISE_PTDS(cuMemcpy);
PITCHWISE_C CUresult cuMemcpy2D(const CUDA_MEMCPY2D* copy) PITCHWISE_PTDS(cuMemcpy2D_v2);
PITCHWISE_C CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* copy, CUstream stream)
    PITCHWISE_PTSZ(cuMemcpy2DAsync_v2);
PITCHWISE_C CUresult cuMemcpy2DUnaligned(const CUDA_MEMCPY2D* copy)
    PITCHWISE_PTDS(cuMemcpy2DUnaligned_v2);
PITCHWISE_C CUresult cuMemcpy3D(const CUDA_MEMCPY3D* copy) PITCHWISE_PTDS(cuMemcpy3D_v2);
PITCHWISE_C CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D* copy, CUstream stream)
    PITCHWISE_PTSZ(cuMemcpy3DAsync_v2);
PITCHWISE_C CUresult cuMemcpy3DBatchAsync(size_t count, CUDA_MEMCPY3D_BATCH_OP* entries,
                                          size_t* failed, unsigned long long flags, CUstream stream)
    PITCHWISE_PTSZ(cuMemcpy3DBatchAsync);
PITCHWISE_C CUresult cuMemcpy3DPeer(const CUDA_MEMCPY3D_PEER* descriptor)
    PITCHWISE_PTDS(cuMemcpy3DPeer);
PITCHWISE_C CUresult cuMemcpy3DPeerAsync(const CUDA_MEMCPY3D_PEER* descriptor, CUstream stream)
    PITCHWISE_PTSZ(cuMemcpy3DPeerAsync);
PITCHWISE_C CUresult cuMemcpyAsync(CUdeviceptr dst, CUdeviceptr src, size_t size, CUstream stream)
    PITCHWISE_PTSZ(cuMemcpyAsync);
PITCHWISE_C CUresult cuMemcpyAtoA(CUarray dst, size_t dst_offset, CUarray src, size_t src_offset,
                                  size_t size) PITCHWISE_PTDS(cuMemcpyAtoA_v2);
PITCHWISE_C CUresult cuMemcpyAtoD(CUdeviceptr dst, CUarray src, size_t offset, size_t size)
    PITCHWISE_PTDS(cuMemcpyAtoD_v2);
PITCHWISE_C CUresult cuMemcpyAtoH(void* dst, CUarray src, size_t offset, size_t size)
    PITCHWISE_PTDS(cuMemcpyAtoH_v2);
PITCHWISE_C CUresult cuMemcpyAtoHAsync(void* dst, CUarray src, size_t offset, size_t size,
                                       CUstream stream) PITCHWISE_PTSZ(cuMemcpyAtoHAsync_v2);
PITCHWISE_C CUresult cuMemcpyBatchAsync(CUdeviceptr* dsts, CUdeviceptr* srcs, size_t* sizes,
                                        size_t count, CUmemcpyAttributes* attributes,
                                        size_t* attribute_starts, size_t attribute_count,
                                        size_t* failed, CUstream stream)
    PITCHWISE_PTSZ(cuMemcpyBatchAsync);
PITCHWISE_C CUresult cuMemcpyDtoA(CUarray dst, size_t offset, CUdeviceptr src, size_t size)
    PITCHWISE_PTDS(cuMemcpyDtoA_v2);
PITCHWISE_C CUresult cuMemcpyDtoD(CUdeviceptr dst, CUdeviceptr src, size_t size)
    PITCHWISE_PTDS(cuMemcpyDtoD_v2);
PITCHWISE_C CUresult cuMemcpyDtoDAsync(CUdeviceptr dst, CUdeviceptr src, size_t size,
                                       CUstream stream) PITCHWISE_PTSZ(cuMemcpyDtoDAsync_v2);
PITCHWISE_C CUresult cuMemcpyDtoH(void* dst, CUdeviceptr src, size_t size)
    PITCHWISE_PTDS(cuMemcpyDtoH_v2);
PITCHWISE_C CUresult cuMemcpyDtoHAsync(void* dst, CUdeviceptr src, size_t size, CUstream stream)
    PITCHWISE_PTSZ(cuMemcpyDtoHAsync_v2);
PITCHWISE_C CUresult cuMemcpyHtoA(CUarray dst, size_t offset, const void* src, size_t size)
    PITCHWISE_PTDS(cuMemcpyHtoA_v2);
PITCHWISE_C CUresult cuMemcpyHtoAAsync(CUarray dst, size_t offset, const void* src, size_t size,
                                       CUstream stream) PITCHWISE_PTSZ(cuMemcpyHtoAAsync_v2);
PITCHWISE_C CUresult cuMemcpyHtoD(CUdeviceptr dst, const void* src, size_t size)
    PITCHWISE_PTDS(cuMemcpyHtoD_v2);
PITCHWISE_C CUresult cuMemcpyHtoDAsync(CUdeviceptr dst, const void* src, size_t size,
                                       CUstream stream) PITCHWISE_PTSZ(cuMemcpyHtoDAsync_v2);
PITCHWISE_C CUresult cuMemcpyPeer(CUdeviceptr dst, CUcontext dst_device, CUdeviceptr src,
                                  CUcontext src_device, size_t size) PITCHWISE_PTDS(cuMemcpyPeer);
PITCHWISE_C CUresult cuMemcpyPeerAsync(CUdeviceptr dst, CUcontext dst_device, CUdeviceptr src,
                                       CUcontext src_device, size_t size, CUstream stream)
    PITCHWISE_PTSZ(cuMemcpyPeerAsync);
PITCHWISE_C CUresult cuMemsetD16(CUdeviceptr dst, unsigned short value, size_t count)
    PITCHWISE_PTDS(cuMemsetD16_v2);
PITCHWISE_C CUresult cuMemsetD16Async(CUdeviceptr dst, unsigned short value, size_t count,
                                      CUstream stream) PITCHWISE_PTSZ(cuMemsetD16Async);
PITCHWISE_C CUresult cuMemsetD2D16(CUdeviceptr dst, size_t pitch, unsigned short value,
                                   size_t width, size_t height) PITCHWISE_PTDS(cuMemsetD2D16_v2);
PITCHWISE_C CUresult cuMemsetD2D16Async(CUdeviceptr dst, size_t pitch, unsigned short value,
                                        size_t width, size_t height, CUstream stream)
    PITCHWISE_PTSZ(cuMemsetD2D16Async);
PITCHWISE_C CUresult cuMemsetD2D32(CUdeviceptr dst, size_t pitch, unsigned value, size_t width,
                                   size_t height) PITCHWISE_PTDS(cuMemsetD2D32_v2);
PITCHWISE_C CUresult cuMemsetD2D32Async(CUdeviceptr dst, size_t pitch, unsigned value, size_t width,
                                        size_t height, CUstream stream)
    PITCHWISE_PTSZ(cuMemsetD2D32Async);
PITCHWISE_C CUresult cuMemsetD2D8(CUdeviceptr dst, size_t pitch, unsigned char value, size_t width,
                                  size_t height) PITCHWISE_PTDS(cuMemsetD2D8_v2);
PITCHWISE_C CUresult cuMemsetD2D8Async(CUdeviceptr dst, size_t pitch, unsigned char value,
                                       size_t width, size_t height, CUstream stream)
    PITCHWISE_PTSZ(cuMemsetD2D8Async);
PITCHWISE_C CUresult cuMemsetD32(CUdeviceptr dst, unsigned value, size_t count)
    PITCHWISE_PTDS(cuMemsetD32_v2);
PITCHWISE_C CUresult cuMemsetD32Async(CUdeviceptr dst, unsigned value, size_t count,
                                      CUstream stream) PITCHWISE_PTSZ(cuMemsetD32Async);
PITCHWISE_C CUresult cuMemsetD8(CUdeviceptr dst, unsigned char value, size_t count)
    PITCHWISE_PTDS(cuMemsetD8_v2);
PITCHWISE_C CUresult cuMemsetD8Async(CUdeviceptr dst, unsigned char value, size_t count,
                                     CUstream stream) PITCHWISE_PTSZ(cuMemsetD8Async);

/* Pools */
PITCHWISE_C CUresult cuDeviceGetDefaultMemPool(CUmemoryPool* pool, CUdevice device);
PITCHWISE_C CUresult cuDeviceGetMemPool(CUmemoryPool* pool, CUdevice device);
PITCHWISE_C CUresult cuDeviceSetMemPool(CUdevice device, CUmemoryPool pool);
PITCHWISE_C CUresult cuMemAllocAsync(CUdeviceptr* pointer, size_t size, CUstream stream)
    PITCHWISE_PTSZ(cuMemAllocAsync);
PITCHWISE_C CUresult cuMemAllocFromPoolAsync(CUdeviceptr* pointer, size_t size, CUmemoryPool pool,
                                             CUstream stream)
    PITCHWISE_PTSZ(cuMemAllocFromPoolAsync);
PITCHWISE_C CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream)
    PITCHWISE_PTSZ(cuMemFreeAsync);
PITCHWISE_C CUresult cuMemPoolCreate(CUmemoryPool* pool, const CUmemPoolProps* properties);
PITCHWISE_C CUresult cuMemPoolDestroy(CUmemoryPool pool);
PITCHWISE_C CUresult cuMemPoolGetAccess(CUmemAccess_flags* flags, CUmemoryPool pool,
                                        CUmemLocation* location);
PITCHWISE_C CUresult cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute,
                                           void* value);
PITCHWISE_C CUresult cuMemPoolSetAccess(CUmemoryPool pool, const CUmemAccessDesc* list,
                                        size_t count);
PITCHWISE_C CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute,
                                           void* value);
PITCHWISE_C CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t bytes_to_keep);

/* Virtual memory */
PITCHWISE_C CUresult cuMemAddressFree(CUdeviceptr start, size_t size);
PITCHWISE_C CUresult cuMemAddressReserve(CUdeviceptr* start, size_t size, size_t alignment,
                                         CUdeviceptr wanted, unsigned long long flags);
PITCHWISE_C CUresult cuMemCreate(CUmemGenericAllocationHandle* memory, size_t size,
                                 const CUmemAllocationProp* properties, unsigned long long flags);
PITCHWISE_C CUresult cuMemExportToShareableHandle(void* descriptor,
                                                  CUmemGenericAllocationHandle memory,
                                                  CUmemAllocationHandleType type,
                                                  unsigned long long flags);
PITCHWISE_C CUresult cuMemGetAccess(unsigned long long* flags, const CUmemLocation* location,
                                    CUdeviceptr pointer);
PITCHWISE_C CUresult cuMemGetAllocationGranularity(size_t* granularity,
                                                   const CUmemAllocationProp* properties,
                                                   CUmemAllocationGranularity_flags option);
PITCHWISE_C CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp* properties,
                                                            CUmemGenericAllocationHandle memory);
PITCHWISE_C CUresult cuMemImportFromShareableHandle(CUmemGenericAllocationHandle* memory,
                                                    void* descriptor,
                                                    CUmemAllocationHandleType type);
PITCHWISE_C CUresult cuMemMap(CUdeviceptr start, size_t size, size_t offset,
                              CUmemGenericAllocationHandle memory, unsigned long long flags);
PITCHWISE_C CUresult cuMemRelease(CUmemGenericAllocationHandle memory);
PITCHWISE_C CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle* memory,
                                                 void* pointer);
PITCHWISE_C CUresult cuMemSetAccess(CUdeviceptr start, size_t size, const CUmemAccessDesc* list,
                                    size_t count);
PITCHWISE_C CUresult cuMemUnmap(CUdeviceptr start, size_t size);

/* Sharing between processes */
PITCHWISE_C CUresult cuIpcCloseMemHandle(CUdeviceptr pointer);
PITCHWISE_C CUresult cuIpcGetEventHandle(CUipcEventHandle* handle, CUevent event);
PITCHWISE_C CUresult cuIpcGetMemHandle(CUipcMemHandle* handle, CUdeviceptr pointer);
PITCHWISE_C CUresult cuIpcOpenEventHandle(CUevent* event, CUipcEventHandle handle);
PITCHWISE_C CUresult cuIpcOpenMemHandle(CUdeviceptr* pointer, CUipcMemHandle handle, unsigned flags)
    PITCHWISE_AS(cuIpcOpenMemHandle_v2);

/* Allocations in graphs */
PITCHWISE_C CUresult cuDeviceGetGraphMemAttribute(CUdevice device, CUgraphMem_attribute attribute,
                                                  void* value);
PITCHWISE_C CUresult cuDeviceGraphMemTrim(CUdevice device);
PITCHWISE_C CUresult cuDeviceSetGraphMemAttribute(CUdevice device, CUgraphMem_attribute attribute,
                                                  void* value);
PITCHWISE_C CUresult cuGraphAddMemAllocNode(CUgraphNode* node, CUgraph graph,
                                            const CUgraphNode* dependencies, size_t count,
                                            CUDA_MEM_ALLOC_NODE_PARAMS* parameters);
PITCHWISE_C CUresult cuGraphAddMemFreeNode(CUgraphNode* node, CUgraph graph,
                                           const CUgraphNode* dependencies, size_t count,
                                           CUdeviceptr pointer);
PITCHWISE_C CUresult cuGraphMemAllocNodeGetParams(CUgraphNode node,
                                                  CUDA_MEM_ALLOC_NODE_PARAMS* parameters);
PITCHWISE_C CUresult cuGraphMemFreeNodeGetParams(CUgraphNode node, CUdeviceptr* pointer);

/* Textures and surfaces */
PITCHWISE_C CUresult cuDeviceGetTexture1DLinearMaxWidth(size_t* elements, CUarray_format format,
                                                        unsigned channels, CUdevice device);
PITCHWISE_C CUresult cuSurfObjectCreate(CUsurfObject* surface, const CUDA_RESOURCE_DESC* resource);
PITCHWISE_C CUresult cuSurfObjectDestroy(CUsurfObject surface);
PITCHWISE_C CUresult cuSurfObjectGetResourceDesc(CUDA_RESOURCE_DESC* resource,
                                                 CUsurfObject surface);
PITCHWISE_C CUresult cuTexObjectCreate(CUtexObject* texture, const CUDA_RESOURCE_DESC* resource,
                                       const CUDA_TEXTURE_DESC* sampling,
                                       const CUDA_RESOURCE_VIEW_DESC* view);
PITCHWISE_C CUresult cuTexObjectDestroy(CUtexObject texture);
PITCHWISE_C CUresult cuTexObjectGetResourceDesc(CUDA_RESOURCE_DESC* resource, CUtexObject texture);
PITCHWISE_C CUresult cuTexObjectGetResourceViewDesc(CUDA_RESOURCE_VIEW_DESC* view,
                                                    CUtexObject texture);
PITCHWISE_C CUresult cuTexObjectGetTextureDesc(CUDA_TEXTURE_DESC* sampling, CUtexObject texture);

/* Kernels */
PITCHWISE_C CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute,
                                        CUfunction function);
PITCHWISE_C CUresult cuFuncGetName(const char** name, CUfunction function);
PITCHWISE_C CUresult cuFuncGetParamInfo(CUfunction function, size_t index, size_t* offset,
                                        size_t* size);
PITCHWISE_C CUresult cuFuncIsLoaded(CUfunctionLoadingState* state, CUfunction function);
PITCHWISE_C CUresult cuFuncLoad(CUfunction function);
PITCHWISE_C CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute,
                                        int value);
PITCHWISE_C CUresult cuFuncSetCacheConfig(CUfunction function, CUfunc_cache config);
PITCHWISE_C CUresult cuFuncSetSharedMemConfig(CUfunction function, CUsharedconfig config);
PITCHWISE_C CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned grid_x,
                                               unsigned grid_y, unsigned grid_z, unsigned block_x,
                                               unsigned block_y, unsigned block_z,
                                               unsigned shared_bytes, CUstream stream,
                                               void** arguments)
    PITCHWISE_PTSZ(cuLaunchCooperativeKernel);
PITCHWISE_C CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y,
                                    unsigned grid_z, unsigned block_x, unsigned block_y,
                                    unsigned block_z, unsigned shared_bytes, CUstream stream,
                                    void** arguments, void** extra) PITCHWISE_PTSZ(cuLaunchKernel);
PITCHWISE_C CUresult cuLaunchKernelEx(const CUlaunchConfig* config, CUfunction function,
                                      void** arguments, void** extra)
    PITCHWISE_PTSZ(cuLaunchKernelEx);
PITCHWISE_C CUresult cuOccupancyAvailableDynamicSMemPerBlock(size_t* bytes, CUfunction function,
                                                             int blocks, int threads);
PITCHWISE_C CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction function,
                                                                 int threads, size_t shared_bytes);
PITCHWISE_C CUresult cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int* blocks, CUfunction function, int threads, size_t shared_bytes, unsigned flags);
PITCHWISE_C CUresult cuOccupancyMaxPotentialBlockSize(int* grid, int* block, CUfunction function,
                                                      CUoccupancyB2DSize shared_bytes_for,
                                                      size_t shared_bytes, int limit);
PITCHWISE_C CUresult cuOccupancyMaxPotentialBlockSizeWithFlags(int* grid, int* block,
                                                               CUfunction function,
                                                               CUoccupancyB2DSize shared_bytes_for,
                                                               size_t shared_bytes, int limit,
                                                               unsigned flags);

/* Modules, libraries and linking */
PITCHWISE_C CUresult cuFuncGetModule(CUmodule* module, CUfunction function);
PITCHWISE_C CUresult cuKernelGetAttribute(int* value, CUfunction_attribute attribute,
                                          CUkernel kernel, CUdevice device);
PITCHWISE_C CUresult cuKernelGetFunction(CUfunction* function, CUkernel kernel);
PITCHWISE_C CUresult cuKernelGetLibrary(CUlibrary* library, CUkernel kernel);
PITCHWISE_C CUresult cuKernelGetName(const char** name, CUkernel function);
PITCHWISE_C CUresult cuKernelGetParamInfo(CUkernel function, size_t index, size_t* offset,
                                          size_t* size);
PITCHWISE_C CUresult cuKernelSetAttribute(CUfunction_attribute attribute, int value,
                                          CUkernel kernel, CUdevice device);
PITCHWISE_C CUresult cuKernelSetCacheConfig(CUkernel kernel, CUfunc_cache config, CUdevice device);
PITCHWISE_C CUresult cuLibraryEnumerateKernels(CUkernel* kernels, unsigned count,
                                               CUlibrary library);
PITCHWISE_C CUresult cuLibraryGetGlobal(CUdeviceptr* pointer, size_t* size, CUlibrary library,
                                        const char* name);
PITCHWISE_C CUresult cuLibraryGetKernel(CUkernel* kernel, CUlibrary library, const char* name);
PITCHWISE_C CUresult cuLibraryGetKernelCount(unsigned* count, CUlibrary library);
PITCHWISE_C CUresult cuLibraryGetManaged(CUdeviceptr* pointer, size_t* size, CUlibrary library,
                                         const char* name);
PITCHWISE_C CUresult cuLibraryGetModule(CUmodule* module, CUlibrary library);
PITCHWISE_C CUresult cuLibraryLoadData(CUlibrary* library, const void* image,
                                       CUjit_option* jit_options, void** jit_values,
                                       unsigned jit_count, CUlibraryOption* options, void** values,
                                       unsigned count);
PITCHWISE_C CUresult cuLibraryLoadFromFile(CUlibrary* library, const char* path,
                                           CUjit_option* jit_options, void** jit_values,
                                           unsigned jit_count, CUlibraryOption* options,
                                           void** values, unsigned count);
PITCHWISE_C CUresult cuLibraryUnload(CUlibrary library);
PITCHWISE_C CUresult cuLinkAddData(CUlinkState link, CUjitInputType type, void* data, size_t size,
                                   const char* name, unsigned, CUjit_option*, void**)
    PITCHWISE_AS(cuLinkAddData_v2);
PITCHWISE_C CUresult cuLinkAddFile(CUlinkState link, CUjitInputType type, const char* path,
                                   unsigned, CUjit_option*, void**) PITCHWISE_AS(cuLinkAddFile_v2);
PITCHWISE_C CUresult cuLinkComplete(CUlinkState link, void** image, size_t* size);
PITCHWISE_C CUresult cuLinkCreate(unsigned count, CUjit_option* options, void** values,
                                  CUlinkState* link) PITCHWISE_AS(cuLinkCreate_v2);
PITCHWISE_C CUresult cuLinkDestroy(CUlinkState link);
PITCHWISE_C CUresult cuModuleEnumerateFunctions(CUfunction* functions, unsigned count,
                                                CUmodule module);
PITCHWISE_C CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name);
PITCHWISE_C CUresult cuModuleGetFunctionCount(unsigned* count, CUmodule module);
PITCHWISE_C CUresult cuModuleGetGlobal(CUdeviceptr* pointer, size_t* size, CUmodule module,
                                       const char* name) PITCHWISE_AS(cuModuleGetGlobal_v2);
PITCHWISE_C CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode* mode);
PITCHWISE_C CUresult cuModuleLoad(CUmodule* module, const char* path);
PITCHWISE_C CUresult cuModuleLoadData(CUmodule* module, const void* image);
PITCHWISE_C CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned count,
                                        CUjit_option* options, void** values);
PITCHWISE_C CUresult cuModuleLoadFatBinary(CUmodule* module, const void* image);
PITCHWISE_C CUresult cuModuleUnload(CUmodule module);

/* Capture and graphs */
PITCHWISE_C CUresult cuGraphAddBatchMemOpNode(CUgraphNode* node, CUgraph graph,
                                              const CUgraphNode* dependencies, size_t count,
                                              const CUDA_BATCH_MEM_OP_NODE_PARAMS* parameters);
PITCHWISE_C CUresult cuGraphAddChildGraphNode(CUgraphNode*, CUgraph, const CUgraphNode*, size_t,
                                              CUgraph);
PITCHWISE_C CUresult cuGraphAddDependencies(CUgraph graph, const CUgraphNode* from,
                                            const CUgraphNode* to, size_t count);
PITCHWISE_C CUresult cuGraphAddDependencies_v2(CUgraph graph, const CUgraphNode* from,
                                               const CUgraphNode* to, const CUgraphEdgeData* edges,
                                               size_t count);
PITCHWISE_C CUresult cuGraphAddEmptyNode(CUgraphNode* node, CUgraph graph,
                                         const CUgraphNode* dependencies, size_t count);
PITCHWISE_C CUresult cuGraphAddEventRecordNode(CUgraphNode* node, CUgraph graph,
                                               const CUgraphNode* dependencies, size_t count,
                                               CUevent event);
PITCHWISE_C CUresult cuGraphAddEventWaitNode(CUgraphNode* node, CUgraph graph,
                                             const CUgraphNode* dependencies, size_t count,
                                             CUevent event);
PITCHWISE_C CUresult cuGraphAddHostNode(CUgraphNode* node, CUgraph graph,
                                        const CUgraphNode* dependencies, size_t count,
                                        const CUDA_HOST_NODE_PARAMS* parameters);
PITCHWISE_C CUresult cuGraphAddKernelNode(CUgraphNode* node, CUgraph graph,
                                          const CUgraphNode* dependencies, size_t count,
                                          const CUDA_KERNEL_NODE_PARAMS* parameters)
    PITCHWISE_AS(cuGraphAddKernelNode_v2);
PITCHWISE_C CUresult cuGraphAddMemcpyNode(CUgraphNode* node, CUgraph graph,
                                          const CUgraphNode* dependencies, size_t count,
                                          const CUDA_MEMCPY3D* descriptor, CUcontext context);
PITCHWISE_C CUresult cuGraphAddMemsetNode(CUgraphNode* node, CUgraph graph,
                                          const CUgraphNode* dependencies, size_t count,
                                          const CUDA_MEMSET_NODE_PARAMS* parameters,
                                          CUcontext context);
PITCHWISE_C CUresult cuGraphAddNode(CUgraphNode* node, CUgraph graph,
                                    const CUgraphNode* dependencies, size_t count,
                                    CUgraphNodeParams* parameters);
PITCHWISE_C CUresult cuGraphAddNode_v2(CUgraphNode* node, CUgraph graph,
                                       const CUgraphNode* dependencies,
                                       const CUgraphEdgeData* edge_data, size_t count,
                                       CUgraphNodeParams* parameters);
PITCHWISE_C CUresult cuGraphBatchMemOpNodeGetParams(CUgraphNode node,
                                                    CUDA_BATCH_MEM_OP_NODE_PARAMS* parameters);
PITCHWISE_C CUresult
cuGraphBatchMemOpNodeSetParams(CUgraphNode node, const CUDA_BATCH_MEM_OP_NODE_PARAMS* parameters);
PITCHWISE_C CUresult cuGraphChildGraphNodeGetGraph(CUgraphNode node, CUgraph* graph);
PITCHWISE_C CUresult cuGraphClone(CUgraph* clone, CUgraph graph);
PITCHWISE_C CUresult cuGraphCreate(CUgraph* graph, unsigned flags);
PITCHWISE_C CUresult cuGraphDestroy(CUgraph graph);
PITCHWISE_C CUresult cuGraphDestroyNode(CUgraphNode node);
PITCHWISE_C CUresult cuGraphEventRecordNodeGetEvent(CUgraphNode node, CUevent* event);
PITCHWISE_C CUresult cuGraphEventRecordNodeSetEvent(CUgraphNode node, CUevent event);
PITCHWISE_C CUresult cuGraphEventWaitNodeGetEvent(CUgraphNode node, CUevent* event);
PITCHWISE_C CUresult cuGraphEventWaitNodeSetEvent(CUgraphNode node, CUevent event);
PITCHWISE_C CUresult cuGraphExecBatchMemOpNodeSetParams(
    CUgraphExec executable, CUgraphNode node, const CUDA_BATCH_MEM_OP_NODE_PARAMS* parameters);
PITCHWISE_C CUresult cuGraphExecChildGraphNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                                        CUgraph graph);
PITCHWISE_C CUresult cuGraphExecDestroy(CUgraphExec executable);
PITCHWISE_C CUresult cuGraphExecEventRecordNodeSetEvent(CUgraphExec executable, CUgraphNode node,
                                                        CUevent event);
PITCHWISE_C CUresult cuGraphExecEventWaitNodeSetEvent(CUgraphExec executable, CUgraphNode node,
                                                      CUevent event);
PITCHWISE_C CUresult cuGraphExecGetFlags(CUgraphExec executable, cuuint64_t* flags);
PITCHWISE_C CUresult cuGraphExecHostNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                                  const CUDA_HOST_NODE_PARAMS* parameters);
PITCHWISE_C CUresult cuGraphExecKernelNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                                    const CUDA_KERNEL_NODE_PARAMS* parameters)
    PITCHWISE_AS(cuGraphExecKernelNodeSetParams_v2);
PITCHWISE_C CUresult cuGraphExecMemcpyNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                                    const CUDA_MEMCPY3D* descriptor,
                                                    CUcontext context);
PITCHWISE_C CUresult cuGraphExecMemsetNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                                    const CUDA_MEMSET_NODE_PARAMS* parameters,
                                                    CUcontext context);
PITCHWISE_C CUresult cuGraphExecNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                              CUgraphNodeParams* parameters);
PITCHWISE_C CUresult cuGraphExecUpdate(CUgraphExec executable, CUgraph graph,
                                       CUgraphExecUpdateResultInfo* result)
    PITCHWISE_AS(cuGraphExecUpdate_v2);
PITCHWISE_C CUresult cuGraphGetEdges(CUgraph graph, CUgraphNode* from, CUgraphNode* to,
                                     size_t* count);
PITCHWISE_C CUresult cuGraphGetEdges_v2(CUgraph graph, CUgraphNode* from, CUgraphNode* to,
                                        CUgraphEdgeData* edges, size_t* count);
PITCHWISE_C CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode* nodes, size_t* count);
PITCHWISE_C CUresult cuGraphGetRootNodes(CUgraph graph, CUgraphNode* nodes, size_t* count);
PITCHWISE_C CUresult cuGraphHostNodeGetParams(CUgraphNode node, CUDA_HOST_NODE_PARAMS* parameters);
PITCHWISE_C CUresult cuGraphHostNodeSetParams(CUgraphNode node,
                                              const CUDA_HOST_NODE_PARAMS* parameters);
PITCHWISE_C CUresult cuGraphInstantiate(CUgraphExec* executable, CUgraph graph,
                                        unsigned long long flags)
    PITCHWISE_AS(cuGraphInstantiateWithFlags);
PITCHWISE_C CUresult cuGraphInstantiateWithParams(CUgraphExec* executable, CUgraph graph,
                                                  CUDA_GRAPH_INSTANTIATE_PARAMS* parameters)
    PITCHWISE_PTSZ(cuGraphInstantiateWithParams);
PITCHWISE_C CUresult cuGraphKernelNodeGetParams(CUgraphNode node,
                                                CUDA_KERNEL_NODE_PARAMS* parameters)
    PITCHWISE_AS(cuGraphKernelNodeGetParams_v2);
PITCHWISE_C CUresult cuGraphKernelNodeSetParams(CUgraphNode node,
                                                const CUDA_KERNEL_NODE_PARAMS* parameters)
    PITCHWISE_AS(cuGraphKernelNodeSetParams_v2);
PITCHWISE_C CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream)
    PITCHWISE_PTSZ(cuGraphLaunch);
PITCHWISE_C CUresult cuGraphMemcpyNodeGetParams(CUgraphNode node, CUDA_MEMCPY3D* descriptor);
PITCHWISE_C CUresult cuGraphMemcpyNodeSetParams(CUgraphNode node, const CUDA_MEMCPY3D* descriptor);
PITCHWISE_C CUresult cuGraphMemsetNodeGetParams(CUgraphNode node,
                                                CUDA_MEMSET_NODE_PARAMS* parameters);
PITCHWISE_C CUresult cuGraphMemsetNodeSetParams(CUgraphNode node,
                                                const CUDA_MEMSET_NODE_PARAMS* parameters);
PITCHWISE_C CUresult cuGraphNodeFindInClone(CUgraphNode* twin, CUgraphNode node, CUgraph clone);
PITCHWISE_C CUresult cuGraphNodeGetDependencies(CUgraphNode node, CUgraphNode* nodes,
                                                size_t* count);
PITCHWISE_C CUresult cuGraphNodeGetDependencies_v2(CUgraphNode node, CUgraphNode* nodes,
                                                   CUgraphEdgeData* edges, size_t* count);
PITCHWISE_C CUresult cuGraphNodeGetDependentNodes(CUgraphNode node, CUgraphNode* nodes,
                                                  size_t* count);
PITCHWISE_C CUresult cuGraphNodeGetDependentNodes_v2(CUgraphNode node, CUgraphNode* nodes,
                                                     CUgraphEdgeData* edges, size_t* count);
PITCHWISE_C CUresult cuGraphNodeGetEnabled(CUgraphExec executable, CUgraphNode node,
                                           unsigned* enabled);
PITCHWISE_C CUresult cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType* type);
PITCHWISE_C CUresult cuGraphNodeSetEnabled(CUgraphExec executable, CUgraphNode node,
                                           unsigned enabled);
PITCHWISE_C CUresult cuGraphNodeSetParams(CUgraphNode node, CUgraphNodeParams* parameters);
PITCHWISE_C CUresult cuGraphReleaseUserObject(CUgraph graph, CUuserObject object, unsigned count);
PITCHWISE_C CUresult cuGraphRemoveDependencies(CUgraph graph, const CUgraphNode* from,
                                               const CUgraphNode* to, size_t count);
PITCHWISE_C CUresult cuGraphRemoveDependencies_v2(CUgraph graph, const CUgraphNode* from,
                                                  const CUgraphNode* to,
                                                  const CUgraphEdgeData* edges, size_t count);
PITCHWISE_C CUresult cuGraphRetainUserObject(CUgraph graph, CUuserObject object, unsigned count,
                                             unsigned flags);
PITCHWISE_C CUresult cuGraphUpload(CUgraphExec executable, CUstream stream)
    PITCHWISE_PTSZ(cuGraphUpload);
PITCHWISE_C CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode)
    PITCHWISE_PTSZ(cuStreamBeginCapture_v2);
PITCHWISE_C CUresult cuStreamBeginCaptureToGraph(CUstream stream, CUgraph graph,
                                                 const CUgraphNode* dependencies,
                                                 const CUgraphEdgeData* edges, size_t count,
                                                 CUstreamCaptureMode mode)
    PITCHWISE_PTSZ(cuStreamBeginCaptureToGraph);
PITCHWISE_C CUresult cuStreamEndCapture(CUstream stream, CUgraph* graph)
    PITCHWISE_PTSZ(cuStreamEndCapture);
PITCHWISE_C CUresult cuStreamGetCaptureInfo(CUstream stream, CUstreamCaptureStatus* status,
                                            cuuint64_t* id, CUgraph* graph,
                                            const CUgraphNode** dependencies, size_t* count)
    PITCHWISE_PTSZ(cuStreamGetCaptureInfo_v2);
PITCHWISE_C CUresult cuStreamGetCaptureInfo_v3(CUstream stream, CUstreamCaptureStatus* status,
                                               cuuint64_t* id, CUgraph* graph,
                                               const CUgraphNode** dependencies,
                                               const CUgraphEdgeData** edges, size_t* count)
    PITCHWISE_PTSZ(cuStreamGetCaptureInfo_v3);
PITCHWISE_C CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus* status)
    PITCHWISE_PTSZ(cuStreamIsCapturing);
PITCHWISE_C CUresult cuStreamUpdateCaptureDependencies(CUstream stream, CUgraphNode* dependencies,
                                                       size_t count, unsigned flags)
    PITCHWISE_PTSZ(cuStreamUpdateCaptureDependencies);
PITCHWISE_C CUresult cuStreamUpdateCaptureDependencies_v2(CUstream stream,
                                                          CUgraphNode* dependencies,
                                                          const CUgraphEdgeData* edges,
                                                          size_t count, unsigned flags)
    PITCHWISE_PTSZ(cuStreamUpdateCaptureDependencies_v2);
PITCHWISE_C CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode* mode);
PITCHWISE_C CUresult cuUserObjectCreate(CUuserObject* object, void* data, CUhostFn destroy,
                                        unsigned count, unsigned flags);
PITCHWISE_C CUresult cuUserObjectRelease(CUuserObject object, unsigned count);
PITCHWISE_C CUresult cuUserObjectRetain(CUuserObject object, unsigned count);
