// A CUDA program with the faults that its arguments name, for command_test.py. The comments that
// start with "line:" mark the lines that reports must give.
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

typedef void* Handle;
typedef unsigned long long Address;

int cuInit(unsigned flags);
int cuDevicePrimaryCtxRetain(Handle* context, int device);
int cuCtxSetCurrent(Handle context);
int cuCtxSynchronize(void);
int cuMemAlloc_v2(Address* address, size_t size);
int cuMemFree_v2(Address address);
int cuMemAllocHost_v2(void** address, size_t size);
int cuMemFreeHost(void* address);
int cuGraphicsUnregisterResource(Handle resource);
int cuStreamCreate(Handle* stream, unsigned flags);
int cuStreamSynchronize(Handle stream);
int cuStreamWaitEvent(Handle stream, Handle event, unsigned flags);
int cuStreamWaitValue32_v2(Handle stream, Address word, uint32_t value, unsigned flags);
int cuEventCreate(Handle* event, unsigned flags);
int cuEventRecord(Handle event, Handle stream);
int cuMemsetD8Async(Address to, unsigned char value, size_t size, Handle stream);
int cuMemsetD2D8Async(Address to, size_t pitch, unsigned char value, size_t width, size_t rows,
                      Handle stream);
int cuMemcpyDtoHAsync_v2(void* to, Address from, size_t size, Handle stream);

enum { pitch = 64, size = 32 * pitch };

static Handle first;
static Handle second;
static Address frame;

static void start(void) {
  Handle context = NULL;
  if (cuInit(0) != 0 || cuDevicePrimaryCtxRetain(&context, 0) != 0) exit(1);
  cuCtxSetCurrent(context);
  cuStreamCreate(&first, 1);
  cuStreamCreate(&second, 1);
  cuMemAlloc_v2(&frame, size);  // line: allocation
}

static void draw_tiles(int ordered) {
  cuMemsetD2D8Async(frame, pitch, 1, 32, 16, first);  // line: first
  if (ordered) {
    Handle event = NULL;
    cuEventCreate(&event, 0);
    cuEventRecord(event, first);
    cuStreamWaitEvent(second, event, 0);
  }
  cuMemsetD2D8Async(frame + (12ULL * pitch) + 24, pitch, 2, 32, 16, second);  // line: second
  cuCtxSynchronize();
}

static void read_early(void) {
  unsigned char* host = NULL;
  cuMemAllocHost_v2((void**)&host, 1);
  *host = 0;
  cuMemsetD8Async(frame, 7, 1, first);
  cuMemcpyDtoHAsync_v2(host, frame, 1, first);
  usleep(20000);
  printf("before %d, ", *(volatile unsigned char*)host);
  cuStreamSynchronize(first);
  printf("after %d\n", *host);
  cuMemFreeHost(host);
}

static void stall(void) {
  cuMemsetD8Async(frame, 0, 4, first);
  cuStreamWaitValue32_v2(first, frame, 1, 0);
  if (cuStreamSynchronize(first) != 0) exit(3);
}

static void act(const char* step) {
  if (strcmp(step, "race") == 0 || strcmp(step, "mended") == 0) draw_tiles(step[0] == 'm');
  if (strcmp(step, "early") == 0) read_early();
  if (strcmp(step, "stall") == 0) stall();
  if (strcmp(step, "unsupported") == 0) cuGraphicsUnregisterResource(NULL);
  if (strcmp(step, "crash") == 0) raise(SIGKILL);
  if (strcmp(step, "vanish") == 0) _exit(0);
  if (strcmp(step, "starve") == 0) setrlimit(RLIMIT_NOFILE, &(struct rlimit){3, 3});
  if (strcmp(step, "linger") == 0) sleep(8);
  if (strcmp(step, "leak") == 0) exit(0);
  if (strcmp(step, "fail") == 0) exit(5);
}

int main(int count, char** steps) {
  const pid_t child = count > 1 && strcmp(steps[1], "fork") == 0 ? fork() : 0;
  start();
  for (int index = 1; index < count; ++index) act(steps[index]);
  if (child != 0) waitpid(child, NULL, 0);
  return cuMemFree_v2(frame);
}
