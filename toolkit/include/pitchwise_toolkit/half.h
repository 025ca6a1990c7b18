/* IEEE half precision, alone and in pairs. The vector types must be declared first. */
#pragma once

#ifdef __cplusplus
#include <pitchwise_toolkit/small_floats.h>

PITCHWISE_SMALL_TYPES(__half, __half2, 10)
PITCHWISE_SMALL_FUNCTIONS(__half, __half2, half, half2)

typedef __half half;
typedef __half2 half2;
#endif
