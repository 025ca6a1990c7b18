#include "shape_flags.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cstdlib>

namespace cli {
namespace {

// More than any machine holds.
constexpr std::int64_t largest = std::int64_t{1} << 48;

const std::byte* imagined_source() {
  return reinterpret_cast<const std::byte*>(std::uintptr_t{1} << 58);
}
std::byte* imagined_destination() { return reinterpret_cast<std::byte*>(std::uintptr_t{1} << 60); }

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

CLI::Validator in_range(std::int64_t least, std::int64_t most) {
  const auto check = [=](std::string& text) -> std::string {
    std::int64_t value = 0;
    const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (status != std::errc{} || end != text.data() + text.size() || value < least ||
        value > most) {
      return fmt::format("\"{}\" is not a whole number from {} to {}", text, least, most);
    }
    text = std::to_string(value);  // CLI11 would read a leading zero as octal
    return {};
  };
  return {check, ""};
}

ShapeFlags::ShapeFlags(CLI::App& command) {
  const char* group = "A pitched copy (sizes in bytes; packed by default)";
  const auto add = [&](const std::string& name, auto& value, std::int64_t least,
                       const std::string& help) {
    return command.add_option(name, value, help)
        ->transform(in_range(least, largest))
        ->type_name("N")
        ->group(group);
  };
  const std::array ends{std::tuple{"--src", "source", &source_},
                        std::tuple{"--dst", "destination", &destination_}};

  CLI::Option* width = add("--width", width_, 1, "Bytes in a row");
  add("--height", height_, 1, "Rows in a slice")->needs(width);
  add("--depth", depth_, 1, "Slices")->needs(width);
  for (const auto& [flag, name, end] : ends) {
    add(fmt::format("{}-pitch", flag), end->pitch, 1,
        fmt::format("From row to row of the {}", name))
        ->needs(width);
    add(fmt::format("{}-height", flag), end->height, 1,
        fmt::format("Rows from slice to slice of the {}", name))
        ->needs(width);
  }

  group = "A strided copy (lists have commas, outermost axis first)";
  CLI::Option* shape =
      add("--shape", shape_, 1, "Elements along each axis")->delimiter(',')->excludes(width);
  add("--element", element_, 1, "Bytes in an element")->needs(shape);
  for (const auto& [flag, name, end] : ends) {
    add(fmt::format("{}-strides", flag), end->strides, -largest,
        fmt::format("Byte strides of the {}", name))
        ->delimiter(',')
        ->needs(shape);
  }

  group = "Either kind";
  for (const auto& [flag, name, end] : ends) {
    add(fmt::format("{}-offset", flag), end->offset, 0,
        fmt::format("Bytes from a page boundary to the {}", name));
  }
}

pitchwise::View ShapeFlags::view_of(const End& end, const std::string& flag) const {
  void* const nowhere = nullptr;
  if (!shape_.empty()) {
    return end.strides.empty() ? pitchwise::View::untyped(nowhere, element_, shape_)
                               : pitchwise::View::untyped(nowhere, element_, shape_, end.strides);
  }
  const std::size_t pitch = end.pitch != 0 ? end.pitch : width_;
  const std::size_t height = end.height != 0 ? end.height : height_;
  if (pitch < width_) {
    throw CLI::ValidationError(flag + "-pitch",
                               fmt::format("{} is less than --width ({})", pitch, width_));
  }
  if (height < height_) {
    throw CLI::ValidationError(flag + "-height",
                               fmt::format("{} is less than --height ({})", height, height_));
  }
  const auto rows = pitchwise::View::untyped(nowhere, pitch, {depth_, height});
  return pitchwise::View::untyped(nowhere, width_, {depth_, height_}, rows.strides());
}

std::optional<bench::Box> ShapeFlags::box() const try {
  if (width_ == 0 && shape_.empty()) {
    if (source_.offset == 0 && destination_.offset == 0) return std::nullopt;
    throw CLI::ValidationError("an offset needs --width or --shape");
  }
  const pitchwise::View from = view_of(source_, "--src");
  const pitchwise::View to = view_of(destination_, "--dst");
  bench::Box box{source_.offset, destination_.offset, to.element_size(), {}};
  for (std::size_t axis = 0; axis < to.rank(); ++axis) {
    const bench::Dim dim{to.shape()[axis], from.strides()[axis], to.strides()[axis]};
    box.dims.push_back(dim);
    // The offsets are those of the lowest bytes.
    if (dim.from < 0) box.from += (dim.extent - 1) * static_cast<std::size_t>(-dim.from);
    if (dim.to < 0) box.to += (dim.extent - 1) * static_cast<std::size_t>(-dim.to);
  }
  static_cast<void>(pitchwise::Plan(imagined(box)));  // refuses it in the user's own numbers
  std::erase_if(box.dims, [](const bench::Dim& dim) { return dim.extent == 1; });
  // A row loop would be written over the longest rows there are.
  while (!box.dims.empty() && box.dims.back().from == box.dims.back().to &&
         box.dims.back().to == static_cast<std::ptrdiff_t>(box.width)) {
    box.width *= box.dims.back().extent;
    box.dims.pop_back();
  }
  return box;
} catch (const pitchwise::Error& error) {
  const std::string message = error.what();
  throw CLI::ValidationError(message.substr(message.find(": ") + 2));  // without the call's name
}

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
    refuse({"--from", "--to", "--count", "--engine", "--sms"}, "it needs --device cuda:N");
    return std::nullopt;
  }
  refuse({"--threads", "--cached"}, "it is for the CPU, not for a GPU");
  if (!has_shape) refuse({"--from", "--to", "--count"}, "it needs --width or --shape");
  // The C calls have no options, only these.
  if (!engine_.empty()) setenv("PITCHWISE_GPU_ENGINE", engine_.c_str(), 1);
  if (!sms_.empty()) setenv("PITCHWISE_GPU_SMS", sms_.c_str(), 1);
  return device_;
}

bench::Workload GpuFlags::workload_of(const bench::Box& box) const {
  bench::Workload workload{
      .group = "given",
      .name = fmt::format("{} x {} rows of {} B", count_, box.rows(), box.width),
      .boxes = {box},
      .route = {memory_named(from_), memory_named(to_)}};
  // Whole pages keep each entry's alignment, and the reversed order keeps entries from joining.
  const auto slot_for = [&](std::size_t span) {
    if (span > static_cast<std::size_t>(largest) / count_) {
      throw CLI::ValidationError(fmt::format("no GPU holds {} x {} bytes", count_, span));
    }
    return (span + 4095) / 4096 * 4096;
  };
  const std::size_t source = slot_for(workload.spans().first);
  const std::size_t destination = slot_for(workload.spans().second);
  workload.boxes.resize(count_, box);
  for (std::size_t index = 0; index < count_; ++index) {
    workload.boxes[index].from += (count_ - 1 - index) * source;
    workload.boxes[index].to += index * destination;
  }
  return workload;
}

pitchwise::Copy imagined(const bench::Box& box) {
  return box.views(imagined_source(), imagined_destination());
}

pitchwise::Batch imagined(const bench::Workload& workload) {
  return workload.batch(imagined_source(), imagined_destination());
}

}  // namespace cli
