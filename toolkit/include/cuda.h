/* The most used calls of the CUDA driver, as in CUDA 12.8. The drop-in has more. */
#pragma once

#include <pitchwise_toolkit/driver_enums.h>
#include <pitchwise_toolkit/handles.h>
#include <stdlib.h>

#define CUDA_VERSION 12080
#define CUDAAPI
#define CUDA_CB

#define CU_STREAM_LEGACY ((CUstream)1)
#define CU_STREAM_PER_THREAD ((CUstream)2)
#define CU_MEMHOSTALLOC_PORTABLE 1
#define CU_MEMHOSTALLOC_DEVICEMAP 2
#define CU_MEMHOSTALLOC_WRITECOMBINED 4
#define CU_MEMHOSTREGISTER_PORTABLE 1
#define CU_MEMHOSTREGISTER_DEVICEMAP 2
#define CU_LAUNCH_PARAM_END ((void*)0)
#define CU_LAUNCH_PARAM_BUFFER_POINTER ((void*)1)
#define CU_LAUNCH_PARAM_BUFFER_SIZE ((void*)2)

typedef uint32_t cuuint32_t;
typedef uint64_t cuuint64_t;
typedef unsigned long long CUdeviceptr;
typedef int CUdevice;
typedef struct CUctx_st* CUcontext;
typedef struct CUmod_st* CUmodule;
typedef struct CUarray_st* CUarray;
typedef void (*CUhostFn)(void*);

typedef struct CUDA_MEMCPY2D_st {
  size_t srcXInBytes, srcY;
  CUmemorytype srcMemoryType;
  const void* srcHost;
  CUdeviceptr srcDevice;
  CUarray srcArray;
  size_t srcPitch;
  size_t dstXInBytes, dstY;
  CUmemorytype dstMemoryType;
  void* dstHost;
  CUdeviceptr dstDevice;
  CUarray dstArray;
  size_t dstPitch;
  size_t WidthInBytes, Height;
} CUDA_MEMCPY2D;

typedef struct CUDA_MEMCPY3D_st {
  size_t srcXInBytes, srcY, srcZ, srcLOD;
  CUmemorytype srcMemoryType;
  const void* srcHost;
  CUdeviceptr srcDevice;
  CUarray srcArray;
  void* reserved0;
  size_t srcPitch, srcHeight;
  size_t dstXInBytes, dstY, dstZ, dstLOD;
  CUmemorytype dstMemoryType;
  void* dstHost;
  CUdeviceptr dstDevice;
  CUarray dstArray;
  void* reserved1;
  size_t dstPitch, dstHeight;
  size_t WidthInBytes, Height, Depth;
} CUDA_MEMCPY3D;

typedef struct CUDA_ARRAY_DESCRIPTOR_st {
  size_t Width, Height;
  CUarray_format Format;
  unsigned NumChannels;
} CUDA_ARRAY_DESCRIPTOR;

typedef struct CUDA_ARRAY3D_DESCRIPTOR_st {
  size_t Width, Height, Depth;
  CUarray_format Format;
  unsigned NumChannels, Flags;
} CUDA_ARRAY3D_DESCRIPTOR;

typedef union CUstreamBatchMemOpParams_union {
  CUstreamBatchMemOpType operation;
  struct CUstreamMemOpWaitValueParams_st {
    CUstreamBatchMemOpType operation;
    CUdeviceptr address;
    union {
      cuuint32_t value;
      cuuint64_t value64;
    };
    unsigned flags;
    CUdeviceptr alias;
  } waitValue;
  struct CUstreamMemOpWriteValueParams_st {
    CUstreamBatchMemOpType operation;
    CUdeviceptr address;
    union {
      cuuint32_t value;
      cuuint64_t value64;
    };
    unsigned flags;
    CUdeviceptr alias;
  } writeValue;
  struct CUstreamMemOpFlushRemoteWritesParams_st {
    CUstreamBatchMemOpType operation;
    unsigned flags;
  } flushRemoteWrites;
  struct CUstreamMemOpMemoryBarrierParams_st {
    CUstreamBatchMemOpType operation;
    unsigned flags;
  } memoryBarrier;
  cuuint64_t pad[6];
} CUstreamBatchMemOpParams;

/* Devices and contexts */
PITCHWISE_C CUresult cuInit(unsigned flags);
PITCHWISE_C CUresult cuDriverGetVersion(int* version);
PITCHWISE_C CUresult cuGetErrorName(CUresult error, const char** name);
PITCHWISE_C CUresult cuGetErrorString(CUresult error, const char** text);
PITCHWISE_C CUresult cuDeviceGetCount(int* count);
PITCHWISE_C CUresult cuDeviceGet(CUdevice* device, int ordinal);
PITCHWISE_C CUresult cuDeviceGetName(char* name, int length, CUdevice device);
PITCHWISE_C CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device)
    PITCHWISE_AS(cuDeviceTotalMem_v2);
