// Breadth-first search in one cooperative launch.
#include <cooperative_groups.h>

#include <cstdio>
#include <cstdlib>

namespace cg = cooperative_groups;

#define CHECK(call)                                                    \
  do {                                                                 \
    if (cudaError_t e = (call)) {                                      \
      fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorName(e)); \
      exit(1);                                                         \
    }                                                                  \
  } while (0)

constexpr int kNodes = 1500, kDegree = 3;

struct Search {
  int edges[kNodes][kDegree], depth[kNodes], queue[kNodes], tail;
};

// One atomic for all the threads of a warp that arrive together.
__device__ int reserve(int* counter) {
  cg::coalesced_group active = cg::coalesced_threads();
  int first = 0;
  if (active.thread_rank() == 0) first = atomicAdd(counter, active.size());
  return active.shfl(first, 0) + active.thread_rank();
}

__global__ void search(Search* s) {
  cg::grid_group grid = cg::this_grid();
  for (int head = 0, tail = 1, level = 1; head < tail; level++) {
    for (int i = head + grid.thread_rank(); i < tail; i += grid.size())
      for (int next : s->edges[s->queue[i]])
        if (atomicCAS(&s->depth[next], -1, level) == -1) s->queue[reserve(&s->tail)] = next;
    grid.sync();
    head = tail;
    tail = *static_cast<volatile int*>(&s->tail);
    cg::sync(grid);
  }
}

int main() {
  static Search host, result;
  for (int i = 0; i < kNodes; i++) {
    for (int& next : host.edges[i]) next = rand() % kNodes;
    host.depth[i] = i ? -1 : 0;
  }
  host.tail = 1;
  Search* device;
  CHECK(cudaMalloc(&device, sizeof host));
  CHECK(cudaMemcpy(device, &host, sizeof host, cudaMemcpyHostToDevice));
  int processors, resident;
  CHECK(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
  CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, search, 128, 0));
  void* arguments[] = {&device};
  CHECK(cudaLaunchCooperativeKernel((void*)search, processors * resident, 128, arguments));
  CHECK(cudaMemcpy(&result, device, sizeof host, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(device));

  for (int i = 0; i < host.tail; i++)
    for (int next : host.edges[host.queue[i]])
      if (host.depth[next] < 0) {
        host.depth[next] = host.depth[host.queue[i]] + 1;
        host.queue[host.tail++] = next;
      }
  int wrong = host.tail != result.tail;
  for (int i = 0; i < kNodes; i++) wrong += host.depth[i] != result.depth[i];
  puts(wrong ? "FAILED" : "PASSED");
  return wrong != 0;
}
