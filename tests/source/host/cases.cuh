// A program holds several cases, and runs the one that its first argument names: as it is, or with
// its fault mended if there is a second argument.
#pragma once

#include <map>
#include <string>

#include "../programs/expect.cuh"

inline bool mended = false;
/// Neither is ordered with the default stream.
inline cudaStream_t stream, other;

inline int run_case(int count, char** arguments, const std::map<std::string, void (*)()>& cases) {
  mended = count > 2;
  OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  OK(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
  cases.at(arguments[1])();
  OK(cudaDeviceSynchronize());
  OK(cudaDeviceReset());
  return 0;
}

#define CASE(name) {#name, name}

inline int* device_ints(size_t count) {
  int* memory = nullptr;
  OK(cudaMalloc(&memory, count * sizeof(int)));
  return memory;
}

inline int* device_zeros(size_t count) {
  int* memory = device_ints(count);
  OK(cudaMemset(memory, 0, count * sizeof(int)));
  OK(cudaDeviceSynchronize());
  return memory;
}

inline int* pinned_zeros(size_t count) {
  int* memory = nullptr;
  OK(cudaMallocHost(&memory, count * sizeof(int)));
  for (size_t index = 0; index < count; ++index) memory[index] = 0;
  return memory;
}
