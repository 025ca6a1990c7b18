/* The typed forms of the calls that CUDA's runtime and HIP share. It is included once for each,
   with PITCHWISE_NAME(Malloc) defined as cudaMalloc or hipMalloc, and the two names that differ by
   more. */
#include <type_traits>

#define PITCHWISE_HELPERS PITCHWISE_NAME(_typed_calls)
#define PITCHWISE_CALL PITCHWISE_HOST PITCHWISE_NAME(Error_t)

template <class _Tp>
PITCHWISE_CALL PITCHWISE_NAME(Malloc)(_Tp** pointer, size_t size) {
  return ::PITCHWISE_NAME(Malloc)((void**)pointer, size);
}

template <class _Tp>
PITCHWISE_CALL PITCHWISE_NAME(MallocManaged)(_Tp** pointer, size_t size,
                                             unsigned flags = PITCHWISE_NAME(MemAttachGlobal)) {
  return ::PITCHWISE_NAME(MallocManaged)((void**)pointer, size, flags);
}

template <class _Tp>
PITCHWISE_CALL PITCHWISE_NAME(MallocPitch)(_Tp** pointer, size_t* pitch, size_t width,
                                           size_t height) {
  return ::PITCHWISE_NAME(MallocPitch)((void**)pointer, pitch, width, height);
}

template <class _Tp>
PITCHWISE_CALL PITCHWISE_NAME(HostAlloc)(_Tp** pointer, size_t size, unsigned flags) {
  return ::PITCHWISE_NAME(HostAlloc)((void**)pointer, size, flags);
}

template <class _Tp>
PITCHWISE_CALL PITCHWISE_NAME(MallocHost)(_Tp** pointer, size_t size) {
  return ::PITCHWISE_NAME(MallocHost)((void**)pointer, size);
}

template <class _Tp>
PITCHWISE_CALL PITCHWISE_NAME(MallocHost)(_Tp** pointer, size_t size, unsigned flags) {
  return ::PITCHWISE_NAME(HostAlloc)((void**)pointer, size, flags);
}

template <class _Tp>
PITCHWISE_CALL PITCHWISE_NAME(HostGetDevicePointer)(_Tp** pointer, void* host_pointer,
                                                    unsigned flags) {
  return ::PITCHWISE_NAME(HostGetDevicePointer)((void**)pointer, host_pointer, flags);
}

template <class _Tp>
PITCHWISE_CALL PITCHWISE_NAME(MallocAsync)(_Tp** pointer, size_t size,
                                           PITCHWISE_NAME(Stream_t) stream) {
  return ::PITCHWISE_NAME(MallocAsync)((void**)pointer, size, stream);
}

template <class _Tp>
PITCHWISE_CALL PITCHWISE_NAME(MallocFromPoolAsync)(_Tp** pointer, size_t size,
                                                   PITCHWISE_NAME(MemPool_t) pool,
                                                   PITCHWISE_NAME(Stream_t) stream) {
  return ::PITCHWISE_NAME(MallocFromPoolAsync)((void**)pointer, size, pool, stream);
}

template <class _Tp>
PITCHWISE_CALL PITCHWISE_NAME(MallocAsync)(_Tp** pointer, size_t size,
                                           PITCHWISE_NAME(MemPool_t) pool,
                                           PITCHWISE_NAME(Stream_t) stream) {
  return ::PITCHWISE_NAME(MallocFromPoolAsync)((void**)pointer, size, pool, stream);
}

template <class _Tp>
PITCHWISE_CALL PITCHWISE_NAME(StreamAttachMemAsync)(
    PITCHWISE_NAME(Stream_t) stream, _Tp* pointer, size_t size = 0,
    unsigned flags = PITCHWISE_NAME(MemAttachSingle)) {
  return ::PITCHWISE_NAME(StreamAttachMemAsync)(stream, (void*)pointer, size, flags);
}

template <class _Tp>
PITCHWISE_CALL PITCHWISE_NAME(MemcpyToSymbol)(const _Tp& symbol, const void* src, size_t size,
                                              size_t offset = 0,
                                              PITCHWISE_NAME(MemcpyKind)
                                                  kind = PITCHWISE_NAME(MemcpyHostToDevice)) {
  return ::PITCHWISE_NAME(MemcpyToSymbol)((const void*)&symbol, src, size, offset, kind);
}

template <class _Tp>
PITCHWISE_CALL PITCHWISE_NAME(MemcpyToSymbolAsync)(const _Tp& symbol, const void* src, size_t size,
                                                   size_t offset = 0,
                                                   PITCHWISE_NAME(MemcpyKind)
                                                       kind = PITCHWISE_NAME(MemcpyHostToDevice),
                                                   PITCHWISE_NAME(Stream_t) stream = 0) {
  return ::PITCHWISE_NAME(MemcpyToSymbolAsync)((const void*)&symbol, src, size, offset, kind,
                                               stream);
}

