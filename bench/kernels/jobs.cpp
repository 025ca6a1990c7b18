#include "jobs.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <random>

namespace bench {
namespace {

using pitchwise::dim3;

struct Counts {
  std::size_t a;
  std::size_t b;
  std::size_t out;
};

Job job_of(const char* kernel, dim3 grid, dim3 block, std::size_t size, Counts counts,
           unsigned value_limit = 16) {
  std::minstd_rand random(size);
  const auto values = [&](std::size_t count) {
    std::vector<float> made(count);
    for (float& value : made) value = static_cast<float>((random() >> 8) % value_limit);
    return made;
  };
  return {"speed",
          kernel,
          grid,
          block,
          static_cast<int>(size),
          values(counts.a),
          values(counts.b),
          std::vector<float>(counts.out)};
}

}  // namespace

Job empty_job() { return job_of("empty", 1, 1, 1, {1, 1, 1}); }

Job saxpy_job() {
  constexpr std::size_t n = 1 << 22;
  Job job = job_of("saxpy", n / 256, 256, n, {n, n, n});
  for (std::size_t i = 0; i < n; ++i) job.wanted[i] = (3 * job.a[i]) + job.b[i];
  return job;
}

Job stencil_job() {
  constexpr std::size_t n = 160;
  Job job = job_of("stencil", {n / 32, n / 4, n / 2}, {32, 4, 2}, n, {n * n * n, 1, n * n * n});
  const auto inside = [](std::size_t index) { return index % n != 0 && index % n != n - 1; };
  for (std::size_t i = 0; i < job.a.size(); ++i) {
    if (!inside(i) || !inside(i / n) || !inside(i / n / n)) continue;
    for (const std::size_t step : {std::size_t{1}, n, n * n}) {
      job.wanted[i] += job.a[i - step] + job.a[i + step] - (2 * job.a[i]);
    }
  }
  return job;
}

Job transpose_job() {
  constexpr std::size_t n = 2048;
  Job job = job_of("transpose", {n / 16, n / 16}, {16, 16}, n, {n * n, 1, n * n}, 1 << 20);
  for (std::size_t i = 0; i < n * n; ++i) job.wanted[i] = job.a[(i % n * n) + (i / n)];
  return job;
}

Job product_job() {
  constexpr std::size_t n = 512;
  Job job = job_of("product", {n / 16, n / 16}, {16, 16}, n, {n * n, n * n, n * n});
  for (std::size_t i = 0; i < n * n; ++i) {
    for (std::size_t column = 0; column < n; ++column) {
      job.wanted[(i / n * n) + column] += job.a[i] * job.b[(i % n * n) + column];
    }
  }
  return job;
}

Job reduction_job() {
  constexpr std::size_t n = 1 << 22;
  Job job = job_of("reduction", n / 256, 256, n, {n, 1, n / 256});
  for (std::size_t i = 0; i < n; ++i) job.wanted[i / 256] += job.a[i];
  return job;
}

Job block_sum_job() {
  Job job = reduction_job();
  job.source = "warps";
  job.kernel = "block_sum";
  return job;
}

Job scan_job() {
  constexpr std::size_t n = 1 << 22;
  Job job = job_of("look_back_scan", n / 256, 256, n, {n, 0, n}, 4);
  job.source = "warps";
  job.b.resize(n / 256);
  std::partial_sum(job.a.begin(), job.a.end(), job.wanted.begin());
  return job;
}

Job softmax_job() {
  constexpr std::size_t n = 1 << 22;
  Job job = job_of("softmax", n / 256 / 8, 256, n / 256, {n, 1, n});
  job.source = "warps";
  for (std::size_t row = 0; row < n; row += 256) {
    float sum = 0;
    for (std::size_t i = row; i < row + 256; ++i) sum += std::exp(job.a[i]);
    for (std::size_t i = row; i < row + 256; ++i) job.wanted[i] = std::exp(job.a[i]) / sum;
  }
  job.tolerance = 1e-6F;
  return job;
}

Job waves_job() {
  constexpr std::size_t n = 1 << 22;
  Job job = job_of("waves", n / 256, 256, n, {n, n, n});
  for (std::size_t i = 0; i < n; ++i) job.wanted[i] = std::exp(job.a[i] / -8) * std::sin(job.b[i]);
  job.tolerance = 1e-6F;
  return job;
}

// Four floats for each body: its position and mass, and then its acceleration.
Job bodies_job() {
  constexpr std::size_t n = 4096;
  Job job = job_of("bodies", n / 128, 128, n, {4 * n, 1, 4 * n}, 64);
  for (std::size_t i = 0; i < 4 * n; i += 4) {
    for (std::size_t j = 0; j < 4 * n; j += 4) {
      const auto apart = [&](std::size_t axis) { return job.a[j + axis] - job.a[i + axis]; };
      const float cube =
          std::pow(1 + (apart(0) * apart(0)) + (apart(1) * apart(1)) + (apart(2) * apart(2)), 1.5F);
      for (std::size_t axis = 0; axis < 3; ++axis)
        job.wanted[i + axis] += apart(axis) * job.a[j + 3] / cube;
    }
  }
  job.tolerance = 0.01F;  // of sums up to 100
  return job;
}

Job histogram_job() {
  constexpr std::size_t n = 1 << 22;
  Job job = job_of("histogram", 1024, 256, n, {n, 1, 256}, 256);
  std::vector<int> counts(256);
  for (const float value : job.a) ++counts[static_cast<std::size_t>(value)];
  std::ranges::transform(counts, job.wanted.begin(),
                         [](int count) { return std::bit_cast<float>(count); });
  return job;
}

Job gather_job() {
  constexpr std::size_t n = 1 << 22;
  Job job = job_of("gather", n / 256, 256, n, {n, n, n}, n);
  for (std::size_t i = 0; i < n; ++i) job.wanted[i] = job.a[static_cast<std::size_t>(job.b[i])];
  return job;
}

Job filter_job() {
  constexpr std::size_t n = 64;
  Job job = job_of("filter", {n / 16, n / 16}, {16, 16}, n, {n * n, 25, n * n});
  job.source = "first";
  for (std::size_t i = 0; i < n * n; ++i) {
    for (std::size_t tap = 0; tap < 25; ++tap) {
      const std::size_t row = std::min((i / n) + (tap / 5), n - 1);
      job.wanted[i] += job.b[tap] * job.a[(row * n) + std::min((i % n) + (tap % 5), n - 1)];
    }
  }
  return job;
}

}  // namespace bench
