// Conjugate gradients, with device functions and a variable from a static library.
#include <cstdio>
#include <cstdlib>

#include "sparse.cuh"

#define CHECK(call)                                                    \
  do {                                                                 \
    if (cudaError_t e = (call)) {                                      \
      fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorName(e)); \
      exit(1);                                                         \
    }                                                                  \
  } while (0)

struct Problem {
  Csr a;
  double x[N], r[N], p[N], q[N];
};

__global__ void multiply(Problem* s) { s->q[threadIdx.x] = s->a.row_times(threadIdx.x, s->p); }

__global__ void combine(double* y, double b, const double* x, double a) {
  y[threadIdx.x] = b * y[threadIdx.x] + a * x[threadIdx.x];
}

static double product(const double* a, const double* b) {
  double value = 0;
  CHECK(cudaMemcpyToSymbol(total, &value, sizeof value));
  dot<<<1, N>>>(a, b);
  CHECK(cudaMemcpyFromSymbol(&value, total, sizeof value));
  return value;
}

int main() {
  Problem* s;
  CHECK(cudaMallocManaged(&s, sizeof *s));
  *s = {};
  for (int row = 0, n = 0; row < N; s->a.start[++row] = n) {
    for (int c = max(row - 1, 0); c <= min(row + 1, N - 1); c++) {
      s->a.column[n] = c;
      s->a.value[n++] = c == row ? 4 : -1;
    }
    s->r[row] = s->p[row] = sin(row);
  }
  double rr = product(s->r, s->r);
  for (int i = 0; i < N && rr > 1e-20; i++) {
    multiply<<<1, N>>>(s);
    double alpha = rr / product(s->p, s->q), before = rr;
    combine<<<1, N>>>(s->x, 1, s->p, alpha);
    combine<<<1, N>>>(s->r, 1, s->q, -alpha);
    rr = product(s->r, s->r);
    combine<<<1, N>>>(s->p, rr / before, s->r, 1);
  }
  CHECK(cudaDeviceSynchronize());
  int wrong = 0;
  for (int row = 0; row < N; row++) wrong += !(fabs(s->a.row_times(row, s->x) - sin(row)) < 1e-8);
  CHECK(cudaFree(s));
  puts(wrong ? "FAILED" : "PASSED");
  return wrong != 0;
}
