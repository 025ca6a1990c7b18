/* bfloat16, alone and in pairs. */
#pragma once

#ifdef __cplusplus
#include <vector_types.h>

/* After those. */
#include <pitchwise_toolkit/small_floats.h>

PITCHWISE_SMALL_TYPES(__nv_bfloat16, __nv_bfloat162, 7)
PITCHWISE_SMALL_FUNCTIONS(__nv_bfloat16, __nv_bfloat162, bfloat16, bfloat162)

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
#endif
