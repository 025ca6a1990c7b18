// The structs that only the drop-ins read, against the vendors' own definitions.
#ifdef HAVE_CUDA_HEADERS
#include <cuda.h>
#endif
#ifdef HAVE_HIP_HEADERS
#define __HIP_PLATFORM_AMD__  // NOLINT(bugprone-reserved-identifier): HIP's own switch
#include <hip/hip_runtime_api.h>
#endif

#include <gtest/gtest.h>

#include <pitchwise/module.hpp>

#include "abi/cuda/types.hpp"
#include "abi/hip/types.hpp"

namespace {

namespace ours = pitchwise::abi;

// Each of up to eight members has the same offset and size in Ours and in Theirs.
#define SAME(member)                                                                    \
  EXPECT_EQ(std::pair(offsetof(Ours, member), sizeof(Ours{}.member)),                   \
            std::pair(offsetof(Theirs, member), sizeof(std::declval<Theirs>().member))) \
      << #member;
#define SAME_7(member, ...) SAME(member) __VA_OPT__(SAME(__VA_ARGS__))
#define SAME_6(member, ...) SAME(member) __VA_OPT__(SAME_7(__VA_ARGS__))
#define SAME_5(member, ...) SAME(member) __VA_OPT__(SAME_6(__VA_ARGS__))
#define SAME_4(member, ...) SAME(member) __VA_OPT__(SAME_5(__VA_ARGS__))
#define SAME_3(member, ...) SAME(member) __VA_OPT__(SAME_4(__VA_ARGS__))
#define SAME_2(member, ...) SAME(member) __VA_OPT__(SAME_3(__VA_ARGS__))
#define SAME_1(member, ...) SAME(member) __VA_OPT__(SAME_2(__VA_ARGS__))
#define EXPECT_LAYOUT(OurType, TheirType, ...)             \
  [] {                                                     \
    using Ours = OurType;                                  \
    using Theirs = TheirType;                              \
    EXPECT_EQ(sizeof(Ours), sizeof(Theirs)) << #TheirType; \
    SAME_1(__VA_ARGS__)                                    \
  }()

// Our Dim3 stands for their three members.
#define EXPECT_DIM3(Ours, member, Theirs, name)                               \
  EXPECT_EQ((std::array{offsetof(Ours, member), offsetof(Ours, member) + 4,   \
                        offsetof(Ours, member) + 8}),                         \
            (std::array{offsetof(Theirs, name##X), offsetof(Theirs, name##Y), \
                        offsetof(Theirs, name##Z)}))
#define EXPECT_GRID_AND_BLOCK(Ours, Theirs) \
  EXPECT_DIM3(Ours, grid, Theirs, gridDim); \
  EXPECT_DIM3(Ours, block, Theirs, blockDim)

// NOLINTBEGIN(bugprone-sizeof-expression): some members are pointers

TEST(DropInLayouts, Cuda) {
#ifdef HAVE_CUDA_HEADERS
  EXPECT_LAYOUT(ours::Location, CUmemLocation, type, id);
  EXPECT_LAYOUT(ours::CopyAttributes, CUmemcpyAttributes, srcAccessOrder, srcLocHint, dstLocHint,
                flags);
  EXPECT_LAYOUT(ours::ArrayDescriptor, CUDA_ARRAY_DESCRIPTOR, Width, Height, Format, NumChannels);
  EXPECT_LAYOUT(ours::Array3dDescriptor, CUDA_ARRAY3D_DESCRIPTOR, Width, Height, Depth, Format,
                NumChannels, Flags);
  EXPECT_LAYOUT(ours::PoolProperties, CUmemPoolProps, allocType, handleTypes, location, maxSize);
  EXPECT_LAYOUT(ours::AccessDescriptor, CUmemAccessDesc, location, flags);
  EXPECT_LAYOUT(ours::MemoryProperties, CUmemAllocationProp, type, requestedHandleTypes, location,
                allocFlags.usage);
  EXPECT_LAYOUT(ours::AllocationNode, CUDA_MEM_ALLOC_NODE_PARAMS, poolProps, accessDescs,
                accessDescCount, bytesize, dptr);
  EXPECT_LAYOUT(ours::ResourceDescriptor, CUDA_RESOURCE_DESC, resType, flags);
  EXPECT_LAYOUT(ours::TextureDescriptor, CUDA_TEXTURE_DESC, addressMode, filterMode, flags,
                maxMipmapLevelClamp, borderColor);
  EXPECT_LAYOUT(ours::MemoryOperation, CUstreamBatchMemOpParams, waitValue.operation,
                waitValue.address, waitValue.value64, waitValue.flags, memoryBarrier.flags);
  EXPECT_LAYOUT(ours::MemoryOperation::Value, decltype(CUstreamBatchMemOpParams::writeValue),
                address, value64, flags);
  EXPECT_LAYOUT(ours::MemoryOperation::Barrier,
                decltype(CUstreamBatchMemOpParams::flushRemoteWrites), flags);
  EXPECT_LAYOUT(ours::MemoryOperation::Reduction,
                decltype(CUstreamBatchMemOpParams::atomicReduction), flags, reductionOp, dataType,
                address, value);
  EXPECT_LAYOUT(ours::MemoryOperationNode, CUDA_BATCH_MEM_OP_NODE_PARAMS, ctx, count, paramArray,
                flags);
  EXPECT_LAYOUT(ours::HostNode, CUDA_HOST_NODE_PARAMS, fn, userData);
  EXPECT_LAYOUT(ours::FillNode, CUDA_MEMSET_NODE_PARAMS, dst, pitch, value, elementSize, width,
                height);
  EXPECT_LAYOUT(ours::AnyNode, CUgraphNodeParams, type, reserved0, reserved1, reserved2);
  EXPECT_LAYOUT(ours::cuda::ContextParameters, CUctxCreateParams, execAffinityParams,
                numExecAffinityParams, cigParams);
  EXPECT_LAYOUT(ours::cuda::Properties, CUdevprop, maxThreadsDim, maxGridSize, sharedMemPerBlock,
                totalConstantMemory, SIMDWidth, memPitch, regsPerBlock, clockRate);
  EXPECT_LAYOUT(ours::cuda::InstantiateParameters, CUDA_GRAPH_INSTANTIATE_PARAMS, flags,
                hUploadStream, hErrNode_out, result_out);
  EXPECT_LAYOUT(ours::cuda::UpdateResult, CUgraphExecUpdateResultInfo, result, errorNode,
                errorFromNode);
  EXPECT_LAYOUT(ours::LaunchAttribute, CUlaunchAttribute, id, value);
  EXPECT_LAYOUT(ours::LaunchConfig, CUlaunchConfig, sharedMemBytes, hStream, attrs, numAttrs);
  EXPECT_GRID_AND_BLOCK(ours::LaunchConfig, CUlaunchConfig);
  EXPECT_LAYOUT(ours::cuda::OldKernelNode, CUDA_KERNEL_NODE_PARAMS_v1, func, sharedMemBytes,
                kernelParams, extra);
  EXPECT_GRID_AND_BLOCK(ours::cuda::OldKernelNode, CUDA_KERNEL_NODE_PARAMS_v1);
  EXPECT_LAYOUT(ours::cuda::KernelNode, CUDA_KERNEL_NODE_PARAMS_v2, kern, ctx);
  EXPECT_LAYOUT(ours::cuda::KernelNode, CUDA_KERNEL_NODE_PARAMS_v3, kern, ctx);
  EXPECT_EQ(ours::copy_node_offset, offsetof(CUDA_MEMCPY_NODE_PARAMS, copyParams));
  EXPECT_EQ(sizeof(void*), offsetof(CUDA_CHILD_GRAPH_NODE_PARAMS, ownership));
  EXPECT_EQ(sizeof(ours::EdgeData), sizeof(CUgraphEdgeData));
  EXPECT_EQ(sizeof(ours::Uuid), sizeof(CUuuid));
  EXPECT_LAYOUT(CUDA_MEMCPY3D, CUDA_MEMCPY3D_PEER, srcArray, srcPitch, dstArray, dstPitch, Depth);
  EXPECT_EQ(offsetof(CUDA_MEMCPY3D, reserved0), offsetof(CUDA_MEMCPY3D_PEER, srcContext));
  EXPECT_EQ(offsetof(CUDA_MEMCPY3D, reserved1), offsetof(CUDA_MEMCPY3D_PEER, dstContext));
#else
  GTEST_SKIP() << "scripts/vendor-headers has not fetched cuda.h";
#endif
}

#ifdef HAVE_HIP_HEADERS
// What the two layouts of the device's properties have in common.
#define EXPECT_PROPERTIES(Ours, Theirs)                                                           \
  EXPECT_LAYOUT(Ours, Theirs, name, gcnArchName, totalGlobalMem, major, minor, sharedMemPerBlock, \
                maxSharedMemoryPerMultiProcessor, totalConstMem);                                 \
  EXPECT_LAYOUT(Ours, Theirs, regsPerBlock, warpSize, maxThreadsPerBlock, maxThreadsDim,          \
                maxGridSize, maxThreadsPerMultiProcessor, multiProcessorCount, clockRate);        \
  EXPECT_LAYOUT(Ours, Theirs, memoryClockRate, clockInstructionRate, memoryBusWidth, l2CacheSize, \
                pciBusID, memPitch, textureAlignment, texturePitchAlignment);                     \
  EXPECT_LAYOUT(Ours, Theirs, maxTexture1D, maxTexture2D, maxTexture3D, concurrentKernels,        \
                canMapHostMemory, managedMemory, concurrentManagedAccess,                         \
                directManagedMemAccessFromHost);                                                  \
  EXPECT_LAYOUT(Ours, Theirs, cooperativeLaunch)
#endif

TEST(DropInLayouts, Hip) {
#ifdef HAVE_HIP_HEADERS
  EXPECT_LAYOUT(ours::ArrayDescriptor, HIP_ARRAY_DESCRIPTOR, Width, Height, Format, NumChannels);
  EXPECT_LAYOUT(ours::Array3dDescriptor, HIP_ARRAY3D_DESCRIPTOR, Width, Height, Depth, Format,
                NumChannels, Flags);
  EXPECT_LAYOUT(ours::PoolProperties, hipMemPoolProps, allocType, handleTypes, location);
  EXPECT_LAYOUT(ours::AccessDescriptor, hipMemAccessDesc, location, flags);
  EXPECT_LAYOUT(ours::HostNode, hipHostNodeParams, fn, userData);
  EXPECT_LAYOUT(ours::hip::ChannelFormat, hipChannelFormatDesc, x, y, z, w, f);
  EXPECT_LAYOUT(ours::hip::PointerAttributes, hipPointerAttribute_t, device, devicePointer,
                hostPointer, isManaged, allocationFlags);
  EXPECT_LAYOUT(ours::hip::MemsetNode, hipMemsetParams, dst, elementSize, height, pitch, value,
                width);
  EXPECT_LAYOUT(pitchwise::dim3, dim3, x, y, z);
  EXPECT_EQ(sizeof(ours::Dim3), sizeof(dim3));
  EXPECT_TRUE(std::is_trivially_copyable_v<dim3>) << "or it would be passed by address";
  EXPECT_EQ(pitchwise::dim3(dim3(2, 3, 4)).z, 4U);
  EXPECT_LAYOUT(ours::hip::KernelNode, hipKernelNodeParams, blockDim, extra, func, gridDim,
                kernelParams, sharedMemBytes);
  EXPECT_LAYOUT(ours::hip::FunctionAttributes, hipFuncAttributes, binaryVersion, cacheModeCA,
                constSizeBytes, localSizeBytes, maxDynamicSharedSizeBytes);
  EXPECT_LAYOUT(ours::hip::FunctionAttributes, hipFuncAttributes, maxThreadsPerBlock, numRegs,
                preferredShmemCarveout, ptxVersion, sharedSizeBytes);
#if HIP_VERSION_MAJOR == 5
  EXPECT_LAYOUT(ours::hip::PublicArray, hipArray, data, desc, type, width, height, depth, Format,
                NumChannels);
  EXPECT_PROPERTIES(ours::hip::OldProperties, hipDeviceProp_t);
#else
  EXPECT_PROPERTIES(ours::hip::Properties, hipDeviceProp_t);
  EXPECT_LAYOUT(ours::hip::Properties, hipDeviceProp_t, uuid, maxTexture1DLayered,
                maxTexture2DLayered, surfaceAlignment, asyncEngineCount, sharedMemPerMultiprocessor,
                sharedMemPerBlockOptin, regsPerMultiprocessor);
  EXPECT_LAYOUT(ours::hip::Properties, hipDeviceProp_t, maxBlocksPerMultiProcessor, deviceOverlap,
                unifiedAddressing, streamPrioritiesSupported, hostNativeAtomicSupported,
                canUseHostPointerForRegisteredMem);
  EXPECT_LAYOUT(ours::hip::Properties, hipDeviceProp_t, hostRegisterSupported,
                hostRegisterReadOnlySupported, memoryPoolsSupported);
  EXPECT_LAYOUT(ours::hip::Properties, hipDeviceProp_t, maxTexture2DLinear, maxTexture2DGather,
                maxSurface1D, maxSurface2D, maxSurface3D, maxSurface1DLayered, maxSurface2DLayered,
                ipcEventSupported);
  EXPECT_LAYOUT(ours::MemoryProperties, hipMemAllocationProp, type, location, allocFlags.usage);
  EXPECT_LAYOUT(ours::hip::ChannelResource, hipResourceDesc, resType);
  EXPECT_LAYOUT(ours::hip::Sampling, hipTextureDesc, filterMode, readMode, borderColor,
                normalizedCoords, maxMipmapLevelClamp);
  EXPECT_LAYOUT(ours::ViewDescriptor, hipResourceViewDesc, format, width, depth, lastLayer);
  EXPECT_LAYOUT(ours::PoolProperties, hipMemPoolProps, maxSize);
  EXPECT_LAYOUT(ours::CopyAttributes, hipMemcpyAttributes, srcAccessOrder, srcLocHint, dstLocHint,
                flags);
  EXPECT_LAYOUT(ours::MemoryOperation, hipStreamBatchMemOpParams, waitValue.operation,
                waitValue.address, waitValue.value64, waitValue.flags);
  EXPECT_LAYOUT(ours::MemoryOperationNode, hipBatchMemOpNodeParams, ctx, count, paramArray, flags);
  EXPECT_LAYOUT(ours::AnyNode, hipGraphNodeParams, type, reserved0, reserved1, reserved2);
  EXPECT_LAYOUT(ours::hip::PeerCopy, hipMemcpy3DPeerParms, srcPos, srcPtr, srcDevice, dstArray,
                dstPos, dstPtr, dstDevice, extent);
  EXPECT_LAYOUT(ours::hip::InstantiateParameters, hipGraphInstantiateParams, errNode_out, flags,
                result_out, uploadStream);
  EXPECT_LAYOUT(ours::LaunchAttribute, hipLaunchAttribute, id, value);
  EXPECT_LAYOUT(ours::LaunchConfig, HIP_LAUNCH_CONFIG, sharedMemBytes, hStream, attrs, numAttrs);
  EXPECT_GRID_AND_BLOCK(ours::LaunchConfig, HIP_LAUNCH_CONFIG);
  EXPECT_LAYOUT(ours::hip::WideLaunchConfig, hipLaunchConfig_t, gridDim, blockDim, dynamicSmemBytes,
                stream, attrs, numAttrs);
  EXPECT_EQ(ours::copy_node_offset, offsetof(hipMemcpyNodeParams, copyParams));
#endif
#else
  GTEST_SKIP() << "scripts/vendor-headers has not fetched these HIP headers";
#endif
}

// NOLINTEND(bugprone-sizeof-expression)

}  // namespace
