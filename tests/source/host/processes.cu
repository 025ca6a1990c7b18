// Memory and events that two processes share. Each case runs in both, which talk through a socket.
#include <cuda.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <thread>

#include "cases.cuh"

constexpr int count = 1000;
bool is_parent;
int peer;

template <class T>
void send_value(const T& value) {
  EXPECT(write(peer, &value, sizeof(T)) == sizeof(T));
}

template <class T>
T receive() {
  T value;
  EXPECT(recv(peer, &value, sizeof(T), MSG_WAITALL) == sizeof(T));
  return value;
}

void meet() {
  send_value('m');
  receive<char>();
}

__global__ void add(int* values, int amount) { values[threadIdx.x] += amount; }

int last_of(const int* values) {
  int value = 0;
  OK(cudaMemcpyAsync(&value, values + count - 1, sizeof(int), cudaMemcpyDefault, stream));
  OK(cudaStreamSynchronize(stream));
  return value;
}

// The parent's own, and the child's view of it.
int* share(int* memory) {
  cudaIpcMemHandle_t handle;
  if (is_parent) {
    OK(cudaIpcGetMemHandle(&handle, memory));
    send_value(handle);
  } else {
    OK(cudaIpcOpenMemHandle((void**)&memory, receive<cudaIpcMemHandle_t>(),
                            cudaIpcMemLazyEnablePeerAccess));
  }
  return memory;
}

cudaEvent_t new_event() {
  cudaEvent_t event;
  OK(cudaEventCreateWithFlags(&event, cudaEventInterprocess | cudaEventDisableTiming));
  return event;
}

// Returns the other's.
cudaEvent_t swap(cudaEvent_t event) {
  cudaIpcEventHandle_t handle;
  OK(cudaIpcGetEventHandle(&handle, event));
  send_value(handle);
  OK(cudaIpcOpenEventHandle(&event, receive<cudaIpcEventHandle_t>()));
  return event;
}

int* hold_up(cudaStream_t held) {
  int* gate = pinned_zeros(1);
  OK(cuStreamWaitValue32(held, (CUdeviceptr)gate, 1, CU_STREAM_WAIT_VALUE_GEQ));
  return gate;
}

// The parent's two streams are ordered only by way of the child.
void take_turns() {
  int* values = share(is_parent ? device_zeros(count) : nullptr);
  const cudaEvent_t mine = new_event();
  const cudaEvent_t theirs = swap(mine);
  for (int round = 0; round < 20; ++round) {
    const cudaStream_t used = round % 4 < 2 ? stream : other;
    if (round % 2 != is_parent) {
      OK(cudaStreamWaitEvent(used, theirs));
      add<<<1, count, 0, used>>>(values, is_parent ? 1 : 100);
      OK(cudaEventRecord(mine, used));
    }
    meet();
  }
  OK(cudaEventSynchronize(theirs));
  OK(cudaEventSynchronize(mine));
  EXPECT(last_of(values) == 1010);
  if (!is_parent) OK(cudaIpcCloseMemHandle(values));
  meet();
}

void recorded_before_the_export() {
  const cudaEvent_t mine = new_event();
  int* gate = hold_up(stream);
  OK(cudaEventRecord(mine, stream));
  const cudaEvent_t theirs = swap(mine);
  EXPECT(cudaEventQuery(theirs) == cudaErrorNotReady);
  meet();
  __atomic_store_n(gate, 1, __ATOMIC_SEQ_CST);
  OK(cudaEventSynchronize(theirs));
  meet();
}

__global__ void count_up(volatile int* counters, size_t step, int rounds) {
  for (int round = 0; round < rounds; ++round) counters[threadIdx.x * step] += 1;
}

void exported_under_a_kernel() {
  constexpr int step = 16 << 10;
  constexpr int rounds = 20000;
  int* counters = nullptr;
  if (is_parent) {
    counters = device_zeros(count * step);
    count_up<<<1, count, 0, stream>>>(counters, step, rounds);
    for (volatile int* first = counters; *first == 0;) cudaStreamQuery(stream);
  }
  counters = share(counters);
  OK(cudaDeviceSynchronize());
  meet();
  for (int index = 1; index < count; ++index)
    EXPECT(last_of(counters + index * step - count + 1) == rounds);
  meet();
}

