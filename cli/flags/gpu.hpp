// The flags with which `bench` and `explain` choose a GPU, and say where a copy's ends lie.
#pragma once

#include <pitchwise/buffer.hpp>

#include "flags/shape.hpp"

namespace cli {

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
  /// A batch of --count such copies, placed so that the planner cannot join any two.
  [[nodiscard]] std::vector<CopyShape> batch_of(const CopyShape& copy) const;
  /// Nothing stands for pageable memory.
  [[nodiscard]] std::optional<pitchwise::Memory> source_memory() const;
  [[nodiscard]] std::optional<pitchwise::Memory> destination_memory() const;

 private:
  const CLI::App& command_;
  std::string device_ = "cpu";
  std::string from_ = "device";
  std::string to_ = "device";
  std::size_t count_ = 1;
  std::string engine_;
  std::string sms_;
};

}  // namespace cli
