#include "runners.hpp"

#include <cmath>
#include <fstream>
#include <sstream>

namespace bench {
namespace {

void compare(const Job& job, const float* got, const std::string& who) {
  const auto is_near = [&](float a, float b) { return std::abs(a - b) <= job.tolerance; };
  if (job.tolerance > 0
          ? !std::equal(job.wanted.begin(), job.wanted.end(), got, is_near)
          : std::memcmp(got, job.wanted.data(), job.wanted.size() * sizeof(float)) != 0) {
    throw std::runtime_error(who + " gave a wrong result for " + job.kernel);
  }
}

cl_device_id pocl_device_with(std::size_t threads) {
  if (threads >= pocl_threads()) return pocl_device();
  const cl_device_partition_property counts[] = {CL_DEVICE_PARTITION_BY_COUNTS,
                                                 static_cast<cl_device_partition_property>(threads),
                                                 CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0};
  cl_device_id part = nullptr;
  check(clCreateSubDevices(pocl_device(), counts, 1, &part, nullptr));
  return part;
}

}  // namespace

std::string source_text(const std::string& name) {
  const std::ifstream file(KERNEL_FOLDER "/" + name);
  if (!file) throw std::runtime_error("cannot read " KERNEL_FOLDER "/" + name);
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

OnPitchwise::OnPitchwise(const Job& job, const pitchwise::ModuleOptions& options)
    : job_(&job),
      kernel_(device_.load(source_text(job.source + ".ptx"), options).kernel(job.kernel)),
      a_(upload(job.a)),
      b_(upload(job.b)),
      out_(upload(std::vector<float>(job.wanted.size()))) {}

pitchwise::Buffer OnPitchwise::upload(const std::vector<float>& values) const {
  const pitchwise::Buffer buffer = device_.allocate<float>({values.size()});
  std::ranges::copy(values, buffer.as<float>());
  return buffer;
}

void OnPitchwise::run() const {
  stream_.launch(kernel_, {job_->grid, job_->block}, a_.as<float>(), b_.as<float>(),
                 out_.as<float>(), job_->size);
  stream_.wait();
}

void OnPitchwise::verify() const { compare(*job_, out_.as<float>(), "Pitchwise"); }

std::string OnPitchwise::mode() const {
  return explain(kernel_).starts_with("thread loops") ? "thread loops" : "resumable threads";
}

std::size_t pocl_threads() {
  cl_uint units = 0;
  check(clGetDeviceInfo(pocl_device(), CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, nullptr));
  return units;
}

OnPocl::OnPocl(const Job& job, std::size_t threads) : job_(&job) {
  cl_device_id device = pocl_device_with(threads);
  cl_int code = 0;
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &code);
  check(code);
  queue_ = clCreateCommandQueueWithProperties(context, device, nullptr, &code);
  check(code);

  const std::string source = source_text(job.source + ".cl");
  const char* text = source.c_str();
  cl_program program = clCreateProgramWithSource(context, 1, &text, nullptr, &code);
  check(code);
  check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
  kernel_ = clCreateKernel(program, job.kernel.c_str(), &code);
  check(code);

  std::array contents{job.a, job.b, std::vector<float>(job.wanted.size())};
  for (cl_uint i = 0; i < buffers_.size(); ++i) {
    buffers_[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, contents[i].size() * sizeof(float),
                                 contents[i].data(), &code);
    check(code);
    check(clSetKernelArg(kernel_, i, sizeof(cl_mem), static_cast<const void*>(&buffers_[i])));
  }
  check(clSetKernelArg(kernel_, 3, sizeof job.size, &job.size));
}

// Only the buffers are large enough to matter.
OnPocl::~OnPocl() {
  for (cl_mem buffer : buffers_) clReleaseMemObject(buffer);
}

void OnPocl::run() const {
  const std::size_t block[] = {job_->block.x, job_->block.y, job_->block.z};
  const std::size_t all[] = {block[0] * job_->grid.x, block[1] * job_->grid.y,
                             block[2] * job_->grid.z};
  check(clEnqueueNDRangeKernel(queue_, kernel_, 3, nullptr, all, block, 0, nullptr, nullptr));
  check(clFinish(queue_));
}

void OnPocl::verify() const {
  std::vector<float> got(job_->wanted.size());
  check(clEnqueueReadBuffer(queue_, buffers_[2], CL_TRUE, 0, got.size() * sizeof(float), got.data(),
                            0, nullptr, nullptr));
  compare(*job_, got.data(), "PoCL");
}

}  // namespace bench
