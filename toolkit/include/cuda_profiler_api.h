#pragma once

#include <driver_types.h>

PITCHWISE_C cudaError_t cudaProfilerStart(void);
PITCHWISE_C cudaError_t cudaProfilerStop(void);
