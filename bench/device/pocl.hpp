// Finds PoCL's CPU device, whichever other OpenCL platforms are installed.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <array>
#include <cstring>

#include "check.hpp"

namespace bench {

inline cl_device_id pocl_device() {
  std::array<cl_platform_id, 16> platforms{};
  check(clGetPlatformIDs(platforms.size(), platforms.data(), nullptr));
  for (cl_platform_id platform : platforms) {
    std::array<char, 256> version{};
    if (platform == nullptr) break;
    check(
        clGetPlatformInfo(platform, CL_PLATFORM_VERSION, version.size(), version.data(), nullptr));
    if (std::strstr(version.data(), "PoCL") == nullptr) continue;
    cl_device_id device = nullptr;
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr));
    return device;
  }
  throw std::runtime_error("PoCL is not among the OpenCL platforms");
}

}  // namespace bench
