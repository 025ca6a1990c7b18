#include "abi/runtime_api/properties.hpp"

#include <cstring>

#include "abi/common/devices.hpp"

namespace pitchwise::abi::runtime_api {
namespace {

Name name_of(std::string_view text) {
  Name name{};
  text.copy(name.data(), name.size() - 1);
  return name;
}

// The members that both layouts have.
template <class T>
T shared_properties(int device) {
  T all{};
  all.totalGlobalMem = device_at(device).memory_size();
  all.name = name_of(limits::name);
  all.gcnArchName = name_of("gfx000");  // ROCm's name for a CPU
  all.major = capability() / 10;
  all.minor = capability() % 10;
  all.sharedMemPerBlock = limits::shared_bytes;
  all.maxSharedMemoryPerMultiProcessor = limits::processor_shared_bytes;
  all.totalConstMem = limits::constant_bytes;
  all.regsPerBlock = limits::registers;
  all.warpSize = limits::warp;
  all.maxThreadsPerBlock = limits::block_threads;
  all.maxThreadsDim = limits::block;
  all.maxGridSize = limits::grid;
  all.maxThreadsPerMultiProcessor = limits::processor_threads;
  all.multiProcessorCount = processor_count();
  all.clockRate = all.memoryClockRate = all.clockInstructionRate = limits::kilohertz;
  all.memoryBusWidth = limits::bus_bits;
  all.l2CacheSize = l2_bytes();
  all.pciBusID = pci_bus_of(device);
  all.memPitch = limits::pitch;
  all.textureAlignment = limits::alignment;
  all.texturePitchAlignment = limits::pitch_alignment;
  all.maxTexture1D = limits::array_1d;
  all.maxTexture1DLinear = limits::linear_texture;
  all.maxTexture2D = limits::array_2d;
  all.maxTexture3D.fill(limits::array_3d);
  all.concurrentKernels = all.cooperativeLaunch = all.canMapHostMemory = 1;
  all.managedMemory = all.concurrentManagedAccess = all.directManagedMemAccessFromHost = 1;
  return all;
}

}  // namespace

void get_properties(Properties* properties, int device) {
  Properties& all = required(properties, "the output");
  all = shared_properties<Properties>(device);
  get_device_uuid(&all.uuid, device);
  all.maxTexture1DLayered = {limits::array_layered, limits::array_layers};
  all.maxTexture2DLayered = {limits::array_layered, limits::array_layered, limits::array_layers};
  all.maxTexture2DLinear = {limits::array_2d[0], limits::array_2d[1], limits::texture_pitch};
  all.maxTexture2DGather = all.maxSurface2D = all.maxTexture2D;
  all.maxSurface1D = all.maxTexture1D;
  all.maxSurface3D = all.maxTexture3D;
  all.maxSurface1DLayered = all.maxTexture1DLayered;
  all.maxSurface2DLayered = all.maxTexture2DLayered;
  all.ipcEventSupported = 1;
  all.surfaceAlignment = limits::alignment;
  all.asyncEngineCount = limits::copy_engines;
  all.sharedMemPerMultiprocessor = all.sharedMemPerBlockOptin = limits::processor_shared_bytes;
  all.regsPerMultiprocessor = limits::registers;
  all.maxBlocksPerMultiProcessor = limits::processor_blocks;
  all.deviceOverlap = all.unifiedAddressing = all.streamPrioritiesSupported = 1;
  all.hostNativeAtomicSupported = all.canUseHostPointerForRegisteredMem = 1;
  all.hostRegisterSupported = all.hostRegisterReadOnlySupported = all.memoryPoolsSupported = 1;
}

void get_old_properties(OldProperties* properties, int device) {
  OldProperties& all = required(properties, "the output");
  all = shared_properties<OldProperties>(device);
}

void get_cuda_properties(std::byte* properties, int device) {
  constexpr std::size_t size = 1032;
  std::byte& out = required(properties, "the output");
  Properties all{};
  get_properties(&all, device);
  std::memcpy(&out, &all, size);
}

}  // namespace pitchwise::abi::runtime_api
