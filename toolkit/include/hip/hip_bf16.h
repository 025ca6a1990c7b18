/* bfloat16, alone and in pairs. */
#pragma once

#ifdef __cplusplus
#include <hip/hip_vector_types.h>

/* After those. */
#include <pitchwise_toolkit/small_floats.h>

PITCHWISE_SMALL_TYPES(__hip_bfloat16, __hip_bfloat162, 7)
PITCHWISE_SMALL_FUNCTIONS(__hip_bfloat16, __hip_bfloat162, bfloat16, bfloat162)
#endif
