// A job made ready on each device. run() launches and waits; verify() throws if the first run's
// result was wrong.
#pragma once

#include <pitchwise/pitchwise.hpp>

#include "device/pocl.hpp"
#include "jobs.hpp"

namespace bench {

/// A kernel source, by its file's name.
std::string source_text(const std::string& name);

class OnPitchwise {
 public:
  explicit OnPitchwise(const Job& job, const pitchwise::ModuleOptions& options = {});

  void run() const;
  void verify() const;
  [[nodiscard]] std::string mode() const;

 private:
  [[nodiscard]] pitchwise::Buffer upload(const std::vector<float>& values) const;

  const Job* job_;
  pitchwise::Device device_ = pitchwise::Device::open("cpu");
  pitchwise::Stream stream_ = device_.stream();
  pitchwise::Kernel kernel_;
  pitchwise::Buffer a_;
  pitchwise::Buffer b_;
  pitchwise::Buffer out_;
};

/// PoCL has a thread for each core of the machine, whatever the process may use.
std::size_t pocl_threads();

class OnPocl {
 public:
  OnPocl(const Job& job, std::size_t threads);
  OnPocl(const OnPocl&) = delete;
  OnPocl& operator=(const OnPocl&) = delete;
  ~OnPocl();

  void run() const;
  void verify() const;

 private:
  const Job* job_;
  cl_command_queue queue_;
  cl_kernel kernel_;
  std::array<cl_mem, 3> buffers_{};
};

}  // namespace bench
