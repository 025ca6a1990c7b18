#include "shape_flags.hpp"

#include <fmt/format.h>

#include <charconv>

namespace cli {
namespace {

// More than any machine holds.
constexpr std::int64_t largest = std::int64_t{1} << 48;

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

pitchwise::Copy imagined(const bench::Box& box) {
  return box.views(reinterpret_cast<const std::byte*>(std::uintptr_t{1} << 58),
                   reinterpret_cast<std::byte*>(std::uintptr_t{1} << 60));
}

}  // namespace cli
