/* IEEE half precision, alone and in pairs. */
#pragma once

#include <vector_types.h>

/* After those. */
#include <pitchwise_toolkit/half.h>