PITCHWISE_C CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute,
                                          CUdevice device);
PITCHWISE_C CUresult cuDeviceComputeCapability(int* major, int* minor, CUdevice device);
PITCHWISE_C CUresult cuDeviceCanAccessPeer(int* can, CUdevice device, CUdevice peer);
PITCHWISE_C CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device);
PITCHWISE_C CUresult cuDevicePrimaryCtxRelease(CUdevice device)
    PITCHWISE_AS(cuDevicePrimaryCtxRelease_v2);
PITCHWISE_C CUresult cuDevicePrimaryCtxReset(CUdevice device)
    PITCHWISE_AS(cuDevicePrimaryCtxReset_v2);
PITCHWISE_C CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned* flags, int* active);
PITCHWISE_C CUresult cuCtxCreate(CUcontext* context, unsigned flags, CUdevice device)
    PITCHWISE_AS(cuCtxCreate_v2);
PITCHWISE_C CUresult cuCtxDestroy(CUcontext context) PITCHWISE_AS(cuCtxDestroy_v2);
PITCHWISE_C CUresult cuCtxGetCurrent(CUcontext* context);
PITCHWISE_C CUresult cuCtxSetCurrent(CUcontext context);
PITCHWISE_C CUresult cuCtxPushCurrent(CUcontext context) PITCHWISE_AS(cuCtxPushCurrent_v2);
PITCHWISE_C CUresult cuCtxPopCurrent(CUcontext* context) PITCHWISE_AS(cuCtxPopCurrent_v2);
PITCHWISE_C CUresult cuCtxGetDevice(CUdevice* device);
PITCHWISE_C CUresult cuCtxSynchronize(void);
PITCHWISE_C CUresult cuCtxGetLimit(size_t* value, CUlimit limit);
PITCHWISE_C CUresult cuCtxSetLimit(CUlimit limit, size_t value);
PITCHWISE_C CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags);

/* Allocations */
PITCHWISE_C CUresult cuMemAlloc(CUdeviceptr* pointer, size_t size) PITCHWISE_AS(cuMemAlloc_v2);
PITCHWISE_C CUresult cuMemAllocPitch(CUdeviceptr* pointer, size_t* pitch, size_t width,
                                     size_t height, unsigned element_size)
    PITCHWISE_AS(cuMemAllocPitch_v2);
PITCHWISE_C CUresult cuMemAllocManaged(CUdeviceptr* pointer, size_t size, unsigned flags);
PITCHWISE_C CUresult cuMemFree(CUdeviceptr address) PITCHWISE_AS(cuMemFree_v2);
PITCHWISE_C CUresult cuMemAllocAsync(CUdeviceptr* pointer, size_t size, CUstream stream)
    PITCHWISE_PTSZ(cuMemAllocAsync);
PITCHWISE_C CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream)
    PITCHWISE_PTSZ(cuMemFreeAsync);
PITCHWISE_C CUresult cuMemAllocHost(void** pointer, size_t size) PITCHWISE_AS(cuMemAllocHost_v2);
PITCHWISE_C CUresult cuMemHostAlloc(void** pointer, size_t size, unsigned flags);
PITCHWISE_C CUresult cuMemFreeHost(void* pointer);
PITCHWISE_C CUresult cuMemHostRegister(void* pointer, size_t size, unsigned flags)
    PITCHWISE_AS(cuMemHostRegister_v2);
PITCHWISE_C CUresult cuMemHostUnregister(void* pointer);
PITCHWISE_C CUresult cuMemHostGetDevicePointer(CUdeviceptr* device_pointer, void* pointer,
                                               unsigned flags)
    PITCHWISE_AS(cuMemHostGetDevicePointer_v2);
PITCHWISE_C CUresult cuMemGetInfo(size_t* free_bytes, size_t* total_bytes)
    PITCHWISE_AS(cuMemGetInfo_v2);
PITCHWISE_C CUresult cuMemGetAddressRange(CUdeviceptr* start, size_t* size, CUdeviceptr address)
    PITCHWISE_AS(cuMemGetAddressRange_v2);
PITCHWISE_C CUresult cuPointerGetAttribute(void* value, CUpointer_attribute attribute,
                                           CUdeviceptr address);
PITCHWISE_C CUresult cuArrayCreate(CUarray* array, const CUDA_ARRAY_DESCRIPTOR* descriptor)
    PITCHWISE_AS(cuArrayCreate_v2);
PITCHWISE_C CUresult cuArray3DCreate(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* descriptor)
    PITCHWISE_AS(cuArray3DCreate_v2);
