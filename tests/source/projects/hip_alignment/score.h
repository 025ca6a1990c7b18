#pragma once

#include <hip/hip_runtime.h>

__host__ __device__ int score(int diagonal, int up, int left, bool match);
