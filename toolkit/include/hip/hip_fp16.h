/* IEEE half precision, alone and in pairs, as in CUDA. */
#pragma once

#include <hip/hip_vector_types.h>
#include <pitchwise_toolkit/half.h>
