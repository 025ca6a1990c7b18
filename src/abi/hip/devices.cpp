#include "abi/hip/devices.hpp"

#include "abi/common/contexts.hpp"
#include "abi/common/devices.hpp"
#include "abi/common/error_names.hpp"
#include "abi/common/streams.hpp"

namespace pitchwise::abi::hip {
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
  all.major = limits::major;
  all.minor = limits::minor;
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
  all.maxTexture2D = limits::array_2d;
  all.maxTexture3D.fill(limits::array_3d);
  all.concurrentKernels = all.cooperativeLaunch = all.canMapHostMemory = 1;
  all.managedMemory = all.concurrentManagedAccess = all.directManagedMemAccessFromHost = 1;
  return all;
}

int take(Status LastResults::* member) {
  return static_cast<int>(std::exchange(last_results(), {}).*member);
}

const ErrorName& error_or_unknown(int code) {
  const ErrorName* error = find_error(Abi::hip7, code);
  return error != nullptr ? *error : *find_error(Abi::hip7, static_cast<int>(Status::unknown));
}

}  // namespace

void get_version(int* version) {
  // major * 10^7 + minor * 10^5 + patch, as the build's stand-in for hipconfig prints them.
  constexpr std::array versions{PITCHWISE_HIP_VERSIONS};
  required(version, "the output") = versions[static_cast<std::size_t>(current_entry().abi) - 5];
}

void find_address(std::span<const Symbol> symbols, const char* name, void** address, int version,
                  std::uint64_t flags, int* status) {
  required(address, "the output") = nullptr;
  std::string wanted = &required(name, "the name");
  if (flags > 2) refuse(Status::invalid_value, "flags ({:#x}) is unknown", flags);
  if (version >= 600 && (wanted == "hipGetDeviceProperties" || wanted == "hipChooseDevice")) {
    wanted += "R0600";
  }
  const auto find = [&](const std::string& text) {
    return std::ranges::find_if(symbols, [&](const Symbol& symbol) { return symbol.name == text; });
  };
  auto found = flags == 2 ? find(wanted + "_spt") : symbols.end();
  if (found == symbols.end()) found = find(wanted);
  if (status != nullptr) *status = found == symbols.end() ? 1 : 0;
  if (found == symbols.end()) refuse(Status::invalid_value, "there is no {}", wanted);
  *address = found->address;
}

void set_device(int device) { set_current_context(primary_context(device)->handle); }

void reset_device() { reset_primary(current_context().device.ordinal()); }

void get_properties(Properties* properties, int device) {
  Properties& all = required(properties, "the output");
  all = shared_properties<Properties>(device);
  get_device_uuid(&all.uuid, device);
  all.maxTexture1DLayered = {limits::array_layered, limits::array_layers};
  all.maxTexture2DLayered = {limits::array_layered, limits::array_layered, limits::array_layers};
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

void choose_device(int* device, const void* properties) {
  required(static_cast<const char*>(properties), "the properties");
  required(device, "device") = 0;
}

void create_context(Handle* context, unsigned flags, int device) {
  check_context_flags(flags);
  retain_primary(context, device);
  push_context(*context);
}

void destroy_context(Handle context) {
  if (context == 0) refuse(Status::invalid_value, "the context is null");
  auto& stack = context_stack();
  if (const auto found = context_for(context); !stack.empty() && stack.back() == found) {
    stack.pop_back();
  }
}

void create_default_stream(Handle* stream) { create_stream(stream, 0); }

void create_default_event(Handle* event) { create_event(event, 0); }

int take_last_result() { return take(&LastResults::result); }
int take_last_error() { return take(&LastResults::error); }
int peek_last_result() { return static_cast<int>(last_results().result); }
int peek_last_error() { return static_cast<int>(last_results().error); }

const char* error_name(int code) { return error_or_unknown(code).name; }
const char* error_text(int code) { return error_or_unknown(code).text; }

}  // namespace pitchwise::abi::hip
