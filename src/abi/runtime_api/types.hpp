// The structs of the runtime APIs, which CUDA and HIP lay out alike. They go by HIP's names here.
#pragma once

#include <pitchwise/vendor.hpp>

#include "abi/common/types.hpp"

namespace pitchwise::abi::runtime_api {

using vendor::hip::hipExtent;
using vendor::hip::hipMemcpy3DParms;
using vendor::hip::hipMemcpyKind;
using vendor::hip::hipPitchedPtr;
using vendor::hip::hipPos;

/// hipChannelFormatDesc
struct ChannelFormat {
  int x, y, z, w;
  int f;
};

/// hipResourceDesc. The members are as in ResourceDescriptor.
struct ChannelResource {
  unsigned resType;
  std::uintptr_t memory;
  ChannelFormat desc;
  std::size_t width, height, pitchInBytes;
};

/// hipTextureDesc
struct Sampling {
  std::array<unsigned, 3> addressMode;
  unsigned filterMode, readMode;
  int sRGB;
  std::array<float, 4> borderColor;
  int normalizedCoords;
  unsigned maxAnisotropy, mipmapFilterMode;
  float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
};

/// cudaTextureDesc
struct CudaSampling {
  Sampling common;
  int disableTrilinearOptimization, seamlessCubemap;
};

/// hipArray, which ROCm 5's clients may read.
struct PublicArray {
  void* data;
  ChannelFormat desc;
  unsigned type, width, height, depth, Format, NumChannels;
  bool isDrv;
  unsigned textureType;
};

/// hipMemcpy3DPeerParms
struct PeerCopy {
  vendor::hip::hipArray_t srcArray;
  hipPos srcPos;
  hipPitchedPtr srcPtr;
  int srcDevice;
  vendor::hip::hipArray_t dstArray;
  hipPos dstPos;
  hipPitchedPtr dstPtr;
  int dstDevice;
  hipExtent extent;
};

/// hipLaunchConfig_t
struct WideLaunchConfig {
  Dim3 gridDim, blockDim;
  std::size_t dynamicSmemBytes;
  std::uintptr_t stream;
  const LaunchAttribute* attrs;
  unsigned numAttrs;
};

}  // namespace pitchwise::abi::runtime_api
