// A device's properties as one struct. tests/abi compares the layouts with AMD's.
#pragma once

#include "abi/common/types.hpp"

namespace pitchwise::abi::runtime_api {

using Two = std::array<int, 2>;
using Three = std::array<int, 3>;
using Name = std::array<char, 256>;

/// hipDeviceProp_tR0000, which is ROCm 5's hipDeviceProp_t.
struct OldProperties {
  Name name;
  std::size_t totalGlobalMem, sharedMemPerBlock;
  int regsPerBlock, warpSize, maxThreadsPerBlock;
  Three maxThreadsDim, maxGridSize;
  int clockRate, memoryClockRate, memoryBusWidth;
  std::size_t totalConstMem;
  int major, minor, multiProcessorCount, l2CacheSize, maxThreadsPerMultiProcessor, computeMode,
      clockInstructionRate;
  unsigned arch;
  int concurrentKernels, pciDomainID, pciBusID, pciDeviceID;
  std::size_t maxSharedMemoryPerMultiProcessor;
  int isMultiGpuBoard, canMapHostMemory, gcnArch;
  Name gcnArchName;
  int integrated, cooperativeLaunch, cooperativeMultiDeviceLaunch, maxTexture1DLinear, maxTexture1D;
  Two maxTexture2D;
  Three maxTexture3D;
  unsigned *hdpMemFlushCntl, *hdpRegFlushCntl;
  std::size_t memPitch, textureAlignment, texturePitchAlignment;
  std::array<int, 9> zeros;
  int managedMemory, directManagedMemAccessFromHost, concurrentManagedAccess, pageableMemoryAccess,
      pageableMemoryAccessUsesHostPageTables;
};

/// hipDeviceProp_tR0600, which begins with the whole of cudaDeviceProp. Runs of members that are
/// all zero here stand as arrays.
struct Properties {
  Name name;
  Uuid uuid;
  std::array<int, 3> luid_zeros;
  std::size_t totalGlobalMem, sharedMemPerBlock;
  int regsPerBlock, warpSize;
  std::size_t memPitch;
  int maxThreadsPerBlock;
  Three maxThreadsDim, maxGridSize;
  int clockRate;
  std::size_t totalConstMem;
  int major, minor;
  std::size_t textureAlignment, texturePitchAlignment;
  int deviceOverlap, multiProcessorCount, kernelExecTimeoutEnabled, integrated, canMapHostMemory,
      computeMode, maxTexture1D, maxTexture1DMipmap, maxTexture1DLinear;
  Two maxTexture2D;
  Two maxTexture2DMipmap;
  Three maxTexture2DLinear;
  Two maxTexture2DGather;
  Three maxTexture3D, maxTexture3DAlt;
  int maxTextureCubemap;
  Two maxTexture1DLayered;
  Three maxTexture2DLayered;
  Two maxTextureCubemapLayered;
  int maxSurface1D;
  Two maxSurface2D;
  Three maxSurface3D;
  Two maxSurface1DLayered;
  Three maxSurface2DLayered, cubemap_zeros;
  std::size_t surfaceAlignment;
  int concurrentKernels, ECCEnabled, pciBusID, pciDeviceID, pciDomainID, tccDriver,
      asyncEngineCount, unifiedAddressing, memoryClockRate, memoryBusWidth, l2CacheSize,
      persistingL2CacheMaxSize, maxThreadsPerMultiProcessor, streamPrioritiesSupported,
      globalL1CacheSupported, localL1CacheSupported;
  std::size_t sharedMemPerMultiprocessor;
  int regsPerMultiprocessor, managedMemory, isMultiGpuBoard, multiGpuBoardGroupID,
      hostNativeAtomicSupported, singleToDoublePrecisionPerfRatio, pageableMemoryAccess,
      concurrentManagedAccess, computePreemptionSupported, canUseHostPointerForRegisteredMem,
      cooperativeLaunch, cooperativeMultiDeviceLaunch;
  std::size_t sharedMemPerBlockOptin;
  int pageableMemoryAccessUsesHostPageTables, directManagedMemAccessFromHost,
      maxBlocksPerMultiProcessor, accessPolicyMaxWindowSize;
  std::size_t reservedSharedMemPerBlock;
  int hostRegisterSupported, sparseHipArraySupported, hostRegisterReadOnlySupported,
      timelineSemaphoreInteropSupported, memoryPoolsSupported;
  std::array<int, 5> interop_zeros;
  int ipcEventSupported;
  std::array<int, 97> reserved_zeros;
  Name gcnArchName;
  std::size_t maxSharedMemoryPerMultiProcessor;
  int clockInstructionRate;
  unsigned arch;
  std::array<int, 10> amd_zeros;
};

void get_properties(Properties* properties, int device);
void get_old_properties(OldProperties* properties, int device);
void get_cuda_properties(std::byte* properties, int device);

}  // namespace pitchwise::abi::runtime_api