PITCHWISE_C CUresult cuArrayDestroy(CUarray array);

/* Copies and memsets */
PITCHWISE_C CUresult cuMemcpy(CUdeviceptr dst, CUdeviceptr src, size_t size)
    PITCHWISE_PTDS(cuMemcpy);
PITCHWISE_C CUresult cuMemcpyAsync(CUdeviceptr dst, CUdeviceptr src, size_t size, CUstream stream)
    PITCHWISE_PTSZ(cuMemcpyAsync);
PITCHWISE_C CUresult cuMemcpyHtoD(CUdeviceptr dst, const void* src, size_t size)
    PITCHWISE_PTDS(cuMemcpyHtoD_v2);
PITCHWISE_C CUresult cuMemcpyHtoDAsync(CUdeviceptr dst, const void* src, size_t size,
                                       CUstream stream) PITCHWISE_PTSZ(cuMemcpyHtoDAsync_v2);
PITCHWISE_C CUresult cuMemcpyDtoH(void* dst, CUdeviceptr src, size_t size)
    PITCHWISE_PTDS(cuMemcpyDtoH_v2);
PITCHWISE_C CUresult cuMemcpyDtoHAsync(void* dst, CUdeviceptr src, size_t size, CUstream stream)
    PITCHWISE_PTSZ(cuMemcpyDtoHAsync_v2);
PITCHWISE_C CUresult cuMemcpyDtoD(CUdeviceptr dst, CUdeviceptr src, size_t size)
    PITCHWISE_PTDS(cuMemcpyDtoD_v2);
PITCHWISE_C CUresult cuMemcpyDtoDAsync(CUdeviceptr dst, CUdeviceptr src, size_t size,
                                       CUstream stream) PITCHWISE_PTSZ(cuMemcpyDtoDAsync_v2);
PITCHWISE_C CUresult cuMemcpy2D(const CUDA_MEMCPY2D* copy) PITCHWISE_PTDS(cuMemcpy2D_v2);
PITCHWISE_C CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* copy, CUstream stream)
    PITCHWISE_PTSZ(cuMemcpy2DAsync_v2);
PITCHWISE_C CUresult cuMemcpy2DUnaligned(const CUDA_MEMCPY2D* copy)
    PITCHWISE_PTDS(cuMemcpy2DUnaligned_v2);
PITCHWISE_C CUresult cuMemcpy3D(const CUDA_MEMCPY3D* copy) PITCHWISE_PTDS(cuMemcpy3D_v2);
PITCHWISE_C CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D* copy, CUstream stream)
    PITCHWISE_PTSZ(cuMemcpy3DAsync_v2);
PITCHWISE_C CUresult cuMemsetD8(CUdeviceptr dst, unsigned char value, size_t count)
    PITCHWISE_PTDS(cuMemsetD8_v2);
PITCHWISE_C CUresult cuMemsetD8Async(CUdeviceptr dst, unsigned char value, size_t count,
                                     CUstream stream) PITCHWISE_PTSZ(cuMemsetD8Async);
PITCHWISE_C CUresult cuMemsetD2D8(CUdeviceptr dst, size_t pitch, unsigned char value, size_t width,
                                  size_t height) PITCHWISE_PTDS(cuMemsetD2D8_v2);
PITCHWISE_C CUresult cuMemsetD2D8Async(CUdeviceptr dst, size_t pitch, unsigned char value,
                                       size_t width, size_t height, CUstream stream)
    PITCHWISE_PTSZ(cuMemsetD2D8Async);
PITCHWISE_C CUresult cuMemsetD16(CUdeviceptr dst, unsigned short value, size_t count)
    PITCHWISE_PTDS(cuMemsetD16_v2);
PITCHWISE_C CUresult cuMemsetD16Async(CUdeviceptr dst, unsigned short value, size_t count,
                                      CUstream stream) PITCHWISE_PTSZ(cuMemsetD16Async);
PITCHWISE_C CUresult cuMemsetD2D16(CUdeviceptr dst, size_t pitch, unsigned short value,
                                   size_t width, size_t height) PITCHWISE_PTDS(cuMemsetD2D16_v2);
PITCHWISE_C CUresult cuMemsetD2D16Async(CUdeviceptr dst, size_t pitch, unsigned short value,
                                        size_t width, size_t height, CUstream stream)
    PITCHWISE_PTSZ(cuMemsetD2D16Async);
PITCHWISE_C CUresult cuMemsetD32(CUdeviceptr dst, unsigned value, size_t count)
    PITCHWISE_PTDS(cuMemsetD32_v2);
PITCHWISE_C CUresult cuMemsetD32Async(CUdeviceptr dst, unsigned value, size_t count,
                                      CUstream stream) PITCHWISE_PTSZ(cuMemsetD32Async);
