// The host's reads and writes of memory that the device uses.
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <thread>
#include <vector>

#include "cases.cuh"

constexpr int n = 3000;
volatile int sink;
__managed__ int total;

__global__ void fill(int* out, int value) { out[blockIdx.x * blockDim.x + threadIdx.x] = value; }
__global__ void twice(int* out, const int* in) { out[threadIdx.x] = 2 * in[threadIdx.x]; }
__global__ void count() { atomicAdd(&total, 1); }
__global__ void publish(int* data, volatile int* flag) {
  *data = 7;
  __threadfence_system();
  *flag = 1;
}
__global__ void answer(int* data, volatile int* flag) {
  while (*flag == 0) {
  }
  data[1] = data[0];
}
__global__ void count_until(int* rounds, volatile int* flag) {
  int round = 0;
  while (*flag == 0) rounds[++round % 2] = round;
}

void download(int* host, size_t count, cudaStream_t on = stream) {
  static int* const device = device_zeros(1 << 18);
  OK(cudaMemcpyAsync(host, device, count * sizeof(int), cudaMemcpyDeviceToHost, on));
}

void wait_if_mended() {
  if (mended) OK(cudaStreamSynchronize(stream));
}

void last_word() {
  int* host = pinned_zeros(n);
  download(host, n);
  wait_if_mended();
  sink = host[n - 1];  // last_word
}

void after_a_sleep() {
  int* host = pinned_zeros(n);
  download(host, n);
  usleep(20000);
  OK(cudaStreamSynchronize(mended ? stream : other));
  sink = host[0];  // after_a_sleep
}

void past_the_event() {
  int* host = pinned_zeros(n);
  cudaEvent_t event;
  OK(cudaEventCreate(&event));
  download(host, 100);
  OK(cudaEventRecord(event, stream));
  download(host + 100, 100);
  OK(cudaEventSynchronize(event));
  sink = host[mended ? 99 : 100];  // past_the_event
}

void source_of_an_upload() {
  int* host = pinned_zeros(n);
  OK(cudaMemcpyAsync(device_ints(n), host, n * sizeof(int), cudaMemcpyHostToDevice, stream));
  sink = host[5];
  wait_if_mended();
  host[5] = 1;  // source_of_an_upload
}

void through_the_c_library() {
  int* host = pinned_zeros(n);
  std::vector<int> copy(n);
  void* (*volatile const move)(void*, const void*, size_t) = std::memcpy;
  download(host, n);
  wait_if_mended();
  move(copy.data(), host, n * sizeof(int));  // through_the_c_library
  sink = 0;
}

void managed_result() {
  int* memory = nullptr;
  OK(cudaMallocManaged(&memory, n * sizeof(int)));
  fill<<<10, 300, 0, stream>>>(memory, 4);
  wait_if_mended();
  for (int index = 0; index < n; ++index) sink = memory[index];  // managed_result
  EXPECT(sink == 4);
}

void kernels_input() {
  int* host = pinned_zeros(n);
  twice<<<1, 32, 0, stream>>>(device_ints(32), host);
  host[mended ? 32 : 31] = 1;  // kernels_input
}

void managed_counter() {
  count<<<2, 32, 0, stream>>>();
  wait_if_mended();
  sink = total;  // managed_counter
}

void registered_pages() {
  int* host = static_cast<int*>(aligned_alloc(1 << 16, 1 << 16));
  OK(cudaHostRegister(host, 1 << 16, 0));
  download(host, n);
  wait_if_mended();
  sink = host[n - 1];  // registered_pages
}

void registered_vector() {
  static std::vector<int> host(1 << 18);
  OK(cudaHostRegister(host.data(), host.size() * sizeof(int), 0));
  download(host.data(), host.size());
  wait_if_mended();
  sink = host[host.size() - 1];  // registered_vector
}

