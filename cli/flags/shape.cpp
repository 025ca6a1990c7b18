#include "flags/shape.hpp"

#include <fmt/format.h>

#include <pitchwise/batch.hpp>
#include <pitchwise/error.hpp>

#include "flags/parse.hpp"

namespace cli {

pitchwise::Copy CopyShape::placeholder_views() const {
  std::vector<std::size_t> shape;
  std::vector<std::ptrdiff_t> from_strides;
  std::vector<std::ptrdiff_t> to_strides;
  for (const Axis& axis : axes) {
    shape.push_back(axis.extent);
    from_strides.push_back(axis.from);
    to_strides.push_back(axis.to);
  }
  const auto* source = reinterpret_cast<const std::byte*>((std::uintptr_t{1} << 58) + from);
  auto* destination = reinterpret_cast<std::byte*>((std::uintptr_t{1} << 60) + to);
  return {.from = pitchwise::View::untyped(source, width, shape, from_strides),
          .to = pitchwise::View::untyped(destination, width, shape, to_strides)};
}

ShapeFlags::ShapeFlags(CLI::App& command) {
  const char* group = "A pitched copy (sizes in bytes; packed by default)";
  const auto add = [&](const std::string& name, auto& value, std::int64_t least,
                       const std::string& help) {
    return command.add_option(name, value, help)
        ->transform(in_range(least, largest_size))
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
    add(fmt::format("{}-strides", flag), end->strides, -largest_size,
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

std::optional<CopyShape> ShapeFlags::copy() const try {
  if (width_ == 0 && shape_.empty()) {
    if (source_.offset == 0 && destination_.offset == 0) return std::nullopt;
    throw CLI::ValidationError("an offset needs --width or --shape");
  }
  const pitchwise::View from = view_of(source_, "--src");
  const pitchwise::View to = view_of(destination_, "--dst");
  CopyShape given{source_.offset, destination_.offset, to.element_size(), {}};
  for (std::size_t i = 0; i < to.rank(); ++i) {
    const CopyShape::Axis axis{to.shape()[i], from.strides()[i], to.strides()[i]};
    given.axes.push_back(axis);
    // The flags give the offset of the lowest byte, and a negative stride puts the first row
    // higher.
    if (axis.from < 0) given.from += (axis.extent - 1) * static_cast<std::size_t>(-axis.from);
    if (axis.to < 0) given.to += (axis.extent - 1) * static_cast<std::size_t>(-axis.to);
  }
  // Validated before axes are merged, so that an error quotes the numbers that the user gave.
  static_cast<void>(pitchwise::Plan(given.placeholder_views()));
  std::erase_if(given.axes, [](const CopyShape::Axis& axis) { return axis.extent == 1; });
  // Contiguous axes join the row, as they would in a row loop that someone wrote for this copy.
  while (!given.axes.empty() && given.axes.back().from == given.axes.back().to &&
         given.axes.back().to == static_cast<std::ptrdiff_t>(given.width)) {
    given.width *= given.axes.back().extent;
    given.axes.pop_back();
  }
  return given;
} catch (const pitchwise::Error& error) {
  const std::string message = error.what();
  throw CLI::ValidationError(message.substr(message.find(": ") + 2));  // without the call's name
}

}  // namespace cli