PITCHWISE_C CUresult cuMemsetD2D32(CUdeviceptr dst, size_t pitch, unsigned value, size_t width,
                                   size_t height) PITCHWISE_PTDS(cuMemsetD2D32_v2);
PITCHWISE_C CUresult cuMemsetD2D32Async(CUdeviceptr dst, size_t pitch, unsigned value, size_t width,
                                        size_t height, CUstream stream)
    PITCHWISE_PTSZ(cuMemsetD2D32Async);

/* Streams and events */
PITCHWISE_C CUresult cuStreamCreate(CUstream* stream, unsigned flags);
PITCHWISE_C CUresult cuStreamCreateWithPriority(CUstream* stream, unsigned flags, int priority);
PITCHWISE_C CUresult cuStreamDestroy(CUstream stream) PITCHWISE_AS(cuStreamDestroy_v2);
PITCHWISE_C CUresult cuStreamQuery(CUstream stream) PITCHWISE_PTSZ(cuStreamQuery);
PITCHWISE_C CUresult cuStreamSynchronize(CUstream stream) PITCHWISE_PTSZ(cuStreamSynchronize);
PITCHWISE_C CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags)
    PITCHWISE_PTSZ(cuStreamWaitEvent);
PITCHWISE_C CUresult cuStreamGetCtx(CUstream stream, CUcontext* context)
    PITCHWISE_PTSZ(cuStreamGetCtx);
PITCHWISE_C CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void* data)
    PITCHWISE_PTSZ(cuLaunchHostFunc);
PITCHWISE_C CUresult cuStreamWaitValue32(CUstream stream, CUdeviceptr address, cuuint32_t value,
                                         unsigned flags) PITCHWISE_PTSZ(cuStreamWaitValue32_v2);
PITCHWISE_C CUresult cuStreamWaitValue64(CUstream stream, CUdeviceptr address, cuuint64_t value,
                                         unsigned flags) PITCHWISE_PTSZ(cuStreamWaitValue64_v2);
PITCHWISE_C CUresult cuStreamWriteValue32(CUstream stream, CUdeviceptr address, cuuint32_t value,
                                          unsigned flags) PITCHWISE_PTSZ(cuStreamWriteValue32_v2);
PITCHWISE_C CUresult cuStreamWriteValue64(CUstream stream, CUdeviceptr address, cuuint64_t value,
                                          unsigned flags) PITCHWISE_PTSZ(cuStreamWriteValue64_v2);
PITCHWISE_C CUresult cuStreamBatchMemOp(CUstream stream, unsigned count,
                                        CUstreamBatchMemOpParams* operations, unsigned flags)
    PITCHWISE_PTSZ(cuStreamBatchMemOp_v2);
PITCHWISE_C CUresult cuEventCreate(CUevent* event, unsigned flags);
PITCHWISE_C CUresult cuEventDestroy(CUevent event) PITCHWISE_AS(cuEventDestroy_v2);
PITCHWISE_C CUresult cuEventRecord(CUevent event, CUstream stream) PITCHWISE_PTSZ(cuEventRecord);
PITCHWISE_C CUresult cuEventQuery(CUevent event);
PITCHWISE_C CUresult cuEventSynchronize(CUevent event);
PITCHWISE_C CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end);

/* Modules and kernels */
PITCHWISE_C CUresult cuModuleLoad(CUmodule* module, const char* path);
PITCHWISE_C CUresult cuModuleLoadData(CUmodule* module, const void* image);
PITCHWISE_C CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned count,
                                        CUjit_option* options, void** values);
PITCHWISE_C CUresult cuModuleUnload(CUmodule module);
PITCHWISE_C CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name);
PITCHWISE_C CUresult cuModuleGetGlobal(CUdeviceptr* pointer, size_t* size, CUmodule module,
                                       const char* name) PITCHWISE_AS(cuModuleGetGlobal_v2);
PITCHWISE_C CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute,
                                        CUfunction function);
PITCHWISE_C CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute,
                                        int value);
PITCHWISE_C CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction function,
                                                                 int threads, size_t shared_bytes);
PITCHWISE_C CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y,
                                    unsigned grid_z, unsigned block_x, unsigned block_y,
                                    unsigned block_z, unsigned shared_bytes, CUstream stream,
                                    void** arguments, void** extra) PITCHWISE_PTSZ(cuLaunchKernel);
PITCHWISE_C CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned grid_x,
                                               unsigned grid_y, unsigned grid_z, unsigned block_x,
                                               unsigned block_y, unsigned block_z,
                                               unsigned shared_bytes, CUstream stream,
                                               void** arguments)
    PITCHWISE_PTSZ(cuLaunchCooperativeKernel);
