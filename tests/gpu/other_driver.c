// For scripts/gpu-check.sh: the drop-in, passing for a card whose driver differs from it in three
// ways. Whatever is not defined here is found in the drop-in, which this is linked to.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NEXT(name, parameters)  \
  int(*next) parameters = NULL; \
  *(void**)&next = dlsym(RTLD_NEXT, #name)

static int get_name(char* name, int size, int device) {
  snprintf(name, (size_t)size, "Mock card %d", device);
  return 0;
}

int cuGetProcAddress_v2(const char* name, void** address, int version, unsigned long long flags,
                        int* status) {
  NEXT(cuGetProcAddress_v2, (const char*, void**, int, unsigned long long, int*));
  const int result = next(name, address, version, flags, status);
  if (strcmp(name, "cuDeviceGetName") == 0) *(int (**)(char*, int, int))address = get_name;
  return result;
}

// Another error code.
int cuMemFreeHost(void* memory) {
  NEXT(cuMemFreeHost, (void*));
  return next(memory) == 0 ? 0 : 999;
}

// Another blocking rule: this never waits.
int cuMemsetD8_v2(void* memory, unsigned char value, size_t size) {
  NEXT(cuMemsetD8Async, (void*, unsigned char, size_t, void*));
  return next(memory, value, size, NULL);
}

// A crash.
int cuMemAllocPitch_v2(void) { _Exit(139); }

// In place of bench/cub/batched_copy.cu. The host can read the drop-in's device memory.
int batched_copy(const void* scratch, size_t* scratch_size, const void* const* srcs,
                 void* const* dsts, const unsigned* sizes, unsigned count, void* stream) {
  NEXT(cuMemcpyAsync, (void*, const void*, size_t, void*));
  *scratch_size = 1;
  int result = 0;
  for (unsigned i = 0; scratch != NULL && i < count; ++i) {
    result |= next(dsts[i], srcs[i], sizes[i], stream);
  }
  return result;
}
