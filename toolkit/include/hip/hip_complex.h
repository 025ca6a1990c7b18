#pragma once

#include <hip/hip_vector_types.h>
#include <pitchwise_toolkit/complex_numbers.h>

PITCHWISE_COMPLEX_NUMBERS(hip)