void between_rows() {
  int* host = pinned_zeros(n);
  OK(cudaMemcpy2DAsync(host, 64, device_zeros(n), 32, 32, 100, cudaMemcpyDeviceToHost, stream));
  for (int row = 0; row < 100; ++row) host[16 * row + 8] = row;
  sink = host[16 * 50 + (mended ? 8 : 7)];  // between_rows
  OK(cudaStreamSynchronize(stream));
  EXPECT(host[16 * 99 + 8] == 99);
}

void in_a_graph() {
  int* host = pinned_zeros(n);
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  fill<<<1, 32, 0, stream>>>(host, 1);
  OK(cudaStreamEndCapture(stream, &graph));
  OK(cudaGraphInstantiate(&executable, graph, 0));
  OK(cudaGraphLaunch(executable, stream));
  wait_if_mended();
  sink = host[31];  // in_a_graph
}

void on_another_thread() {
  int* host = pinned_zeros(n);
  download(host, n);
  wait_if_mended();
  std::thread([=] { sink = host[0]; }).join();  // on_another_thread
}

void in_a_host_function() {
  int* host = pinned_zeros(n);
  download(host, 100);
  download(host + 100, 100, other);
  const auto look = [](void* word) { sink = *static_cast<int*>(word); };  // in_a_host_function
  OK(cudaLaunchHostFunc(stream, look, host + (mended ? 99 : 100)));
  OK(cudaStreamSynchronize(stream));
}

// The rest are correct.

void flags() {
  int* host = pinned_zeros(n);
  volatile int* flag = host + 200;
  download(host, 100);
  publish<<<1, 1, 0, stream>>>(host + 100, flag);
  while (*flag == 0) {
  }
  EXPECT(host[99] == 0 && host[100] == 7);

  answer<<<1, 1, 0, stream>>>(host, flag + 1);
  host[0] = 5;
  flag[1] = 1;
  OK(cudaStreamSynchronize(stream));
  EXPECT(host[1] == 5);
}

void counting_kernel() {
  volatile int* flag = pinned_zeros(1);
  count_until<<<1, 1, 0, stream>>>(device_ints(2), flag);
  *flag = 1;
}

void ends_of_a_registered_range() {
  alignas(8) int on_the_stack[100];
  OK(cudaHostRegister(on_the_stack, sizeof(on_the_stack), 0));
  download(on_the_stack, 100);
  OK(cudaStreamSynchronize(stream));
  OK(cudaHostUnregister(on_the_stack));
}

void own_handlers() {
  static void* const page = mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  static volatile sig_atomic_t faults, traps;
  int* host = pinned_zeros(n);
  signal(SIGSEGV, [](int) { faults = faults + 1 + mprotect(page, 1, PROT_READ); });
  signal(SIGTRAP, [](int) { traps = traps + 1; });
  download(host, 100);
  host[100] = 1;
  sink = *static_cast<volatile int*>(page);
  raise(SIGTRAP);
  EXPECT(faults == 1 && traps == 1);
}

void forked_child() {
  int* host = pinned_zeros(n);
  download(host, n);
  if (fork() == 0) _exit(write(STDOUT_FILENO, host, 1) == 1 ? 0 : 1);
  int status = 1;
  wait(&status);
  EXPECT(status == 0);
}

void system_call() {
  int* host = pinned_zeros(n);
  download(host, 100);
  EXPECT(write(STDOUT_FILENO, host + 100, 1) == 1);
}

int main(int count, char** arguments) {
  return run_case(count, arguments,
                  {CASE(last_word),
                   CASE(after_a_sleep),
                   CASE(past_the_event),
                   CASE(source_of_an_upload),
                   CASE(through_the_c_library),
                   CASE(managed_result),
                   CASE(kernels_input),
                   CASE(managed_counter),
                   CASE(registered_pages),
                   CASE(registered_vector),
                   CASE(between_rows),
                   CASE(in_a_graph),
                   CASE(on_another_thread),
                   CASE(in_a_host_function),
                   CASE(flags),
                   CASE(counting_kernel),
                   CASE(ends_of_a_registered_range),
                   CASE(own_handlers),
                   CASE(forked_child),
                   CASE(system_call)});
}
