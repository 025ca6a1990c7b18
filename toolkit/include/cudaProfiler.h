/* Starting and stopping do nothing. The deprecated cuProfilerInitialize is refused. */
#pragma once

#include <cuda.h>

typedef enum CUoutput_mode_enum { CU_OUT_KEY_VALUE_PAIR = 0, CU_OUT_CSV = 1 } CUoutput_mode;

PITCHWISE_C CUresult cuProfilerInitialize(const char* settings, const char* output,
                                          CUoutput_mode mode);
PITCHWISE_C CUresult cuProfilerStart(void);
PITCHWISE_C CUresult cuProfilerStop(void);
