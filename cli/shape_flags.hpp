// The flags with which `bench` and `explain` describe one copy, and the device that makes it.
#pragma once

#include <CLI/App.hpp>
#include <optional>

#include "harness/workload.hpp"

namespace cli {

class ShapeFlags {
 public:
  /// Adds the flags to `command`, which then refers to this object.
  explicit ShapeFlags(CLI::App& command);
  ShapeFlags(const ShapeFlags&) = delete;
  ShapeFlags& operator=(const ShapeFlags&) = delete;
  ~ShapeFlags() = default;

  /// After parsing: the copy, if one was given. Throws CLI::ValidationError if it is invalid.
  [[nodiscard]] std::optional<bench::Box> box() const;

 private:
  struct End {
    std::size_t offset = 0;
    std::size_t pitch = 0;
    std::size_t height = 0;
    std::vector<std::ptrdiff_t> strides;
  };

  [[nodiscard]] pitchwise::View view_of(const End& end, const std::string& flag) const;

  std::size_t width_ = 0;
  std::size_t height_ = 1;
  std::size_t depth_ = 1;
  std::vector<std::size_t> shape_;
  std::size_t element_ = 1;
  End source_;
  End destination_;
};

class GpuFlags {
 public:
  /// Adds the flags to `command`, which then refers to this object.
  explicit GpuFlags(CLI::App& command);
  GpuFlags(const GpuFlags&) = delete;
  GpuFlags& operator=(const GpuFlags&) = delete;
  ~GpuFlags() = default;

  /// After parsing: the GPU's name, if one was given. It hands --engine and --sms to the library.
  /// Throws CLI::ValidationError for a flag that would have no effect.
  [[nodiscard]] std::optional<std::string> select(bool has_shape) const;
  /// A batch of --count such boxes, no two of which join, on the route that was given.
  [[nodiscard]] bench::Workload workload_of(const bench::Box& box) const;

 private:
  const CLI::App& command_;
  std::string device_ = "cpu";
  std::string from_ = "device";
  std::string to_ = "device";
  std::size_t count_ = 1;
  std::string engine_;
  std::string sms_;
};

/// The copy between two made-up, distant addresses. It can be explained but not run.
pitchwise::Copy imagined(const bench::Box& box);
pitchwise::Batch imagined(const bench::Workload& workload);

/// Accepts a whole number from `least` to `most`, written in decimal.
CLI::Validator in_range(std::int64_t least, std::int64_t most);

}  // namespace cli
