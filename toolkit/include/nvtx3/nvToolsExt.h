/* Marks and ranges for a profiler. With none attached they do nothing, on a GPU too. */
#pragma once

#include <host_defines.h>
#include <stdint.h>

#define NVTX_NO_PUSH_POP_TRACKING (-2)
typedef uint64_t nvtxRangeId_t;

PITCHWISE_HOST void nvtxMarkA(const char* text) { (void)text; }
PITCHWISE_HOST int nvtxRangePushA(const char* text) {
  return (void)text, NVTX_NO_PUSH_POP_TRACKING;
}
PITCHWISE_HOST int nvtxRangePop(void) { return NVTX_NO_PUSH_POP_TRACKING; }
PITCHWISE_HOST nvtxRangeId_t nvtxRangeStartA(const char* text) { return (void)text, 0; }
PITCHWISE_HOST void nvtxRangeEnd(nvtxRangeId_t range) { (void)range; }
#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