void descriptor() {
  constexpr size_t size = 2 << 20;
  constexpr auto type = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
  CUmemAllocationProp properties = {
      CU_MEM_ALLOCATION_TYPE_PINNED, type, {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
  CUmemGenericAllocationHandle memory;
  char byte = 0;
  iovec data = {&byte, 1};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {};
  msghdr message = {nullptr, 0, &data, 1, control, sizeof(control)};
  cmsghdr* header = CMSG_FIRSTHDR(&message);
  int* file = (int*)CMSG_DATA(header);
  if (is_parent) {
    *header = {CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
    OK(cuMemCreate(&memory, size, &properties, 0));
    OK(cuMemExportToShareableHandle(file, memory, type, 0));
    EXPECT(sendmsg(peer, &message, 0) == 1);
  } else {
    EXPECT(recvmsg(peer, &message, 0) == 1);
    OK(cuMemImportFromShareableHandle(&memory, (void*)(size_t)*file, type));
  }
  close(*file);
  CUdeviceptr start;
  const CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  OK(cuMemAddressReserve(&start, size, 0, 0, 0));
  OK(cuMemMap(start, size, 0, memory, 0));
  OK(cuMemRelease(memory));
  OK(cuMemSetAccess(start, size, &access, 1));
  if (is_parent) OK(cuMemsetD32(start, 7, count));
  OK(cudaDeviceSynchronize());
  meet();
  EXPECT(last_of((int*)start) == 7);
  OK(cuMemUnmap(start, size));
  OK(cuMemAddressFree(start, size));
}

void recorder_dies() {
  const cudaEvent_t mine = new_event();
  const cudaEvent_t theirs = swap(mine);
  if (!is_parent) {
    hold_up(stream);
    OK(cudaEventRecord(mine, stream));
    meet();
    receive<char>();
    raise(SIGKILL);
  }
  meet();
  OK(cudaStreamWaitEvent(stream, theirs));
  send_value('k');
  EXPECT(cudaStreamSynchronize(stream) == cudaErrorLaunchFailure);
  EXPECT(cudaEventSynchronize(theirs) == cudaErrorLaunchFailure);
  EXPECT(cudaEventQuery(theirs) == cudaErrorLaunchFailure);
  exit(0);
}

void recorder_outlives_its_main_thread() {
  const cudaEvent_t mine = new_event();
  if (!is_parent) {
    std::thread([mine, main = pthread_self()] {
      pthread_join(main, nullptr);
      swap(mine);
      OK(cudaLaunchHostFunc(stream, [](void*) { usleep(300'000); }, nullptr));
      OK(cudaEventRecord(mine, stream));
      meet();
      meet();
      exit(0);
    }).detach();
    pthread_exit(nullptr);
  }
  const cudaEvent_t theirs = swap(mine);
  meet();
  OK(cudaEventSynchronize(theirs));
  meet();
}

void bad_handles() {
  void* memory = device_zeros(count);
  void* opened;
  cudaEvent_t event;
  cudaIpcMemHandle_t mine;
  cudaIpcEventHandle_t event_handle;
  EXPECT(cudaIpcGetMemHandle(&mine, pinned_zeros(1)) == cudaErrorInvalidValue);
  OK(cudaEventCreate(&event));
  EXPECT(cudaIpcGetEventHandle(&event_handle, event) == cudaErrorInvalidResourceHandle);
  OK(cudaIpcGetMemHandle(&mine, memory));
  EXPECT(cudaIpcOpenMemHandle(&opened, mine, 1) == cudaErrorDeviceUninitialized);
  EXPECT(cudaIpcOpenMemHandle(&opened, cudaIpcMemHandle_t{}, 1) == cudaErrorInvalidValue);
  send_value(mine);
  const auto theirs = receive<cudaIpcMemHandle_t>();
  std::memcpy(&event_handle, &theirs, sizeof(theirs));
  EXPECT(cudaIpcOpenEventHandle(&event, event_handle) == cudaErrorInvalidValue);

  void* again;
  OK(cudaIpcOpenMemHandle(&opened, theirs, 1));
  OK(cudaIpcOpenMemHandle(&again, theirs, 1));
  EXPECT(again == opened && cudaFree(opened) == cudaErrorInvalidValue);
  OK(cudaIpcCloseMemHandle(opened));
  meet();
  // What the other has opened is not what this process allocates next.
  OK(cudaFree(memory));
  OK(cudaMemset(device_ints(count), 1, count * sizeof(int)));
  OK(cudaDeviceSynchronize());
  meet();
  EXPECT(last_of((int*)opened) == 0);
  OK(cudaIpcCloseMemHandle(opened));
  EXPECT(cudaIpcCloseMemHandle(opened) == cudaErrorInvalidValue);
  EXPECT(cudaIpcOpenMemHandle(&opened, theirs, 1) == cudaErrorInvalidValue);
}

// Only root can try this.
void other_user() {
  if (is_parent) {
    share(device_zeros(count));
  } else {
    void* opened;
    EXPECT(seteuid(65534) == 0);
    EXPECT(cudaIpcOpenMemHandle(&opened, receive<cudaIpcMemHandle_t>(), 1) ==
           cudaErrorInvalidValue);
  }
  meet();
}

int main(int argument_count, char** arguments) {
  int sockets[2];
  OK(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets));
  is_parent = fork() != 0;
  peer = sockets[is_parent];
  close(sockets[!is_parent]);
  run_case(argument_count, arguments,
           {CASE(take_turns), CASE(recorded_before_the_export), CASE(exported_under_a_kernel),
            CASE(descriptor), CASE(recorder_dies), CASE(recorder_outlives_its_main_thread),
            CASE(bad_handles), CASE(other_user)});
  int status = 0;
  if (is_parent) wait(&status);
  return status != 0;
}
