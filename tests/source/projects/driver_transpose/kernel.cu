// Pitches are in elements.
extern "C" __global__ void transpose(const int* in, int in_pitch, int* out, int out_pitch,
                                     int width, int height) {
  __shared__ int tile[16][17];
  int x = blockIdx.x * 16, y = blockIdx.y * 16, i = threadIdx.x, j = threadIdx.y;
  if (x + i < width && y + j < height) tile[j][i] = in[(y + j) * in_pitch + x + i];
  __syncthreads();
  if (y + i < height && x + j < width) out[(x + j) * out_pitch + y + i] = tile[i][j];
}
