#include "flags/gpu.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "flags/parse.hpp"

namespace cli {
namespace {

std::string check_device(const std::string& name) {
  const bool is_gpu = name.size() > 5 && name.starts_with("cuda:") &&
                      name.find_first_not_of("0123456789", 5) == std::string::npos;
  return is_gpu || name == "cpu" ? "" : fmt::format("\"{}\" is neither cpu nor cuda:N", name);
}

std::optional<pitchwise::Memory> memory_named(const std::string& name) {
  if (name == "pageable") return std::nullopt;
  return name == "pinned" ? pitchwise::Memory::pinned : pitchwise::Memory::device;
}

}  // namespace

GpuFlags::GpuFlags(CLI::App& command) : command_(command) {
  const auto add = [&](const char* name, auto& value, const char* type, const char* help) {
    return command.add_option(name, value, help)->type_name(type)->group("A GPU");
  };
  const auto one_of = [](std::vector<std::string> names) {
    return CLI::IsMember(std::move(names)).description("");
  };
  const CLI::Validator memory = one_of({"device", "pinned", "pageable"});
  add("--device", device_, "[NAME]", "cpu, as without the flag, or cuda:N")
      ->expected(0, 1)
      ->default_str("cuda:0")
      ->check(check_device);
  add("--from", from_, "MEMORY", "Of the source: device (default), pinned or pageable")
      ->check(memory);
  add("--to", to_, "MEMORY", "Of the destination")->check(memory);
  add("--count", count_, "N", "Make it a batch of so many such copies")
      ->transform(in_range(1, 1'000'000));
  add("--engine", engine_, "ENGINE", "Force the kernel or the driver, where it can do the work")
      ->check(one_of({"automatic", "kernel", "driver"}));
  add("--sms", sms_, "N", "The most multiprocessors to use")->transform(in_range(1, UINT16_MAX));
}

std::optional<std::string> GpuFlags::select(bool has_shape) const {
  const auto refuse = [&](std::initializer_list<const char*> flags, const char* why) {
    for (const char* flag : flags) {
      const CLI::Option* option = command_.get_option_no_throw(flag);
      if (option != nullptr && option->count() > 0) throw CLI::ValidationError(flag, why);
    }
  };
  if (device_ == "cpu") {
    refuse({"--from", "--to", "--count", "--engine", "--sms", "--sweep"},
           "it needs --device cuda:N");
    return std::nullopt;
  }
  refuse({"--threads", "--cached"}, "it is for the CPU, not for a GPU");
  if (!has_shape) refuse({"--from", "--to", "--count"}, "it needs --width or --shape");
  // The benchmark times the C calls, which take these settings only from the environment.
  if (!engine_.empty()) setenv("PITCHWISE_GPU_ENGINE", engine_.c_str(), 1);
  if (!sms_.empty()) setenv("PITCHWISE_GPU_SMS", sms_.c_str(), 1);
  return device_;
}

std::vector<CopyShape> GpuFlags::batch_of(const CopyShape& copy) const {
  // Whole pages keep each entry's alignment, and the reversed order keeps entries from joining.
  const auto slot_size = [&](std::size_t offset, std::ptrdiff_t CopyShape::Axis::* stride) {
    std::size_t bytes = offset + copy.width;
    for (const CopyShape::Axis& axis : copy.axes) {
      if (axis.*stride > 0) bytes += (axis.extent - 1) * static_cast<std::size_t>(axis.*stride);
    }
    if (bytes > static_cast<std::size_t>(largest_size) / count_) {
      throw CLI::ValidationError(fmt::format("no GPU holds {} x {} bytes", count_, bytes));
    }
    return (bytes + 4095) / 4096 * 4096;
  };
  const std::size_t source = slot_size(copy.from, &CopyShape::Axis::from);
  const std::size_t destination = slot_size(copy.to, &CopyShape::Axis::to);
  std::vector<CopyShape> batch(count_, copy);
  for (std::size_t index = 0; index < count_; ++index) {
    batch[index].from += (count_ - 1 - index) * source;
    batch[index].to += index * destination;
  }
  return batch;
}

std::optional<pitchwise::Memory> GpuFlags::source_memory() const { return memory_named(from_); }

std::optional<pitchwise::Memory> GpuFlags::destination_memory() const { return memory_named(to_); }

}  // namespace cli
