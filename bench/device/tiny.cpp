// Tiny copies between device buffers, beside PoCL's CPU device.
#include <fmt/format.h>

#include "driver.hpp"
#include "harness/rounds.hpp"
#include "pocl.hpp"

namespace bench {
namespace {

constexpr std::size_t copy_bytes = 64;
constexpr std::size_t slots = 1024;
constexpr std::size_t buffer_bytes = slots * copy_bytes;

class Pocl {
 public:
  explicit Pocl(std::vector<unsigned char>& source) {
    cl_device_id device = pocl_device();
    cl_int code = 0;
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &code);
    check(code);
    queue_ = clCreateCommandQueueWithProperties(context, device, nullptr, &code);
    check(code);
    src_ = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, buffer_bytes, source.data(), &code);
    check(code);
    dst_ = clCreateBuffer(context, CL_MEM_READ_WRITE, buffer_bytes, nullptr, &code);
    check(code);
  }

  void copy(std::size_t offset) const {
    check(clEnqueueCopyBuffer(queue_, src_, dst_, offset, offset, copy_bytes, 0, nullptr, nullptr));
  }
  void wait() const { check(clFinish(queue_)); }
  [[nodiscard]] std::vector<unsigned char> result() const {
    std::vector<unsigned char> bytes(buffer_bytes);
    check(clEnqueueReadBuffer(queue_, dst_, CL_TRUE, 0, buffer_bytes, bytes.data(), 0, nullptr,
                              nullptr));
    return bytes;
  }

 private:
  cl_command_queue queue_;
  cl_mem src_;
  cl_mem dst_;
};

class DropIn {
 public:
  explicit DropIn(const std::vector<unsigned char>& source) {
    check(cuMemcpyAsync(src_, source.data(), buffer_bytes, stream_));
  }

  void copy(std::size_t offset) const {
    check(cuMemcpyAsync(dst_ + offset, src_ + offset, copy_bytes, stream_));
  }
  void wait() const { check(cuStreamSynchronize(stream_)); }
  [[nodiscard]] std::vector<unsigned char> result() const { return {dst_, dst_ + buffer_bytes}; }

 private:
  void* stream_ = new_stream();
  unsigned char* src_ = device_bytes(buffer_bytes);
  unsigned char* dst_ = device_bytes(buffer_bytes);
};

void time_case(const char* name, std::size_t count, bool wait_for_each) {
  std::vector<unsigned char> source(buffer_bytes);
  std::ranges::generate(source, [random = std::minstd_rand(count)]() mutable {
    return static_cast<unsigned char>(random() >> 8);
  });
  const Pocl pocl(source);
  const DropIn ours(source);
  const auto job = [&](const auto& device) {
    return [&] {
      for (std::size_t i = 0; i < count; ++i) {
        device.copy(i % slots * copy_bytes);
        if (wait_for_each) device.wait();
      }
      device.wait();
    };
  };
  const Rounds rounds = time_calls({job(pocl), job(ours)}, 31);
  check(pocl.result() == source && ours.result() == source ? 0 : 1);
  const double scale = 1e6 / static_cast<double>(count);
  fmt::print("| {} | {:.2f} | {:.2f} | {:.1f} |\n", name, rounds.median_seconds(0) * scale,
             rounds.median_seconds(1) * scale, rounds.ratio(1, 0));
}

}  // namespace

void time_tiny_copies() {
  fmt::print("| Copies of 64 B | PoCL, µs each | Drop-in, µs each | Ratio |\n|---|--:|--:|--:|\n");
  time_case("10,000 queued, then one wait", 10'000, false);
  time_case("waiting for each", 2000, true);
}

}  // namespace bench