template <class _Tp>
PITCHWISE_CALL PITCHWISE_NAME(MemcpyFromSymbol)(void* dst, const _Tp& symbol, size_t size,
                                                size_t offset = 0,
                                                PITCHWISE_NAME(MemcpyKind)
                                                    kind = PITCHWISE_NAME(MemcpyDeviceToHost)) {
  return ::PITCHWISE_NAME(MemcpyFromSymbol)(dst, (const void*)&symbol, size, offset, kind);
}

template <class _Tp>
PITCHWISE_CALL PITCHWISE_NAME(MemcpyFromSymbolAsync)(void* dst, const _Tp& symbol, size_t size,
                                                     size_t offset = 0,
                                                     PITCHWISE_NAME(MemcpyKind)
                                                         kind = PITCHWISE_NAME(MemcpyDeviceToHost),
                                                     PITCHWISE_NAME(Stream_t) stream = 0) {
  return ::PITCHWISE_NAME(MemcpyFromSymbolAsync)(dst, (const void*)&symbol, size, offset, kind,
                                                 stream);
}

template <class _Tp>
PITCHWISE_CALL PITCHWISE_NAME(GetSymbolAddress)(void** pointer, const _Tp& symbol) {
  return ::PITCHWISE_NAME(GetSymbolAddress)(pointer, (const void*)&symbol);
}

template <class _Tp>
PITCHWISE_CALL PITCHWISE_NAME(GetSymbolSize)(size_t* size, const _Tp& symbol) {
  return ::PITCHWISE_NAME(GetSymbolSize)(size, (const void*)&symbol);
}

template <class _Tp>
PITCHWISE_CALL PITCHWISE_NAME(LaunchKernel)(_Tp* kernel, dim3 grid, dim3 block, void** arguments,
                                            size_t shared_bytes = 0,
                                            PITCHWISE_NAME(Stream_t) stream = 0) {
  return ::PITCHWISE_NAME(LaunchKernel)((const void*)kernel, grid, block, arguments, shared_bytes,
                                        stream);
}

template <class _Tp>
PITCHWISE_CALL PITCHWISE_NAME(LaunchCooperativeKernel)(_Tp* kernel, dim3 grid, dim3 block,
                                                       void** arguments, size_t shared_bytes = 0,
                                                       PITCHWISE_NAME(Stream_t) stream = 0) {
  return ::PITCHWISE_NAME(LaunchCooperativeKernel)((const void*)kernel, grid, block, arguments,
                                                   shared_bytes, stream);
}

template <class _Tp>
PITCHWISE_CALL PITCHWISE_NAME(FuncGetAttributes)(PITCHWISE_NAME(FuncAttributes) * attributes,
                                                 _Tp* kernel) {
  return ::PITCHWISE_NAME(FuncGetAttributes)(attributes, (const void*)kernel);
}

template <class _Tp>
PITCHWISE_CALL PITCHWISE_NAME(FuncSetAttribute)(_Tp* kernel,
                                                PITCHWISE_NAME(FuncAttribute) attribute,
                                                int value) {
  return ::PITCHWISE_NAME(FuncSetAttribute)((const void*)kernel, attribute, value);
}

template <class _Tp>
PITCHWISE_CALL PITCHWISE_NAME(FuncSetCacheConfig)(_Tp* kernel, PITCHWISE_CACHE_CONFIG config) {
  return ::PITCHWISE_NAME(FuncSetCacheConfig)((const void*)kernel, config);
}

template <class _Tp>
PITCHWISE_CALL PITCHWISE_NAME(FuncSetSharedMemConfig)(_Tp* kernel,
                                                      PITCHWISE_NAME(SharedMemConfig) config) {
  return ::PITCHWISE_NAME(FuncSetSharedMemConfig)((const void*)kernel, config);
}

template <class _Tp>
PITCHWISE_CALL PITCHWISE_NAME(OccupancyMaxActiveBlocksPerMultiprocessor)(int* blocks, _Tp kernel,
                                                                         int threads,
                                                                         size_t shared_bytes) {
  return ::PITCHWISE_NAME(OccupancyMaxActiveBlocksPerMultiprocessor)(blocks, (const void*)kernel,
                                                                     threads, shared_bytes);
}

template <class _Tp>
PITCHWISE_CALL PITCHWISE_NAME(OccupancyMaxActiveBlocksPerMultiprocessorWithFlags)(
    int* blocks, _Tp kernel, int threads, size_t shared_bytes, unsigned flags) {
  return ::PITCHWISE_NAME(OccupancyMaxActiveBlocksPerMultiprocessorWithFlags)(
      blocks, (const void*)kernel, threads, shared_bytes, flags);
}

