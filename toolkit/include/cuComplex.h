#pragma once

#include <pitchwise_toolkit/complex_numbers.h>
#include <vector_types.h>

PITCHWISE_COMPLEX_NUMBERS(cu)
