// Holds cuGetProcAddress to the function types in NVIDIA's cudaTypedefs.h. typedefs.inc has a line
// TYPEDEF(name, version, suffix) for each.
#define _GNU_SOURCE
#include <cuda.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define QUOTED(name) #name
#define EXPANDED(name) QUOTED(name)
#define TYPEDEF(name, version, suffix) {#name, EXPANDED(name), version, sizeof(#suffix) > 1},

typedef struct {
  const char* name;
  const char* symbol;  // what cuda.h's macros make of the name
  int version;
  bool per_thread;
} Typedef;

static const Typedef typedefs[] = {
#include "typedefs.inc"
};
enum { count = sizeof(typedefs) / sizeof(typedefs[0]) };

// The build decides which of the two sets of symbols the macros select.
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
static const bool per_thread = true;
#else
static const bool per_thread = false;
#endif

static int failures = 0;

static void fail(const Typedef* entry, const char* problem, const char* detail) {
  fprintf(stderr, "%s at %d: %s%s\n", entry->name, entry->version, problem, detail);
  ++failures;
}

static void* address_of(const Typedef* entry) {
  void* address = NULL;
  const cuuint64_t flags = entry->per_thread ? CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM
                                             : CU_GET_PROC_ADDRESS_LEGACY_STREAM;
  if (cuGetProcAddress_v2(entry->name, &address, entry->version, flags, NULL) != 0) return NULL;
  return address;
}

static void check(const Typedef* entry) {
  void* const address = address_of(entry);
  if (address == NULL) fail(entry, "no address", "");
  bool newest = true;
  for (const Typedef* other = typedefs; other < typedefs + count; ++other) {
    if (other == entry || strcmp(other->name, entry->name) != 0) continue;
    if (address_of(other) == address) fail(entry, "the address of another form", "");
    if (other->per_thread == entry->per_thread && other->version > entry->version) newest = false;
  }
  if (!newest || address == dlsym(RTLD_DEFAULT, entry->symbol)) return;

  // A few newer forms have no macro, and programs call them by their own name, such as name_v2.
  char own_name[128];
  snprintf(own_name, sizeof(own_name), "%s_v2%s", entry->name, per_thread ? "_ptsz" : "");
  if (strstr(entry->symbol, "_v") != NULL || address != dlsym(RTLD_DEFAULT, own_name)) {
    fail(entry, "not the address of ", entry->symbol);
  }
}

int main(void) {
  int checked = 0;
  for (const Typedef* entry = typedefs; entry < typedefs + count; ++entry) {
    if (entry->per_thread != per_thread) continue;
    check(entry);
    ++checked;
  }
  printf("  %d %s function types, %d wrong\n", checked, per_thread ? "per-thread" : "legacy",
         failures);
  return checked == 0 || failures != 0;
}