/* The largest block that keeps the most threads resident, and the grid that fills the device. */
template <class _Tp, class SharedBytesFor>
PITCHWISE_CALL PITCHWISE_NAME(OccupancyMaxPotentialBlockSizeVariableSMem)(
    int* grid, int* block, _Tp kernel, SharedBytesFor shared_bytes_for, int limit = 0) {
  if (grid == nullptr || block == nullptr) return PITCHWISE_NAME(ErrorInvalidValue);
  PITCHWISE_NAME(FuncAttributes) attributes;
  int device = 0;
  int processors = 0;
  PITCHWISE_NAME(Error_t)
  error = ::PITCHWISE_NAME(FuncGetAttributes)(&attributes, (const void*)kernel);
  if (error == PITCHWISE_NAME(Success)) error = PITCHWISE_NAME(GetDevice)(&device);
  if (error == PITCHWISE_NAME(Success))
    error = PITCHWISE_NAME(DeviceGetAttribute)(&processors, PITCHWISE_PROCESSOR_COUNT, device);
  if (error != PITCHWISE_NAME(Success)) return error;
  if (limit <= 0 || limit > attributes.maxThreadsPerBlock) limit = attributes.maxThreadsPerBlock;
  *grid = *block = 0;
  for (int threads = limit; threads > 0; threads = (threads - 1) / 32 * 32) {
    int blocks = 0;
    error = ::PITCHWISE_NAME(OccupancyMaxActiveBlocksPerMultiprocessor)(
        &blocks, (const void*)kernel, threads, shared_bytes_for(threads));
    if (error != PITCHWISE_NAME(Success)) return error;
    if (blocks * processors * threads <= *grid * *block) continue;
    *grid = blocks * processors;
    *block = threads;
  }
  return PITCHWISE_NAME(Success);
}

template <class _Tp>
PITCHWISE_CALL PITCHWISE_NAME(OccupancyMaxPotentialBlockSize)(int* grid, int* block, _Tp kernel,
                                                              size_t shared_bytes = 0,
                                                              int limit = 0) {
  return PITCHWISE_NAME(OccupancyMaxPotentialBlockSizeVariableSMem)(
      grid, block, kernel, [=](int) { return shared_bytes; }, limit);
}

namespace PITCHWISE_HELPERS {

template <class... Parameters>
PITCHWISE_CALL launch_converted(const PITCHWISE_NAME(LaunchConfig_t) * config, const void* kernel,
                                Parameters... arguments) {
  void* pointers[] = {(void*)&arguments..., nullptr};
  return ::PITCHWISE_NAME(LaunchKernelExC)(config, kernel, pointers);
}

template <class Channel>
PITCHWISE_HOST PITCHWISE_NAME(ChannelFormatDesc) channels(int count) {
  const int bits = 8 * sizeof(Channel);
  const PITCHWISE_NAME(ChannelFormatKind) kind =
      std::is_floating_point<Channel>::value ? PITCHWISE_NAME(ChannelFormatKindFloat)
      : std::is_signed<Channel>::value       ? PITCHWISE_NAME(ChannelFormatKindSigned)
                                             : PITCHWISE_NAME(ChannelFormatKindUnsigned);
  return PITCHWISE_NAME(CreateChannelDesc)(bits, count > 1 ? bits : 0, count > 2 ? bits : 0,
                                           count > 3 ? bits : 0, kind);
}

template <class _Tp, class Channel = decltype(_Tp::x)>
PITCHWISE_HOST PITCHWISE_NAME(ChannelFormatDesc) channels_of(int) {
  return channels<Channel>(sizeof(_Tp) / sizeof(Channel));
}

template <class _Tp>
PITCHWISE_HOST PITCHWISE_NAME(ChannelFormatDesc) channels_of(long) {
  return channels<_Tp>(1);
}

}  // namespace PITCHWISE_HELPERS

template <class... Parameters, class... Arguments>
PITCHWISE_CALL PITCHWISE_NAME(LaunchKernelEx)(const PITCHWISE_NAME(LaunchConfig_t) * config,
                                              void (*kernel)(Parameters...),
                                              Arguments&&... arguments) {
  return PITCHWISE_HELPERS::launch_converted<Parameters...>(config, (const void*)kernel,
                                                            static_cast<Arguments&&>(arguments)...);
}

template <class _Tp>
PITCHWISE_HOST PITCHWISE_NAME(ChannelFormatDesc) PITCHWISE_NAME(CreateChannelDesc)() {
  return PITCHWISE_HELPERS::channels_of<_Tp>(0);
}

#define PITCHWISE_HALVES(name, count)                                                   \
  PITCHWISE_HOST PITCHWISE_NAME(ChannelFormatDesc) PITCHWISE_NAME(name)() {             \
    PITCHWISE_NAME(ChannelFormatDesc) made = PITCHWISE_HELPERS::channels<short>(count); \
    made.f = PITCHWISE_NAME(ChannelFormatKindFloat);                                    \
    return made;                                                                        \
  }
PITCHWISE_HALVES(CreateChannelDescHalf, 1)
PITCHWISE_HALVES(CreateChannelDescHalf1, 1)
PITCHWISE_HALVES(CreateChannelDescHalf2, 2)
PITCHWISE_HALVES(CreateChannelDescHalf4, 4)

#undef PITCHWISE_HALVES
#undef PITCHWISE_CALL
#undef PITCHWISE_HELPERS
#undef PITCHWISE_CACHE_CONFIG
#undef PITCHWISE_PROCESSOR_COUNT
#undef PITCHWISE_NAME
