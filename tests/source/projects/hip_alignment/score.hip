#include <algorithm>

#include "score.h"

__host__ __device__ int score(int diagonal, int up, int left, bool match) {
  return std::max({0, diagonal + (match ? 3 : -2), up - 1, left - 1});
}
