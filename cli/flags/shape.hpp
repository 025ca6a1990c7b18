// The flags with which `bench` and `explain` describe one copy.
#pragma once

#include <CLI/CLI.hpp>
#include <optional>
#include <pitchwise/copy.hpp>

namespace cli {

/// More bytes than any machine holds.
inline constexpr std::int64_t largest_size = std::int64_t{1} << 48;

/// Rows of `width` bytes, repeated along axes, at offsets into two buffers that do not exist yet.
struct CopyShape {
  /// Strides are in bytes.
  struct Axis {
    std::size_t extent;
    std::ptrdiff_t from;
    std::ptrdiff_t to;
  };

  /// The offsets of the first row.
  std::size_t from;
  std::size_t to;
  std::size_t width;
  /// Outermost first.
  std::vector<Axis> axes;

  /// Views at two distant placeholder addresses. They can be planned and explained, but not copied.
  [[nodiscard]] pitchwise::Copy placeholder_views() const;
};

class ShapeFlags {
 public:
  /// Adds the flags to `command`, which then refers to this object.
  explicit ShapeFlags(CLI::App& command);
  ShapeFlags(const ShapeFlags&) = delete;
  ShapeFlags& operator=(const ShapeFlags&) = delete;
  ~ShapeFlags() = default;

  /// After parsing: the copy, if one was given. Throws CLI::ValidationError if it is invalid.
  [[nodiscard]] std::optional<CopyShape> copy() const;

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

}  // namespace cli
