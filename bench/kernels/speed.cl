// The kernels of speed.cu. Unused parameters need names here.
#define KERNEL(name, Out) \
  kernel void name(global const float* a, global const float* b, global Out* out, int n)

KERNEL(empty, float) {}

KERNEL(saxpy, float) {
  const int i = get_global_id(0);
  if (i < n) out[i] = 3 * a[i] + b[i];
}

KERNEL(stencil, float) {
  const int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  if (x < 1 || y < 1 || z < 1 || x >= n - 1 || y >= n - 1 || z >= n - 1) return;
  const int i = (z * n + y) * n + x;
  out[i] = a[i - 1] + a[i + 1] + a[i - n] + a[i + n] + a[i - n * n] + a[i + n * n] - 6 * a[i];
}

KERNEL(transpose, float) {
  local float tile[16][17];
  const int x = get_local_id(0), y = get_local_id(1);
  const int left = get_group_id(0) * 16, top = get_group_id(1) * 16;
  tile[y][x] = a[(top + y) * n + left + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[(left + y) * n + top + x] = tile[x][y];
}

KERNEL(product, float) {
  local float left[16][16], right[16][16];
  const int x = get_local_id(0), y = get_local_id(1);
  const int row = get_global_id(1), column = get_global_id(0);
  float sum = 0;
  for (int start = 0; start < n; start += 16) {
    left[y][x] = a[row * n + start + x];
    right[y][x] = b[(start + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 16; ++k) sum += left[y][k] * right[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[row * n + column] = sum;
}

KERNEL(reduction, float) {
  local float cells[256];
  const int i = get_local_id(0);
  cells[i] = a[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int gap = get_local_size(0) / 2; gap > 0; gap /= 2) {
    if (i < gap) cells[i] += cells[i + gap];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (i == 0) out[get_group_id(0)] = cells[0];
}

KERNEL(histogram, int) {
  local int bins[256];
  bins[get_local_id(0)] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) atomic_add(&bins[(int)a[i]], 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&out[get_local_id(0)], bins[get_local_id(0)]);
}

KERNEL(waves, float) {
  const int i = get_global_id(0);
  if (i < n) out[i] = exp(a[i] / -8) * sin(b[i]);
}

kernel void bodies(global const float4* all, global const float* b, global float4* out, int n) {
  local float4 tile[128];
  const int i = get_global_id(0);
  const float4 own = all[i];
  float4 sum = 0;
  for (int start = 0; start < n; start += 128) {
    tile[get_local_id(0)] = all[start + get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < 128; ++j) {
      const float x = tile[j].x - own.x, y = tile[j].y - own.y, z = tile[j].z - own.z;
      const float inverse = rsqrt(x * x + y * y + z * z + 1);
      const float pull = tile[j].w * inverse * inverse * inverse;
      sum.x += x * pull;
      sum.y += y * pull;
      sum.z += z * pull;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[i] = sum;
}
