#pragma once

__host__ __device__ __forceinline__ double& at(cudaPitchedPtr p, int x, int y, int z) {
  return reinterpret_cast<double*>(static_cast<char*>(p.ptr) + (z * p.ysize + y) * p.pitch)[x];
}

__host__ __device__ inline double relax(cudaPitchedPtr p, int x, int y, int z) {
  return 0.4 * at(p, x, y, z) +
         0.1 * (at(p, x - 1, y, z) + at(p, x + 1, y, z) + at(p, x, y - 1, z) + at(p, x, y + 1, z) +
                at(p, x, y, z - 1) + at(p, x, y, z + 1));
}
